package recovery

// Action is a row of the recovery matrix.
type Action string

// The actions.
const (
	resumeFromLastCommit Action = "resume-from-last-commit"
	commitPartial        Action = "commit-partial"
	checkpointAndRestart Action = "checkpoint"
	emergencyCommit      Action = "emergency-commit"
	cleanRestart         Action = "clean-restart"
	restoreCheckpoint    Action = "restore-checkpoint"
	undoDiscard          Action = "undo-discard"
)

// largeChange is the number of changed lines from which a change is large.
const largeChange = 20

// State is what the matrix decides from.
type State struct {
	Files        int
	Lines        int
	Binary       bool // a changed file has no lines to count, which makes the change large
	RecentCommit bool
	Checkpoint   bool
	Lost         bool // files that the latest checkpoint holds are gone
	Discarded    bool // since the last commit and checkpoint the agent has discarded work, and the history has it
	MassDeletion bool // the changes look like a wipe, which is never committed unasked
}

// decide is the recovery matrix.
func decide(state State) Action {
	switch {
	case state.Lost && (state.Files == 0 || state.MassDeletion):
		return restoreCheckpoint
	case state.Discarded && (state.Files == 0 || state.MassDeletion):
		return undoDiscard
	case state.MassDeletion:
		return checkpointAndRestart
	case state.Files == 0 && state.RecentCommit:
		return resumeFromLastCommit
	case state.Files == 0:
		return cleanRestart
	case state.Checkpoint && state.Lines < largeChange && !state.Binary:
		return commitPartial
	case state.Checkpoint || state.RecentCommit:
		return checkpointAndRestart
	default:
		return emergencyCommit
	}
}

// Title is the action's name for people.
func (a Action) Title() string {
	switch a {
	case resumeFromLastCommit:
		return "Resume from last commit"
	case commitPartial:
		return "Commit partial + resume"
	case checkpointAndRestart:
		return "Checkpoint + new session"
	case emergencyCommit:
		return "Emergency commit"
	case restoreCheckpoint:
		return "Restore the checkpoint"
	case undoDiscard:
		return "Undo the discard"
	default:
		return "Clean restart"
	}
}
