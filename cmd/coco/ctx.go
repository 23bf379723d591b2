package main

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks"
	"coco/checks/ctx"
)

func ctxCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "ctx",
		Usage: "check that the agent's notes in .agent/ are fit for the task",
		Description: "CTX-1 asks for session state under a day old, CTX-2 for a pause after three\n" +
			"failed hypotheses, and CTX-3 for a codebase map before a new module. The\n" +
			"task is the session's prompt or current-task unless --task gives one.\n\n" +
			`Example: coco ctx --task "add a billing service"`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "the work that is about to start, as `TEXT`"},
			switchFlag("fresh", "the developer has said to start fresh"),
			&cli.StringFlag{Name: "brief", Usage: "the codebase map for this task, as a `FILE`"},
			&cli.StringFlag{Name: "minutes", Usage: "the task is scoped to `N` minutes"},
			switchFlag("staged", "judge the staged change alone"),
			&cli.StringFlag{Name: "format", Usage: "print as `NAME`: text, json or ccc"},
			jsonFlag(), strictFlag(), sessionFlag(),
		},
		Action:      runCtx,
		Subcommands: ctxWriteCommands(),
	}}
}

func runCtx(c *cli.Context) error {
	format := strings.ToLower(c.String("format"))
	minutes, notWhole := strconv.Atoi(c.String("minutes")) // the library's own would read 030 as octal
	switch {
	case format != "" && format != "text" && format != "json" && format != "ccc":
		return usagef("unknown format %q; use text, json or ccc", format)
	case c.Bool("json") && format != "" && format != "json":
		return usagef("--json and --format %s ask for different output; give one of them", format)
	case c.IsSet("minutes") && (notWhole != nil || minutes < 1):
		return usagef("--minutes cannot be %q; give a whole number from 1 up", c.String("minutes"))
	case c.IsSet("task") && strings.TrimSpace(c.String("task")) == "":
		return usagef("--task is empty; say what the work is, or leave the flag out")
	}
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	facts, err := s.ctxProject(c.IsSet("session")).FactsWithChange(c.Bool("staged"))
	err = cmp.Or(err, applyTaskFlags(c, &facts))
	if err != nil {
		return err
	}
	facts.Task.Minutes = cmp.Or(minutes, facts.Task.Minutes)
	report := ctx.Check(facts, s.settings.Ctx)
	switch {
	case c.Bool("json") || format == "json":
		err = printCtxJSON(s, report)
	case format == "ccc":
		printCCC(report)
	default:
		printCtx(s, report)
	}
	return cmp.Or(err, strictly(c, len(report.Findings()) > 0))
}

// ctxProject leaves out a session that is over, unless it was named.
func (s *subject) ctxProject(named bool) ctx.Project {
	project := ctx.Project{Workspace: s.ws, Settings: s.settings, Now: s.now}
	if s.session != nil && (named || s.own || s.session.IsLive(s.now)) {
		project.Session = s.session
	}
	return project
}

// ctxFindings is what plain `coco ctx` would report, where the rules are in use.
func (s *subject) ctxFindings() []checks.Finding {
	if !s.settings.Ctx.Enabled || !ctx.InUse(s.ws) {
		return nil
	}
	facts, err := s.ctxProject(false).FactsWithChange(false)
	if err != nil {
		warn(err)
	}
	return ctx.Check(facts, s.settings.Ctx).Findings()
}

func applyTaskFlags(c *cli.Context, facts *ctx.Facts) error {
	if c.IsSet("task") {
		facts.Task = facts.Task.Restate(facts.Root, c.String("task"), facts.State)
	}
	if c.Bool("fresh") {
		facts.Task.StartFresh(facts.State)
	}
	if c.IsSet("brief") {
		return facts.Task.AttachBrief(c.String("brief"))
	}
	return nil
}
