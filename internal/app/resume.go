package app

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"coco/internal/agent/registry"
	"coco/internal/app/screen"
	"coco/internal/errand"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/task"
	"coco/internal/text"
)

// findResumption returns the task on record, or else that of this folder's latest transcript.
func findResumption(s *subject, named string) (*task.Resumption, error) {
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

// Resume prints the task and where it stands, or starts the agent that in names on it.
func Resume(req Request, in string) error {
	// Here --session names the task to print, which may have outlived its session's state.
	s, err := open(req, needs{folder: anywhere, session: presentOrTranscript, quiet: true})
	if err != nil {
		return err
	}
	resumption, err := findResumption(s, req.Session)
	if err != nil {
		return err
	}
	if resumption.Fault != nil {
		req.Out.Warn(resumption.Fault)
	}
	if in != "" && s.isReplay() && s.ws.InGit() {
		if err := s.site().Tasks().Save(""); err != nil {
			req.Out.Warn(err) // the agent gets the brief all the same, though not again after a compaction
		}
	}
	if in != "" {
		return resumeIn(in, resumption, cmp.Or(resumption.Elsewhere, s.ws.Root))
	}
	if s.own && resumption.Brief != "" {
		if err := updateSession(s, errand.Resume, resumption.Session, func(state *session.Record) { state.Resume(resumption.Session, resumption.Story) }); err != nil {
			req.Out.Warn(err)
		}
	}
	switch {
	case req.JSON:
		return req.Out.JSON(struct {
			Session  *string  `json:"session"`
			Snapshot *string  `json:"snapshot"`
			Brief    *string  `json:"brief"`
			Others   []string `json:"other_sessions"`
		}{orNull(resumption.Session), orNull(resumption.Snapshot), orNull(resumption.Brief), orEmpty(resumption.Others)})
	case resumption.Brief == "":
		saved := s.site().LatestCheckpoint()
		if saved != nil {
			req.Out.Say("No task is on record here, but snapshot %s from %s holds the files.\n%s brings them back.", saved.ID, text.Ago(saved.Time, s.now), screen.Inline("coco restore "+saved.ID))
			return nil
		}
		req.Out.Say("Nothing to resume: this work tree has no checkpoint, and no session with a task.")
		return nil
	}
	req.Out.Say("%s", strings.TrimSuffix(resumption.Brief, "\n"))
	if resumption.Session != "" {
		req.Out.Say("\n%s", screen.Faint(prompt.BriefSource+text.Clip(text.Line(resumption.Session), 60)+"."))
	}
	others := resumption.OtherNames
	if len(others) > 0 {
		req.Out.Complain("Other sessions have other tasks; `coco resume --session ID` prints one:\n  " + strings.Join(others[:min(len(others), 3)], "\n  "))
	}
	return nil
}
