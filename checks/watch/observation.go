package watch

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"coco/internal/clock"
)

// The types that coco records by itself. `coco watch record` takes any other.
const (
	typePermission     = "permission"
	typePlan           = "plan"
	typeInterrupt      = "interrupt"
	typeEdit           = "edit"
	typeClassification = "classification_review"
	typeOverride       = "classification_override"
	typeSlim           = "slim_checkpoint"
	typeFull           = "full_checkpoint"
	typeMandatory      = "mandatory_checkpoint"
	typeDeclaration    = "uncertainty_declaration"

	// TypeAck is the answer to a SecondEye finding, or to a whole report.
	TypeAck = "secondeye_ack"
)

// Observation is one thing that the person did. It never holds their words.
type Observation struct {
	Time      time.Time `json:"time"`
	Type      string    `json:"type"`
	Modified  bool      `json:"modified"` // refused, stopped or changed
	Reasoning bool      `json:"reasoning"`
	// Seconds is the whole seconds that the review took; nil if it was not timed.
	Seconds *int `json:"elapsed_seconds"`
	// AtMost is set when Seconds includes a run time that the client did not report.
	AtMost   bool   `json:"at_most,omitempty"`
	Words    int    `json:"words,omitempty"`
	Blocking bool   `json:"blocking,omitempty"`
	Report   string `json:"report,omitempty"`
	Finding  string `json:"finding,omitempty"` // ids, joined by commas
}

// Took returns the observation with its review time. A negative one means that
// the clock was set back, and is no time.
func (o Observation) Took(elapsed time.Duration) Observation {
	if elapsed > -time.Second {
		o.Seconds = new(int(elapsed / time.Second))
	}
	return o
}

// IsType reports whether a name can be the type of an observation.
func IsType(name string) bool {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_-.:", r)
	}
	return name != "" && len(name) <= 64 && !strings.ContainsFunc(name, foreign)
}

// line is the observation as the log holds it.
func (o Observation) line() string {
	line := fmt.Sprintf("[%s] [%s] modified=%s reasoning=%s elapsed_seconds=%d",
		clock.Stamp(o.Time), o.Type, yesNo(o.Modified), yesNo(o.Reasoning), *cmp.Or(o.Seconds, new(0)))
	extra := func(present bool, key, value string) {
		if present {
			line += " " + key + "=" + strings.ReplaceAll(url.PathEscape(value), "%2C", ",")
		}
	}
	extra(o.Seconds == nil, "timed", "N") // the format has no way to leave the time out
	extra(o.AtMost, "at_most", "Y")
	extra(o.Words > 0, "words", strconv.Itoa(o.Words))
	extra(o.Blocking, "blocking", "Y")
	extra(o.Report != "", "report", o.Report)
	extra(o.Finding != "", "finding", o.Finding)
	return line
}

func yesNo(yes bool) string {
	if yes {
		return "Y"
	}
	return "N"
}

// parseLine reads a log line. In CocoPlus a model writes them, so brackets and
// a list marker are optional.
func parseLine(line string) (seen Observation, ok bool) {
	if !strings.Contains(line, "=") {
		return seen, false
	}
	line = strings.ReplaceAll(strings.TrimLeft(line, "-* \t"), "=[", "=")
	words := strings.FieldsFunc(line, func(r rune) bool { return r == '[' || r == ']' || r == '`' || unicode.IsSpace(r) })
	values := map[string]string{}
	head := 0
	for _, word := range words {
		if key, value, isPair := strings.Cut(word, "="); isPair {
			values[strings.ToLower(key)] = value
		} else if len(values) == 0 {
			head++
		}
	}
	if head < 2 || !IsType(words[head-1]) {
		return seen, false
	}
	seen.Type = words[head-1]
	var hasModified, hasReasoning bool
	seen.Modified, hasModified = parseYesNo(values["modified"])
	seen.Reasoning, hasReasoning = parseYesNo(values["reasoning"])
	seen.Seconds, ok = parseSeconds(values["elapsed_seconds"])
	if !ok || !hasModified || !hasReasoning {
		return seen, false
	}
	seen.Time, ok = parseTime(strings.Join(words[:head-1], " "))
	if !ok {
		return seen, false
	}
	if timed, stated := parseYesNo(values["timed"]); stated && !timed {
		seen.Seconds = nil
	}
	seen.AtMost, _ = parseYesNo(values["at_most"])
	seen.Blocking, _ = parseYesNo(values["blocking"])
	seen.Words, _ = strconv.Atoi(values["words"])
	seen.Report, seen.Finding = unescape(values["report"]), unescape(values["finding"])
	return seen, true
}

func parseTime(stamp string) (time.Time, bool) {
	parsed, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		parsed, err = clock.Parse(stamp)
	}
	return parsed, err == nil
}

func parseYesNo(value string) (yes, ok bool) {
	switch strings.ToLower(value) {
	case "y", "yes", "true":
		return true, true
	case "n", "no", "false":
		return false, true
	}
	return false, false
}

func parseSeconds(value string) (seconds *int, ok bool) {
	switch strings.ToLower(value) {
	case "unknown", "n/a", "na", "null", "-", "?":
		return nil, true
	}
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, "s"), 64)
	if err != nil || math.IsNaN(number) || number < 0 || number > math.MaxInt32 {
		return nil, false
	}
	return new(int(number)), true
}

func unescape(value string) string {
	if plain, err := url.PathUnescape(value); err == nil {
		return plain
	}
	return value
}
