package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/agent/registry"
	"coco/internal/errand"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/task"
	"coco/internal/text"
)

func resumeCommand() *cli.Command {
	return &cli.Command{
		Name:      "resume",
		Usage:     "print the task and where it stands, or start an agent on it",
		ArgsUsage: "[AGENT] [SESSION | FILE]",
		Description: "This is the brief, which coco also hands to the next context after a compaction.\n" +
			"Any agent can read it, so a task can move from one to another. An agent that runs\n" +
			"this takes the task over, and gets it again after each compaction.\n\nExample: coco resume codex",
		Flags:  []cli.Flag{&cli.StringFlag{Name: "in", Usage: "start `AGENT` with the brief as its first prompt"}, transcriptFlag(), sessionFlag(), jsonFlag()},
		Before: argumentsAsSource,
		Action: runResume,
	}
}

// resumption is the task on record, or else that of this folder's latest transcript.
func (s *subject) resumption(named string) (*task.Resumption, error) {
	if !s.isReplay() {
		resumption, err := s.site().Tasks().Resume(named, s.own)
		if err != nil && s.replayNamed(named) {
			return s.site().Tasks().ResumeRecorded(), nil
		}
		if err != nil || resumption.Brief != "" {
			return resumption, err
		}
		callerID, _ := registry.Caller(os.Getenv)
		s.replayLatest(func(record *session.Record) bool {
			stored, _ := s.sessions.Load(record.ID)
			return stored == nil && record.Task() != "" && record.ID != callerID
		})
		if !s.isReplay() {
			if _, err = findFolder(); err != nil {
				return nil, fmt.Errorf("%w; or name a transcript: coco resume FILE", err)
			}
			return resumption, nil
		}
	}
	return s.site().Tasks().ResumeRecorded(), nil
}

func runResume(c *cli.Context) error {
	if c.IsSet("in") {
		if err := checkResumeIn(c); err != nil {
			return err
		}
	}
	// Here --session names the task to print, which may have outlived its session's state.
	s, err := openAnyFolder(c, "")
	if err != nil {
		return err
	}
	resumption, err := s.resumption(c.String("session"))
	if err != nil {
		return err
	}
	if resumption.Fault != nil {
		warn(resumption.Fault)
	}
	if c.IsSet("in") && s.isReplay() && s.ws.InGit() {
		if err := s.site().Tasks().Save(""); err != nil {
			warn(err) // the agent gets the brief all the same, though not again after a compaction
		}
	}
	if c.IsSet("in") {
		return resumeIn(c.String("in"), resumption, cmp.Or(resumption.Elsewhere, s.ws.Root))
	}
	if s.own && resumption.Brief != "" {
		if err := updateSession(s, errand.Resume, resumption.Session, func(state *session.Record) { state.Resume(resumption.Session, resumption.Story) }); err != nil {
			warn(err)
		}
	}
	switch {
	case c.Bool("json"):
		return printJSON(struct {
			Session  *string  `json:"session"`
			Snapshot *string  `json:"snapshot"`
			Brief    *string  `json:"brief"`
			Others   []string `json:"other_sessions"`
		}{orNull(resumption.Session), orNull(resumption.Snapshot), orNull(resumption.Brief), orEmpty(resumption.Others)})
	case resumption.Brief == "":
		saved := s.site().LatestCheckpoint()
		if saved != nil {
			say("No task is on record here, but snapshot %s from %s holds the files.\n%s brings them back.", saved.ID, text.Ago(saved.Time, s.now), inline("coco recover restore"))
			return nil
		}
		say("Nothing to resume: this work tree has no checkpoint, and no session with a task.")
		return nil
	}
	say("%s", strings.TrimSuffix(resumption.Brief, "\n"))
	if resumption.Session != "" {
		say("\n%s", faint(prompt.BriefSource+text.Clip(text.Line(resumption.Session), 60)+"."))
	}
	others := resumption.OtherNames
	if len(others) > 0 {
		complain("Other sessions have other tasks; `coco resume --session ID` prints one:\n  " + strings.Join(others[:min(len(others), 3)], "\n  "))
	}
	return nil
}
