package app

import (
	"strings"

	"coco/checks/ctx"
	"coco/internal/app/screen"
	"coco/internal/notes"
	"coco/internal/text"
)

// CtxSave creates or refreshes the notes.
func CtxSave(req Request, update notes.Update) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	update.Touched = ctxProject(s, req.Session != "").Touched()
	state, err := saveSessionFiles(s, req, update)
	if err != nil {
		return err
	}
	if state.Task == "" {
		req.Out.Say("No task is recorded; %s sets one.", screen.Inline("coco ctx save --task TEXT"))
	} else {
		ruleField(req.Out, "Task", text.Clip(state.Task, 200))
	}
	return nil
}

// CtxFail records a failed hypothesis.
func CtxFail(req Request, update notes.Update) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	state, err := saveSessionFiles(s, req, update)
	if err != nil {
		return err
	}
	req.Out.Say("Failed hypotheses: %d", len(state.FailedHypotheses))
	facts := ctxProject(s, req.Session != "").Facts()
	for _, finding := range ctx.Check(facts, s.settings.Ctx).Findings() {
		if finding.Rule == ctx.HypothesisRule {
			req.Out.Say("")
			printRuleFinding(req.Out, finding)
		}
	}
	return nil
}

// CtxPause sums up what is ruled out.
func CtxPause(req Request, update notes.Update) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	if ctxProject(s, req.Session != "").HasNothingToSumUp() {
		req.Out.Say("No failed hypothesis is recorded, so nothing was changed.\n%s records one.", screen.Inline("coco ctx fail TEXT"))
		return nil
	}
	state, err := saveSessionFiles(s, req, update)
	if err != nil {
		return err
	}
	req.Out.Say("The pause is noted under Decisions.")
	label := "Ruled out"
	for _, hypothesis := range state.FailedHypotheses {
		ruleField(req.Out, label, text.Clip(hypothesis, 140))
		label = ""
	}
	return nil
}

// CtxBrief adds the paths in the arguments to the codebase map.
func CtxBrief(req Request, update notes.Update) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	for _, path := range req.Args {
		name, err := notes.ContextName(s.ws, path)
		if err != nil {
			return err
		}
		update.Context = append(update.Context, name)
	}
	state, err := saveSessionFiles(s, req, update)
	if err == nil {
		ruleField(req.Out, "Context", text.Paths(notes.ContextPaths(s.ws.Root, state), 10))
	}
	return err
}

// saveSessionFiles writes an update, says so, and returns what the files now hold.
func saveSessionFiles(s *subject, req Request, update notes.Update) (notes.SessionState, error) {
	created, err := ctxProject(s, req.Session != "").Save(update)
	if err != nil {
		return notes.SessionState{}, err
	}
	switch {
	case len(created) == 0 && update.Only != "":
		req.Out.Say("Updated %s.", update.Only)
	case len(created) == 0:
		req.Out.Say("Updated %s and %s.", notes.SessionFile, notes.HandoffFile)
	case len(created) == 1 && update.Only == "":
		req.Out.Say("Created %s, which git ignores, and updated the file beside it.", created[0])
	default:
		req.Out.Say("Created %s, which git ignores.", strings.Join(created, " and "))
	}
	return notes.ReadSessionState(s.ws.Root), nil
}
