package hatch

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/shell"
)

// stretches are those that the session is stuck in, the worst first.
func (s Subject) stretches() []session.Stretch {
	if !s.Settings.Stuck || !s.Settings.Progress {
		return nil
	}
	return s.Session.Stretches()
}

// stuck speaks once for a stretch, however many signs come to show it.
func stuck(s Subject, step *engine.Step) []engine.Notice {
	// The reply to a compaction carries the brief, so what that has shown waits for the next call.
	if !s.Session.Eventful && s.Session.Meter.Compactions <= compactionLimit {
		return nil
	}
	stretches := s.stretches()
	if len(stretches) == 0 {
		return nil
	}
	isTold := func(stretch session.Stretch) bool { return s.Session.HasSaid(stuckKey(stretch)) }
	stretch := stretches[max(slices.IndexFunc(stretches, isTold), 0)]
	advice := wayOut(stretch, step)
	notice := toBoth("stuck", stuckKey(stretch), func() string { return stuckToModel(stretch) }, func() string {
		return "The agent looks stuck: " + stretch.Describe() + ". " + advice
	})
	notice.Covers = []string{levelKey(Yellow)}
	notice.Given = func() { s.Session.Noticed = true } // so that the brief follows a /clear
	notices := []engine.Notice{notice}
	for _, other := range stretches {
		notices = append(notices, engine.Notice{Key: stuckKey(other), Audience: engine.Model, Words: engine.Say(engine.Text{})})
	}
	return notices
}

func stuckKey(stretch session.Stretch) string {
	return "hatch-stuck-" + string(stretch.Sign) + "-" + strconv.Itoa(stretch.Call)
}

func stuckToModel(stretch session.Stretch) string {
	opening := "This work looks stuck: " + stretch.Describe() + "."
	switch stretch.Sign {
	case session.Cycles:
		return opening + " They have nothing more to show, so the answer is likely to lie elsewhere."
	case session.Erring:
		return opening + " They may share a cause that variants of the command do not reach."
	case session.Rereading:
		return opening + " What is read is being lost before it is used. A smaller step, or notes in a file, would outlast the next compaction."
	default:
		return opening + "\n  " + strings.Join(stretch.Lines(), "\n  ") +
			"\nAn assumption that these attempts share may be wrong. Evidence of the cause, such as a reproduction or a log, is worth more now than another guess."
	}
}

// wayOut is for the user alone: restoring is their decision.
func wayOut(stretch session.Stretch, step *engine.Step) string {
	const afresh = "To start afresh and keep the task: `coco resume` in a new session."
	changedFiles := slices.ContainsFunc(stretch.Attempts, func(attempt session.Attempt) bool { return len(attempt.Files) > 0 })
	if !changedFiles || !step.Settings.History.Enabled || step.World.WorkTree() == nil {
		return afresh
	}
	moment := "--before-call " + strconv.Itoa(stretch.Call+1)
	if stretch.Sign == session.Reported {
		moment = "--before-turn " + strconv.Itoa(stretch.Turn)
	}
	id := shell.Quote(session.ShortID(step.Record.ID))
	return "To go back to before the first attempt: `coco restore " + moment + " --session " + id + "`. " + afresh
}
