package session

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/secret"
	"coco/internal/text"
)

// Sign is what shows that a session is stuck.
type Sign string

// The signs.
const (
	Reported  Sign = "reported"  // the person reports the trouble again after each fix
	Diagnosed Sign = "diagnosed" // the agent names one cause after another
	StaysRed  Sign = "red"       // one command fails after each fix
	Cycles    Sign = "cycle"     // calls repeat, with the same results
	Erring    Sign = "errors"    // one command after another ends in an error
	Rereading Sign = "rereading" // the context fills again and again, and nothing is edited
)

// IsWords reports whether the sign rests on what was said, and not on how calls ended.
func (s Sign) IsWords() bool { return s == Reported || s == Diagnosed }

// Stretch is a run of tries at one trouble, none of which has ended it. Package
// hatch finds and weighs them; the Record only keeps them, for the brief and for ctx.
type Stretch struct {
	Sign Sign `json:"sign"`
	// Trouble is the command that fails or repeats.
	Trouble string `json:"trouble,omitempty"`
	// Turn is the turn of the first try, and Call the number of calls before it.
	Turn int `json:"turn,omitempty"`
	Call int `json:"call,omitempty"`
	// Last is when its sign was last seen.
	Last Moment `json:"last,omitzero"`
	// Count is of attempts, of calls or of compactions, by the sign.
	Count int `json:"count,omitempty"`
	// Depth is 0 while it is too short to mean anything, and rises from 1 as it goes on.
	Depth int `json:"depth,omitempty"`
	// Fewest is the least that a failing check has had to report.
	Fewest   int       `json:"fewest,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"` // the latest ones, oldest first
}

// Attempt is one try at a fix.
type Attempt struct {
	Files   []string `json:"files,omitempty"`
	Idea    string   `json:"idea,omitempty"` // in the agent's words
	Outcome string   `json:"outcome"`        // the person's report, or the failure's telling line
	// Answered is the turn whose prompt is the Outcome. Its words are looked up
	// when they are wanted, so that a prompt that was withdrawn is never quoted.
	Answered int `json:"answered,omitempty"`
}

const (
	// StretchesSection holds those that are being followed, however short.
	StretchesSection Section[[]Stretch] = "stuck"
	// EarlierStretchSection is the stretch of a session whose task this one took over.
	EarlierStretchSection Section[Stretch] = "stuck.earlier"
	// earlierTurns is how long that is worth handing on.
	earlierTurns = 5

	maxAttempts     = 6
	maxAttemptFiles = 8
	maxAttemptChars = 160
)

// Add counts one more attempt, and keeps the latest few.
func (s *Stretch) Add(attempt Attempt) {
	attempt.Idea, attempt.Outcome = KeepLine(attempt.Idea), KeepLine(attempt.Outcome)
	attempt.Files = Latest(attempt.Files, maxAttemptFiles)
	s.Attempts = Latest(append(slices.Clip(s.Attempts), attempt), maxAttempts)
	s.Count++
}

// KeepLine keeps the opening of a text, on one line.
func KeepLine(s string) string {
	return keep(text.Line(text.ClipWords(strings.TrimSpace(s), 4*maxAttemptChars)), maxAttemptChars)
}

// Stretches lists those that the session is stuck in now, the worst first, and then the oldest.
func (r *Record) Stretches() []Stretch {
	if StretchesSection.IsEmpty(r) {
		return nil
	}
	var stuck []Stretch
	for _, stretch := range *StretchesSection.Of(r) {
		if stretch.Depth > 0 {
			stuck = append(stuck, r.withReports(stretch))
		}
	}
	slices.SortStableFunc(stuck, func(a, b Stretch) int { return cmp.Or(b.Depth-a.Depth, a.Call-b.Call) })
	return stuck
}

// withReports puts the person's words to the attempts that they answered.
func (r *Record) withReports(stretch Stretch) Stretch {
	if !stretch.Sign.IsWords() {
		return stretch
	}
	turns := r.Talk().Own()
	stretch.Attempts = slices.Clone(stretch.Attempts)
	for i, attempt := range stretch.Attempts {
		if at := slices.IndexFunc(turns, func(turn Turn) bool { return turn.Number == attempt.Answered }); at >= 0 {
			stretch.Attempts[i].Outcome = KeepLine(turns[at].Words)
		}
	}
	return stretch
}

// stuck is the worst stretch that has attempts to tell of, or else the worst.
func (r *Record) stuck() Stretch {
	stretches := r.Stretches()
	if len(stretches) == 0 {
		return Stretch{}
	}
	return stretches[max(slices.IndexFunc(stretches, func(stretch Stretch) bool { return len(stretch.Attempts) > 0 }), 0)]
}

// stuckOrEarlier lets a fresh start know what has been tried.
func (r *Record) stuckOrEarlier() Stretch {
	own := r.stuck()
	if own.Sign != "" || EarlierStretchSection.IsEmpty(r) {
		return own
	}
	if r.Turns > earlierTurns || r.Commits > 0 {
		return own
	}
	return *EarlierStretchSection.Of(r)
}

// Attempts has a line for each failed attempt of the stretch under way, oldest first.
func (r *Record) Attempts() []string { return r.stuck().Lines() }

// Lines has a line for each attempt, with credentials masked.
func (s Stretch) Lines() []string {
	var lines []string
	for i, attempt := range s.Attempts {
		line := "Attempt " + text.Number(s.Count-len(s.Attempts)+i+1)
		if len(attempt.Files) > 0 {
			line += " changed " + text.Paths(attempt.Files, 3)
		}
		if attempt.Idea != "" {
			line += ` ("` + attempt.Idea + `")`
		}
		lines = append(lines, secret.Mask(text.Line(line+"; "+s.outcomeOf(attempt))))
	}
	return lines
}

func (s Stretch) outcomeOf(attempt Attempt) string {
	switch {
	case s.Sign.IsWords() && attempt.Outcome != "":
		return `the user then wrote: "` + attempt.Outcome + `"`
	case s.Sign.IsWords():
		return "the search went on"
	case attempt.Outcome != "":
		return `it failed: "` + attempt.Outcome + `"`
	default:
		return "it failed"
	}
}

// Describe says in one clause what shows the stretch, with credentials masked.
func (s Stretch) Describe() string {
	trouble := text.Clip(secret.Mask(text.Line(s.Trouble)), 60)
	switch s.Sign {
	case Reported:
		return "trouble was reported again after each of " + text.Count(s.Count, "attempt")
	case Diagnosed:
		return "the search for a cause has gone on through " + text.Count(s.Count, "attempt")
	case StaysRed:
		return "`" + trouble + "` still fails after " + text.Count(s.Count, "attempt")
	case Cycles:
		return "the last " + text.Count(s.Count, "call") + ", such as `" + trouble + "`, repeated earlier ones and gave the same results"
	case Erring:
		return text.Count(s.Count, "command") + " in a short run, the latest `" + trouble + "`, met errors"
	default:
		return "the context was compacted " + text.Count(s.Count, "time") + " with no edit between"
	}
}
