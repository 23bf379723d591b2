package notes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"gopkg.in/yaml.v2"

	"coco/internal/clock"
	"coco/internal/markdown"
	"coco/internal/text"
	"coco/internal/userfile"
)

// waiversFile is the work-tree name of the list of waivers.
const waiversFile = "waivers.yaml"

// Waiver sets a rule aside for some files until a date.
type Waiver struct {
	ID, Rule, Owner, Reason string
	Scopes                  []string
	Expiry                  time.Time
	Source                  string // the file that holds it
	// Fault says why the waiver is not valid; "" if it is.
	Fault string
}

// ReadWaivers returns the waivers in waivers.yaml. A missing file has none.
func ReadWaivers(root string) ([]Waiver, error) {
	content, err := userfile.Read(filepath.Join(root, waiversFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	err = cmp.Or(err, userfile.CheckNesting(waiversFile, content))
	if err != nil {
		return nil, userfile.Fault(waiversFile, err)
	}
	return parseWaivers(content)
}

// waiverValue is a scalar as it was written, or a list of them.
type waiverValue []string

func (v *waiverValue) UnmarshalYAML(decode func(any) error) error {
	var single string
	if decode(&single) == nil {
		*v = waiverValue{single}
	} else if decode((*[]string)(v)) != nil {
		*v = nil // nested details, which no rule reads
	}
	return nil
}

// tidyYAML mends what editors and pasting leave, and YAML forbids: tabs in the
// margin, no-break spaces and a code fence.
func tidyYAML(content string) string {
	lines := strings.Split(strings.ReplaceAll(content, "\u00a0", " "), "\n")
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(text.Margin(line), "\t", "  ") + line[len(text.Margin(line)):]
		if strings.HasPrefix(line, "```") {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

func parseWaivers(content string) ([]Waiver, error) {
	source := []byte(tidyYAML(content))
	var file struct {
		Lower []map[string]waiverValue `yaml:"waivers"`
		Title []map[string]waiverValue `yaml:"Waivers"`
	}
	err := yaml.Unmarshal(source, &file)
	if err != nil && yaml.Unmarshal(source, &file.Lower) != nil {
		fault := &userfile.Error{Path: waiversFile, Cause: "is not a `waivers:` list in YAML; correct it"}
		if _, scanErr := fmt.Sscanf(err.Error(), "yaml: line %d:", &fault.Line); scanErr == nil {
			fault.Cause = "is not valid YAML (" + strings.SplitN(err.Error(), ": ", 3)[2] + "); correct it"
		}
		return nil, fault
	}
	var waivers []Waiver
	for i, item := range append(file.Lower, file.Title...) {
		fields := map[string]string{}
		for key, value := range item {
			fields[markdown.CanonicalKey(key)] = strings.TrimSpace(strings.Join(value, ","))
		}
		waivers = append(waivers, newWaiver(fields, waiversFile, fmt.Sprintf("%s#%d", waiversFile, i+1)))
	}
	return waivers, nil
}

// ReadInlineWaivers returns the waivers in a work-tree file's comments:
//
//	# WAIVER: CTX-2 | scope: .agent/SESSION.md | expiry: 2026-04-01 | owner: dev
//	# reason: bisecting by elimination
func ReadInlineWaivers(root, name string) []Waiver {
	content, err := userfile.Read(filepath.Join(root, name))
	if err != nil {
		return nil
	}
	return parseInlineWaivers(name, content)
}

func parseInlineWaivers(name, content string) []Waiver {
	if !strings.Contains(content, "WAIVER") && !strings.Contains(content, "aiver:") {
		return nil
	}
	var waivers []Waiver
	lines := strings.Split(content, "\n")
	for i, line := range lines {
		rest, isWaiver := cutCommentLabel(line, "waiver")
		if !isWaiver {
			continue
		}
		parts := strings.Split(rest, "|")
		fields := map[string]string{"rule-id": strings.TrimSpace(parts[0]), "scope": name}
		for at, part := range parts[1:] {
			part = strings.TrimSpace(part)
			if key, valueAt, labelled := markdown.CutKey(part); labelled {
				fields[key] = markdown.Unquote(part[valueAt:])
			} else if order := [...]string{"scope", "expiry", "owner", "ticket"}; at < len(order) {
				fields[order[at]] = markdown.Unquote(part)
			}
		}
		if i+1 < len(lines) && fields["reason"] == "" {
			fields["reason"], _ = cutCommentLabel(lines[i+1], "reason")
		}
		waivers = append(waivers, newWaiver(fields, name, fmt.Sprintf("%s:%d", name, i+1)))
	}
	return waivers
}

// cutCommentLabel reads "# label: text", with any language's comment marks.
func cutCommentLabel(line, label string) (rest string, found bool) {
	line = strings.TrimSpace(line)
	bare := strings.TrimLeft(line, "#/*;<!- \t")
	if bare == line || len(bare) <= len(label) || !strings.EqualFold(bare[:len(label)+1], label+":") {
		return "", false
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(bare[len(label)+1:], "-->"), "*/")), true
}

func isWaiverLine(line string) bool {
	if !strings.HasPrefix(line, "# ") {
		return false
	}
	_, waiver := cutCommentLabel(line, "waiver")
	_, reason := cutCommentLabel(line, "reason")
	return waiver || reason
}

func newWaiver(fields map[string]string, source, defaultID string) Waiver {
	waiver := Waiver{
		ID: cmp.Or(fields["id"], defaultID), Rule: strings.ToUpper(cmp.Or(fields["rule-id"], fields["rule"])),
		Owner: fields["owner"], Reason: fields["reason"], Source: source,
	}
	scopes := []string{fields["scope"]}
	if !strings.Contains(scopes[0], "{") {
		scopes = strings.Split(scopes[0], ",")
	}
	for _, scope := range scopes {
		scope = strings.Trim(strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(scope), `\`, "/"), "./"), "/")
		switch scope {
		case "":
			waiver.Fault = "it has no scope"
		case "**", "**/*":
			waiver.Fault = "its scope is everything"
		}
		waiver.Scopes = append(waiver.Scopes, scope)
	}
	expiry := cmp.Or(fields["expiry"], fields["expires"])
	var err error
	waiver.Expiry, err = clock.Parse(expiry)
	switch {
	case expiry == "":
		waiver.Fault = "it has no expiry"
	case err != nil:
		waiver.Fault = "its expiry " + err.Error()
	case waiver.Owner == "":
		waiver.Fault = "it has no owner"
	}
	return waiver
}
