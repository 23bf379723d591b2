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

// stuck speaks once for a stretch, however many signs come to show it. The
// person wrote or read the words that show one, so of those alone they hear
// nothing, unless there is a way back to green.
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
	notice := toModel("stuck", stuckKey(stretch), func() string { return stuckToModel(stretch) })
	notice.Covers = []string{levelKey(Yellow)}

	shown, advice := newsForUser(stretches, step)
	if advice != "" && !slices.ContainsFunc(stretches, s.wasShown) {
		model := func() string { return stuckToModel(shown) }
		user := func() string { return "The agent looks stuck: " + shown.Describe() + ". " + advice }
		notice = toBoth("stuck", shownKey(shown), model, user)
		notice.Covers = []string{levelKey(Yellow)}
	}
	notice.Given = func() { s.Session.Noticed = true } // so that the brief follows a /clear
	notices := []engine.Notice{notice}
	for _, other := range stretches {
		notices = append(notices, silently(stuckKey(other)))
		if advice != "" {
			notices = append(notices, silently(shownKey(other)))
		}
	}
	return notices
}

// silently marks a condition as said.
func silently(key string) engine.Notice {
	return engine.Notice{Key: key, Audience: engine.Model, Words: engine.Say(engine.Text{})}
}

// stuckKey is said once the model has heard of a stretch.
func stuckKey(stretch session.Stretch) string {
	switch {
	case stretch.Sign.IsWords(): // one stretch may go from the one sign to the other
		return "hatch-stuck-" + string(session.Reported) + "-" + strconv.Itoa(stretch.Call)
	case stretch.Sign == session.Cycles: // one new result breaks it, and then it begins again
		return "hatch-stuck-" + string(stretch.Sign) + "-turn-" + strconv.Itoa(stretch.Turn)
	default:
		return "hatch-stuck-" + string(stretch.Sign) + "-" + strconv.Itoa(stretch.Call)
	}
}

// shownKey is said once the user has. They hear of any other stretch together with the model.
func shownKey(stretch session.Stretch) string {
	if stretch.Sign.IsWords() {
		return stuckKey(stretch) + "-shown"
	}
	return stuckKey(stretch)
}

func (s Subject) wasShown(stretch session.Stretch) bool { return s.Session.HasSaid(shownKey(stretch)) }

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

// newsForUser picks the stretch to tell the user of, and the ways out of it; "" if there is nothing to tell.
// The model is given none of them: restoring is the user's decision.
func newsForUser(stretches []session.Stretch, step *engine.Step) (shown session.Stretch, advice string) {
	const afresh = "To start afresh and keep the task: `coco resume` in a new session."
	at := slices.IndexFunc(stretches, isInCalls)
	shown = stretches[max(at, 0)]
	hasHistory := step.Settings.History.Enabled && step.World.WorkTree() != nil
	way, found := WayBackToGreen(step.Record)
	// A check that has passed since the talk of trouble began is failing for another reason.
	isOtherTrouble := shown.Sign.IsWords() && way.Turn > shown.Turn
	if found && hasHistory && !isOtherTrouble {
		return shown, "To go back to when `" + excerpt(way.Check, 60) + "` last passed: `" + way.Command + sessionFlag(step.Record) + "`. " + afresh
	}
	if at < 0 {
		return shown, ""
	}
	if shown.Sign != session.StaysRed || !hasHistory {
		return shown, afresh
	}
	command := "coco restore --before-call " + strconv.Itoa(shown.Call+1) + sessionFlag(step.Record)
	return shown, "To go back to before the first attempt: `" + command + "`. " + afresh
}

func sessionFlag(record *session.Record) string {
	return " --session " + shell.Quote(session.ShortID(record.ID))
}
