package main

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/ctx"
	"coco/internal/notes"
	"coco/internal/text"
)

func ctxWriteCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "save",
		Usage: "create or refresh SESSION.md and HANDOFF.json",
		Description: "Writes both files in .agent/, and keeps all else that is in them. Git is told\n" +
			"to ignore a file that this creates.\n\n" +
			`Example: coco ctx save --task "Add rate limits" --next "Test the burst case"`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "set current-task to `TEXT`"},
			&cli.StringFlag{Name: "phase", Usage: "set current-phase to `TEXT`"},
			&cli.StringFlag{Name: "next", Usage: "set next-action to `TEXT`"},
			onlyFlag(), sessionFlag(),
		},
		Action: runCtxSave,
	}, {
		Name: "fail", Usage: "record a failed hypothesis", ArgsUsage: "TEXT",
		Description: "Adds it under Failed Hypotheses, so that no later session tries it again.\n\n" +
			`Example: coco ctx fail "The cache is stale — it fails with the cache off too"`,
		Flags:  []cli.Flag{onlyFlag(), sessionFlag()},
		Action: runCtxFail,
	}, {
		Name: "pause", Usage: "sum up what is ruled out, which satisfies CTX-2", ArgsUsage: "[TEXT]",
		Description: "Notes a context-hygiene pause under Decisions, with the hypotheses that are\n" +
			"ruled out and, as TEXT, what is confirmed. No hypothesis is removed.\n\n" +
			`Example: coco ctx pause "It fails only behind the proxy"`,
		Flags:  []cli.Flag{onlyFlag(), sessionFlag()},
		Action: runCtxPause,
	}, {
		Name: "brief", Usage: "write the codebase map: the files that the task touches", ArgsUsage: "PATH...",
		Description: "Adds files and folders under Current Context, which satisfies CTX-3.\n\n" +
			"Example: coco ctx brief src/auth docs/tokens.md",
		Flags:  []cli.Flag{onlyFlag(), sessionFlag()},
		Action: runCtxBrief,
	}}
}

func onlyFlag() cli.Flag {
	return &cli.StringFlag{Name: "only", Usage: "write just `FILE`: SESSION.md or HANDOFF.json"}
}

func runCtxSave(c *cli.Context) error {
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	update := notes.Update{Task: c.String("task"), Phase: c.String("phase"), NextAction: c.String("next")}
	update.Touched = s.ctxProject(c.IsSet("session")).Touched()
	state, err := s.saveSessionFiles(c, update)
	if err != nil {
		return err
	}
	if state.Task == "" {
		say("No task is recorded; %s sets one.", inline("coco ctx save --task TEXT"))
	} else {
		ruleField("Task", text.Clip(state.Task, 200))
	}
	return nil
}

func runCtxFail(c *cli.Context) error {
	hypothesis := strings.Join(c.Args().Slice(), " ")
	if notes.IsBlank(hypothesis) {
		return usagef(`no hypothesis was given; say what was ruled out, as in: coco ctx fail "The cache is stale"`)
	}
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	state, err := s.saveSessionFiles(c, notes.Update{Hypothesis: hypothesis})
	if err != nil {
		return err
	}
	say("Failed hypotheses: %d", len(state.FailedHypotheses))
	facts := s.ctxProject(c.IsSet("session")).Facts()
	for _, finding := range ctx.Check(facts, s.settings.Ctx).Findings() {
		if finding.Rule == ctx.HypothesisRule {
			say("")
			printRuleFinding(finding)
		}
	}
	return nil
}

func runCtxPause(c *cli.Context) error {
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	if s.ctxProject(c.IsSet("session")).HasNothingToSumUp() {
		say("No failed hypothesis is recorded, so nothing was changed.\n%s records one.", inline("coco ctx fail TEXT"))
		return nil
	}
	state, err := s.saveSessionFiles(c, notes.Update{Pause: true, Confirmed: text.Line(strings.Join(c.Args().Slice(), " "))})
	if err != nil {
		return err
	}
	say("The pause is noted under Decisions.")
	label := "Ruled out"
	for _, hypothesis := range state.FailedHypotheses {
		ruleField(label, text.Clip(hypothesis, 140))
		label = ""
	}
	return nil
}

func runCtxBrief(c *cli.Context) error {
	if !c.Args().Present() {
		return usagef("no path was given; name the files that the task touches, as in: coco ctx brief src/auth")
	}
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	var update notes.Update
	for _, path := range c.Args().Slice() {
		name, err := notes.ContextName(s.ws, path)
		if err != nil {
			return err
		}
		update.Context = append(update.Context, name)
	}
	state, err := s.saveSessionFiles(c, update)
	if err == nil {
		ruleField("Context", text.Paths(notes.ContextPaths(s.ws.Root, state), 10))
	}
	return err
}

// saveSessionFiles writes an update, says so, and returns what the files now hold.
func (s *subject) saveSessionFiles(c *cli.Context, update notes.Update) (notes.SessionState, error) {
	if c.IsSet("only") {
		update.Only = notes.AgentFolder + "/" + filepath.Base(c.String("only"))
		if update.Only != notes.SessionFile && update.Only != notes.HandoffFile {
			return notes.SessionState{}, usagef("--only cannot be %q; give SESSION.md or HANDOFF.json", c.String("only"))
		}
	}
	created, err := s.ctxProject(c.IsSet("session")).Save(update)
	if err != nil {
		return notes.SessionState{}, err
	}
	switch {
	case len(created) == 0 && update.Only != "":
		say("Updated %s.", update.Only)
	case len(created) == 0:
		say("Updated %s and %s.", notes.SessionFile, notes.HandoffFile)
	case len(created) == 1 && update.Only == "":
		say("Created %s, which git ignores, and updated the file beside it.", created[0])
	default:
		say("Created %s, which git ignores.", strings.Join(created, " and "))
	}
	return notes.ReadSessionState(s.ws.Root), nil
}
