package main

import (
	"fmt"
	"strings"

	"coco/checks/hatch"
	"coco/internal/text"
)

func (s *subject) printHatch(r hatch.Report) {
	say("%s", bold(r.Profile.Line()))
	if r.Profile.Note != "" {
		hanging("", 0, r.Profile.Note)
	}
	field("Session", "%s", s.sessionLine())
	field("Level", "%s (%s)", hatchTint(r.Level)(r.Level.Title()), r.Basis())
	if r.Previous != nil {
		hanging(bold("Before    "), labelWidth, s.hatchComparison(r))
	}
	say("\n%s", bold("Checks"))
	for _, check := range r.Checks {
		printVerdict(check.Name, labelWidth, string(check.Status), check.Status == hatch.Degraded, check.Evidence())
	}
	say("\n%s", bold("Poisoning"))
	for i, signal := range []hatch.Signal{r.Poisoning.OutdatedFiles, r.Poisoning.StaleAssumptions, r.Poisoning.Contradictions, r.Poisoning.AccumulatedErrors} {
		name := [...]string{"outdated files", "stale assumptions", "contradictions", "accumulated errors"}[i]
		evidence := signal.Evidence
		if signal.Detected() {
			evidence = strings.TrimSuffix(evidence, ".") + ". " + signal.Action
		}
		printVerdict(name, 20, signal.Status, signal.Detected(), evidence)
	}
	if len(r.Actions) > 0 {
		say("\n%s", bold("Steps"))
	}
	for i, action := range r.Actions {
		numbered(i+1, action)
	}
	for _, question := range r.Questions {
		printQuestion(question)
	}
}

// printSubAgents prints the line that hatch3r asks an agent to end with.
func printSubAgents(spawned hatch.SubAgents) {
	say("")
	hanging("", 0, fmt.Sprintf("sub_agents_spawned: { count: %d, rationale: %q, task_structure: %s }", spawned.Count, spawned.Rationale, spawned.TaskStructure))
}

func (s *subject) hatchComparison(r hatch.Report) string {
	parts := []string{r.Previous.Level.Title() + ", " + text.Ago(r.Previous.Time, s.now)}
	recovered, worsened := r.Changes()
	if len(recovered) > 0 {
		parts = append(parts, "recovered: "+strings.Join(recovered, ", "))
	}
	if len(worsened) > 0 {
		parts = append(parts, "newly degraded: "+strings.Join(worsened, ", "))
	}
	verified, applies := r.Verified()
	switch {
	case verified:
		parts = append(parts, "the correction is verified")
	case applies:
		parts = append(parts, "not yet corrected")
	}
	return strings.Join(parts, "; ")
}

func printVerdict(name string, width int, status string, isBad bool, evidence string) {
	tint := good
	if isBad {
		tint = bad
	} else if status == string(hatch.Unassessed) {
		tint = faint
	}
	hanging(compose("  %s%s", fmt.Sprintf("%-*s", width, name), tint(fmt.Sprintf("%-10s", status))), 2+width+10, evidence)
}

func printQuestion(question hatch.Question) {
	say("\n%s %s", bold("Question:"), question.Question)
	for i, option := range question.Options {
		if option.Flag != "" {
			option.Text += " (`" + option.Flag + "`)"
		}
		numbered(i+1, option.Text)
	}
	say("  Default if no response: %d", question.Default)
}

func numbered(number int, sentence string) { hanging(compose("  %d. ", number), 5, sentence) }

func hatchTint(level hatch.Level) func(string) styled {
	switch {
	case level.AtLeast(hatch.Orange):
		return bad
	case level == hatch.Yellow:
		return caution
	case level == hatch.Green:
		return good
	default:
		return faint
	}
}

type hatchReportJSON struct {
	Session   *string                   `json:"session"`
	Profile   hatch.Profile             `json:"profile"`
	Level     hatch.Level               `json:"level"`
	Checks    map[string]hatchCheckJSON `json:"checks"`
	Poisoning hatch.Poisoning           `json:"poisoning"`
	Actions   []string                  `json:"actions"`
	Questions []hatch.Question          `json:"questions"`
	SubAgents hatch.SubAgents           `json:"sub_agents_spawned"`
	Previous  *hatch.Past               `json:"previous"`
	Verified  *bool                     `json:"verified"`
}

type hatchCheckJSON struct {
	Status   hatch.Status `json:"status"`
	Evidence string       `json:"evidence"`
}

func (s *subject) hatchJSON(r hatch.Report) hatchReportJSON {
	encoded := hatchReportJSON{
		Session: s.sessionID(), Profile: r.Profile, Level: r.Level, Checks: map[string]hatchCheckJSON{}, Poisoning: r.Poisoning,
		Actions: orEmpty(r.Actions), Questions: orEmpty(r.Questions), SubAgents: r.SubAgents, Previous: r.Previous,
	}
	for _, check := range r.Checks {
		encoded.Checks[check.Name] = hatchCheckJSON{check.Status, check.Evidence()}
	}
	verified, applies := r.Verified()
	if applies {
		encoded.Verified = &verified
	}
	return encoded
}
