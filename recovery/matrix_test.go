package recovery

import "testing"

func TestMatrixInAllTwelveStates(t *testing.T) {
	none, small, large := State{}, State{Files: 1, Lines: 19}, State{Files: 1, Lines: 20}
	for _, row := range []struct {
		changes            State
		recent, checkpoint bool
		want               Action
	}{
		{none, true, true, "resume-from-last-commit"},
		{none, true, false, "resume-from-last-commit"},
		{none, false, true, "clean-restart"},
		{none, false, false, "clean-restart"},
		{small, true, true, "commit-partial"},
		{small, false, true, "commit-partial"},
		{small, true, false, "checkpoint"},
		{small, false, false, "emergency-commit"},
		{large, true, true, "checkpoint"},
		{large, false, true, "checkpoint"},
		{large, true, false, "checkpoint"},
		{large, false, false, "emergency-commit"},
		{State{Files: 1, Binary: true}, false, true, "checkpoint"},
	} {
		state := row.changes
		state.RecentCommit, state.Checkpoint = row.recent, row.checkpoint
		if got := decide(state); got != row.want {
			t.Errorf("%+v gives %s, want %s", state, got, row.want)
		}
	}
}
