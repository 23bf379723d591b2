package session

import (
	"path"
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/history/kind"
	"coco/internal/shell"
	"coco/internal/text"
)

// Who changed a file follows from the order of events: what is found at the end
// of a call that may write is that call's, and what is found at any other time is
// not the agent's. A false alarm costs more than a miss, so in doubt it is the agent's.
const (
	// hookDelay is how long before its hook's start a call may have ended.
	hookDelay = time.Second
	// No event says when a background command ends, or one whose end fired no hook.
	longestRun = 10 * time.Minute
	// A sub-agent that was active this lately may have a command under way.
	helperPause = 2 * time.Minute
	// A change this soon after the agent's own write may be a format-on-write
	// hook's. Once echoLimit events have shown one, it is.
	echoDelay = 5 * time.Second
	echoLimit = 2

	maxRunning = 16
)

// runningCall is a call that may write, whose start has been seen and whose end has not.
type runningCall struct {
	Key    uint32       `json:"key"`
	Effect shell.Effect `json:"effect"`
	Began  time.Time    `json:"began"`
	// Waited is set if the person was asked first, and so had time to edit.
	Waited bool `json:"waited,omitempty"`
}

// cause is what the agent's calls can have done to files since the last look.
type cause struct {
	effect shell.Effect
	// from and to bound the change by files' times, where the order of events cannot.
	from, to time.Time
}

func (c cause) explains(name string, state FileState) bool {
	tooEarly := state.Exists() && state.Changed.Before(c.from)
	tooLate := !c.to.IsZero() && state.Changed.After(c.to)
	return !tooEarly && !tooLate && (c.effect == shell.Writes || (c.effect == shell.Builds && kind.IsResult(name)))
}

// follow takes in the starts and ends of calls, and returns the causes of the
// changes that this event may find.
func (t *tracking) follow(event agent.Event, calls []Judged, now, fileClock time.Time) (causes []cause) {
	t.Running = slices.DeleteFunc(t.Running, func(call runningCall) bool { return now.Sub(call.Began) > longestRun })
	for _, call := range calls {
		if event.Kind == agent.AfterTool {
			causes = append(causes, t.end(call, now, fileClock)...)
		}
	}
	for _, call := range t.Running {
		if !event.Refused {
			causes = append(causes, cause{effect: call.Effect})
		}
	}
	switch {
	case event.Kind == agent.BeforeTool:
		for _, call := range calls {
			if call.Effect != shell.Looks {
				t.Running = Latest(append(t.Running, runningCall{Key: call.key, Effect: call.Effect, Began: now}), maxRunning)
			}
		}
	case event.Kind == agent.PermissionAsked:
		for i := range t.Running {
			t.Running[i].Waited = true
		}
	case event.Kind == agent.Interrupt && !event.Refused: // a command that is cut short fires no hook
		causes = []cause{{effect: shell.Writes}}
		if !event.Time.IsZero() { // it was found later, and the person has had their turn
			causes[0].to = event.Time.Add(hookDelay)
		}
	}
	if endsTurn(event) {
		t.Running = nil
	}
	return causes
}

func (t *tracking) end(call Judged, now, fileClock time.Time) []cause {
	bracketed := false
	if at := slices.IndexFunc(t.Running, func(other runningCall) bool { return other.Key == call.key }); at >= 0 {
		bracketed = !t.Running[at].Waited
		t.Running = slices.Delete(t.Running, at, at+1)
	}
	if call.Kind == agent.Delegate && now.Sub(t.HelperSeen) < call.Duration {
		t.HelperSeen = time.Time{} // the call waited for its sub-agent, which is now done
	}
	if call.Effect == shell.Looks || !call.ran() {
		return nil
	}
	if call.Background || call.Shell.Background {
		t.BackgroundUntil = now.Add(longestRun)
	}
	ended := cause{effect: call.Effect}
	if !bracketed && call.Duration > 0 && call.Time.IsZero() {
		ended.from = fileClock.Add(-call.Duration - hookDelay)
	}
	return []cause{ended}
}

// endsTurn reports whether no call of the main agent's can still be running.
func endsTurn(event agent.Event) bool {
	return !event.SubAgent && slices.Contains([]agent.Kind{agent.Prompt, agent.TurnEnd, agent.Interrupt, agent.SessionStart, agent.SessionEnd}, event.Kind)
}

// outsider names the author of a change that none of the agent's calls explains,
// and reports whether it leaves the agent with a copy that it should hear of.
func (l *look) outsider(file File, state FileState, sum uint32) (author Author, stale bool) {
	sinceWrite := state.Modified.Sub(time.UnixMilli(file.WrittenAt))
	isEcho := file.WrittenAt != 0 && state.Exists() && sinceWrite >= 0 && sinceWrite <= clock.Moments(echoDelay)
	if isEcho && !l.echoed {
		l.Echoes, l.echoed = l.Echoes+1, true
	}
	l.Reformats = l.Reformats || (isEcho && l.event.Kind != agent.Prompt && l.event.Kind != agent.SessionEnd)
	switch {
	case l.world.Now().Before(l.BackgroundUntil), l.event.Machine, editsSection.Of(l.record).isCopy(file.Name, sum):
		return ByUnknown, false
	case isEcho && l.Echoes > echoLimit:
		return ByFormatter, false
	case l.gitMoved():
		return ByGit, true
	case l.disk.EditedByAnother(l.record, file.Name):
		return ByOtherSession, true
	case isEcho && l.Reformats:
		return ByFormatter, true
	default:
		return ByPerson, true
	}
}

// isLog recognises where a command's output was sent, which is no edit.
func isLog(name string) bool { return text.Words(".log .out").Has(path.Ext(name)) }
