package main

import (
	"github.com/urfave/cli/v2"

	"coco/recovery"
)

const applyCommand = "coco recover --apply"

func recoveryCommands() []*cli.Command { return nil }

type assessmentJSON struct {
	Action       recovery.Action `json:"action"`
	Files        int             `json:"files"`
	Lines        int             `json:"lines"`
	RecentCommit bool            `json:"recent_commit"`
	Checkpoint   bool            `json:"checkpoint"`
	Next         string          `json:"next"`
}

func newAssessmentJSON(a *recovery.Assessment) *assessmentJSON {
	if a == nil {
		return nil
	}
	return &assessmentJSON{a.Action, a.Files, a.Lines, a.RecentCommit, a.Checkpoint, applyCommand}
}

func printRecommendation(assessment *recovery.Assessment) {
	say("Recovery recommendation: %s", bold(assessment.Action.Title()))
	say("Your state:")
	for _, line := range assessment.StateLines() {
		say("  %s", line)
	}
}
