package hatch

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/text"
	"coco/internal/workspace"
)

// failing is a check that has not passed since it reported these failures.
type failing struct {
	Check string `json:"check"`
	// Old are the failures that it reported before the edits of Turn.
	Old []uint32 `json:"old,omitempty"`
	// Latest are those of its last run, which was in Turn.
	Latest []uint32 `json:"latest,omitempty"`
	Turn   int      `json:"turn,omitempty"`
}

const (
	failingSection session.Section[[]failing] = "hatch.failing"

	maxFailing     = 6
	maxOldFindings = 100
	maxCheckChars  = 400
)

// followFindings notes when each failure first showed.
func followFindings(step *engine.Step) {
	if step.Event.Kind != agent.AfterTool || step.Event.SubAgent {
		return
	}
	for _, call := range step.Calls {
		switch {
		case call.Shell.Check == "", !call.Finished():
		case call.Result.Failed:
			noteFindings(step.Record, call)
		case !failingSection.IsEmpty(step.Record):
			all := failingSection.Of(step.Record)
			*all = slices.DeleteFunc(*all, func(red failing) bool { return shell.Includes(call.Shell.Check, red.Check) })
		}
	}
}

func noteFindings(record *session.Record, call session.Judged) {
	all := failingSection.Of(record)
	for i := range *all {
		if red := &(*all)[i]; red.Turn != record.Turns {
			red.age()
		}
	}
	red := failing{Check: strings.Clone(text.ClipWords(call.Shell.Check, maxCheckChars))}
	if at := slices.IndexFunc(*all, func(other failing) bool { return other.Check == red.Check }); at >= 0 {
		red = (*all)[at]
		*all = slices.Delete(*all, at, at+1)
	}
	red.Latest, red.Turn = call.Result.Findings, record.Turns
	if !hasChangedCode(record) {
		red.age()
	}
	*all = session.Latest(append(*all, red), maxFailing)
}

// age makes the failures of the last run old ones.
func (f *failing) age() {
	f.Old = slices.DeleteFunc(f.Old, func(key uint32) bool { return slices.Contains(f.Latest, key) })
	f.Old, f.Latest = session.Latest(append(f.Old, f.Latest...), maxOldFindings), nil
}

// hasNewFinding reports whether a check's last run, in this turn, reported a failure
// that no check did before the turn's edits. One that never started has reported none.
func (s Subject) hasNewFinding(check session.Check) bool {
	var old, latest []uint32
	for _, red := range *failingSection.Of(s.Session) {
		old = append(old, red.Old...)
		if red.Check == check.Name && red.Turn == s.Session.Turns {
			latest = red.Latest
		}
	}
	return slices.ContainsFunc(latest, func(key uint32) bool { return !slices.Contains(old, key) })
}

func hasChangedCode(record *session.Record) bool {
	return slices.ContainsFunc(record.Work().TurnFiles, isCode)
}

// unverified tells the user when a turn's changes end on a failure that is new, and that the agent does not mention.
func unverified(s Subject, step *engine.Step) []engine.Notice {
	if !s.Settings.Unverified || step.Event.Kind != agent.TurnEnd || step.Event.Cutoff != "" {
		return nil
	}
	reds := slices.DeleteFunc(session.RedChecks(s.Session.Checks()), func(check session.Check) bool {
		return shell.OnlyLints(check.Name) || !s.hasNewFinding(check)
	})
	if len(reds) == 0 || prompt.AdmitsFailure(step.Event.Answer) {
		return nil
	}
	red := reds[len(reds)-1]
	return []engine.Notice{{Kind: "unverified", Key: "hatch-unverified-" + strconv.Itoa(red.Call), Audience: engine.User, Words: func() (engine.Text, error) {
		fact := "failed when it last ran."
		if red.Edited {
			fact = "failed when it last ran, and has not been run since the last edit."
		}
		return engine.Text{User: "coco: This turn changed code, and `" + excerpt(red.Name, 80) + "` " + fact}, nil
	}}}
}

func isCode(name string) bool {
	const prose text.Words = ".md .markdown .rst .adoc .png .jpg .jpeg .gif .svg .pdf"
	return !workspace.IsBookkeeping(name) && !prose.Has(strings.ToLower(path.Ext(name)))
}
