package hatch

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/text"
	"coco/internal/workspace"
)

// unverified tells the user when a turn that changed code ends on a failing test or build.
func unverified(s Subject, step *engine.Step) []engine.Notice {
	if !s.Settings.Unverified || step.Event.Kind != agent.TurnEnd || step.Event.Cutoff != "" {
		return nil
	}
	reds := slices.DeleteFunc(session.RedChecks(s.Session.Checks()), func(check session.Check) bool {
		// A failure from before the last request has been seen, and let be.
		return shell.OnlyLints(check.Name) || check.Call == 0 || check.Turn < s.Session.Turns-1
	})
	if len(reds) == 0 || !slices.ContainsFunc(s.Session.Work().TurnFiles, isCode) {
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
