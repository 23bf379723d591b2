package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/recovery"
)

const applyCommand = "coco recover --apply"

func recoverCommand() *cli.Command {
	return &cli.Command{
		Name:  "recover",
		Usage: "advise whether to commit or checkpoint now; --apply does it",
		Description: "Without --apply it changes nothing. Whatever commits or overwrites takes a\n" +
			"snapshot first, and `coco recover undo` reverses it.\n\nExample: coco recover --apply",
		Flags:       append(saveFlags(), switchFlag("apply", "carry out the recommendation"), noVerifyFlag()),
		Action:      runRecover,
		Subcommands: []*cli.Command{commitCommand(), checkpointCommand(), listCommand(), restoreCommand(), undoCommand()},
	}
}

func includeFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "include", Usage: "also save this `PATH`, though it looks secret, is too large or is another session's", TakesFile: true, KeepSpace: true}
}

func noVerifyFlag() cli.Flag { return switchFlag("no-verify", "pass --no-verify to git commit") }

func saveFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "note", Usage: "`TEXT` for whoever resumes"},
		includeFlag(), switchFlag("with-prompts", "put your prompts in checkpoint.md, which may get committed"),
		sessionFlag(), jsonFlag(),
	}
}

// saveOptions reads the flags that the saving commands share.
func (s *subject) saveOptions(c *cli.Context) (recovery.Options, error) {
	include, err := s.included(c)
	return recovery.Options{
		Include: include, Note: c.String("note"), Task: strings.TrimSpace(c.String("task")), Subject: strings.TrimSpace(c.String("message")),
		NoVerify: c.Bool("no-verify"), WithPrompts: c.Bool("with-prompts"), Utilization: s.gauge().Utilization(),
	}, err
}

// included turns --include paths, given from the present folder, into work-tree names.
func (s *subject) included(c *cli.Context) (recovery.Include, error) {
	var include recovery.Include
	for _, path := range c.StringSlice("include") {
		absolute, err := filepath.Abs(path)
		name, inside := s.ws.Rel(absolute)
		if err != nil || !inside {
			return nil, usagef("--include %s is outside this repository; name a file in it", path)
		}
		if _, err := os.Lstat(absolute); err != nil && !strings.ContainsAny(path, "*?[{") {
			return nil, fmt.Errorf("--include %s: there is no such file; check the name", path)
		}
		include = append(include, name)
	}
	return include, s.site().CheckInclude(include)
}

func openSaving(c *cli.Context) (*subject, recovery.Options, error) {
	s, err := openRescueSubject(c)
	if err != nil {
		return nil, recovery.Options{}, err
	}
	options, err := s.saveOptions(c)
	return s, options, err
}

func runRecover(c *cli.Context) error {
	s, options, err := openSaving(c)
	if err != nil {
		return err
	}
	if c.Bool("apply") {
		return s.apply(c, options)
	}
	site := s.site()
	assessment, err := site.Assess()
	if err != nil {
		return err
	}
	preview, err := site.Preview(assessment, options)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(struct {
			Session *string `json:"session"`
			*assessmentJSON
			Paths        []string           `json:"paths"`
			DeletedPaths []string           `json:"deleted_paths"`
			Skipped      []recovery.Skipped `json:"skipped"`
			Interrupted  *string            `json:"interrupted"`
			Theirs       []recovery.Skipped `json:"other_sessions_files"`
		}{
			s.sessionID(), newAssessmentJSON(assessment), orEmpty(preview.Paths), orEmpty(preview.Deleted), orEmpty(preview.Skipped),
			orNull(site.Interrupted()), orEmpty(preview.Theirs),
		})
	}
	field("Session", "%s", s.sessionLine())
	printInterrupted(site)
	printRecommendation(assessment)
	s.printPreview(assessment, preview)
	printTheirs("In the snapshot, but never in a commit of this session's:", preview.Theirs, "commits")
	return nil
}

func (s *subject) apply(c *cli.Context, options recovery.Options) error {
	assessment, saved, err := s.site().Apply(options)
	switch {
	case assessment == nil || (err != nil && saved.Checkpoint == nil && saved.Commit == nil):
		return err
	case c.Bool("json"):
		report := newAssessmentJSON(assessment)
		if !assessment.IsWiped() {
			report.Next = "coco resume"
		}
		return cmp.Or(printJSON(struct {
			Session *string `json:"session"`
			*assessmentJSON
			Applied savedJSON `json:"applied"`
		}{s.sessionID(), report, newSavedJSON(saved)}), err)
	}
	field("Session", "%s", s.sessionLine())
	field("Action", "%s", bold(assessment.Action.Title()))
	s.printSaved(saved)
	printLoss(assessment.Loss)
	if err == nil && s.session != nil && !assessment.IsWiped() {
		say("\nNext: carry on, or /clear for a fresh context; the agent is handed the task\neither way. In a new session or another agent, run %s.", inline("coco resume"))
	}
	return err
}
