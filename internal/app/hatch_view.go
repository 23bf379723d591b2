package app

import (
	"fmt"
	"strings"

	"coco/checks/hatch"
	"coco/internal/app/screen"
	"coco/internal/text"
)

func printHatch(s *subject, r hatch.Report) {
	s.out.Say("%s", screen.Bold(r.Profile.Line()))
	s.out.Hanging("", 0, strings.TrimSpace(r.Profile.Meaning()+" "+r.Profile.Note))
	s.out.Field("Session", "%s", s.sessionLine())
	s.out.Field("Level", "%s (%s)", hatchTint(r.Level)(r.Level.Title()), r.Basis())
	if r.Previous != nil {
		s.out.Hanging(screen.Bold("Before    "), screen.LabelWidth, hatchComparison(s, r))
	}
	s.out.Say("\n%s", screen.Bold("Checks"))
	for _, check := range r.Checks {
		printVerdict(s.out, check.Name, screen.LabelWidth, string(check.Status), check.Status == hatch.Degraded, check.Evidence())
	}
	s.out.Say("\n%s", screen.Bold("Signs that the agent believes something untrue"))
	for i, signal := range []hatch.Signal{r.Poisoning.OutdatedFiles, r.Poisoning.StaleAssumptions, r.Poisoning.Contradictions, r.Poisoning.AccumulatedErrors} {
		name := [...]string{"outdated files", "stale assumptions", "contradictions", "accumulated errors"}[i]
		evidence := signal.Evidence
		if signal.Detected() {
			evidence = strings.TrimSuffix(evidence, ".") + ". " + signal.Action
		}
		printVerdict(s.out, name, 20, signal.Status, signal.Detected(), evidence)
	}
	if len(r.Actions) > 0 {
		s.out.Say("\n%s", screen.Bold("Steps"))
	}
	for i, action := range r.Actions {
		numbered(s.out, i+1, action)
	}
	for _, question := range r.Questions {
		printQuestion(s.out, question)
	}
}

// printSubAgents prints the line that hatch3r asks an agent to end with.
func printSubAgents(out *screen.Screen, spawned hatch.SubAgents) {
	out.Say("")
	out.Hanging("", 0, fmt.Sprintf("sub_agents_spawned: { count: %d, rationale: %q, task_structure: %s }", spawned.Count, spawned.Rationale, spawned.TaskStructure))
}

func hatchComparison(s *subject, r hatch.Report) string {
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

func printVerdict(out *screen.Screen, name string, width int, status string, isBad bool, evidence string) {
	tint := screen.Good
	if isBad {
		tint = screen.Bad
	} else if status == string(hatch.Unassessed) {
		tint = screen.Faint
	}
	out.Hanging(screen.Compose("  %s%s", fmt.Sprintf("%-*s", width, name), tint(fmt.Sprintf("%-10s", status))), 2+width+10, evidence)
}

func printQuestion(out *screen.Screen, question hatch.Question) {
	out.Say("\n%s %s", screen.Bold("Question:"), question.Question)
	for i, option := range question.Options {
		if option.Flag != "" {
			option.Text += " (`" + option.Flag + "`)"
		}
		numbered(out, i+1, option.Text)
	}
	out.Say("  Default if no response: %d", question.Default)
}

func numbered(out *screen.Screen, number int, sentence string) {
	out.Hanging(screen.Compose("  %d. ", number), 5, sentence)
}

func hatchTint(level hatch.Level) func(string) screen.Styled {
	switch {
	case level.AtLeast(hatch.Orange):
		return screen.Bad
	case level == hatch.Yellow:
		return screen.Caution
	case level == hatch.Green:
		return screen.Good
	default:
		return screen.Faint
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

func hatchJSON(s *subject, r hatch.Report) hatchReportJSON {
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
