package app

import (
	"cmp"

	"coco/checks"
	"coco/checks/ctx"
)

// CtxOptions are the flags of `coco ctx`.
type CtxOptions struct {
	Task    string // "" for the session's own
	Fresh   bool
	Brief   *string // the file that holds the codebase map
	Minutes int
	Staged  bool
	AsCCC   bool
}

// Ctx checks that the agent's notes are fit for the task.
func Ctx(req Request, options CtxOptions) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	facts, err := ctxProject(s, req.Session != "").FactsWithChange(options.Staged)
	err = cmp.Or(err, applyTaskOptions(options, &facts))
	if err != nil {
		return err
	}
	facts.Task.Minutes = cmp.Or(options.Minutes, facts.Task.Minutes)
	report := ctx.Check(facts, s.settings.Ctx)
	switch {
	case req.JSON:
		err = printCtxJSON(s, report)
	case options.AsCCC:
		printCCC(req.Out, report)
	default:
		printCtx(s, report)
	}
	return cmp.Or(err, req.strictly(len(report.Findings()) > 0))
}

// ctxProject leaves out a session that is over, unless it was named.
func ctxProject(s *subject, named bool) ctx.Project {
	project := ctx.Project{Workspace: s.ws, Settings: s.settings, Now: s.now}
	if s.session != nil && (named || s.own || s.session.IsLive(s.now)) {
		project.Session = s.session
	}
	return project
}

// ctxFindings is what plain `coco ctx` would report, where the rules are in use.
func ctxFindings(s *subject) []checks.Finding {
	if !s.settings.Ctx.Enabled || !ctx.InUse(s.ws) {
		return nil
	}
	facts, err := ctxProject(s, false).FactsWithChange(false)
	if err != nil {
		s.out.Warn(err)
	}
	return ctx.Check(facts, s.settings.Ctx).Findings()
}

func applyTaskOptions(options CtxOptions, facts *ctx.Facts) error {
	if options.Task != "" {
		facts.Task = facts.Task.Restate(facts.Root, options.Task, facts.State)
	}
	if options.Fresh {
		facts.Task.StartFresh(facts.State)
	}
	if options.Brief != nil {
		return facts.Task.AttachBrief(*options.Brief)
	}
	return nil
}
