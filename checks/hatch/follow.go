package hatch

import (
	"slices"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/shell"
)

// depthOf is 0 for a stretch that is too short to mean anything, and rises from 1 as it goes on.
func depthOf(stretch session.Stretch) int {
	var from, step int // the count from which it means stuck, and how many more make it one step worse
	switch stretch.Sign {
	case session.Reported:
		from, step = 2, 2
	case session.Diagnosed:
		from, step = 2, 3
	case session.StaysRed:
		from, step = 4, 3
		if check := shell.Parse(stretch.Trouble).Check; check != "" && !shell.RunsTests(check) {
			from++ // a compiler shows its errors a few at a time
		}
	case session.Cycles:
		from, step = 6, 10
	case session.Erring:
		from, step = 5, 10
	case session.Rereading:
		from, step = 3, 1
	}
	if stretch.Count < from {
		return 0
	}
	return 1 + (stretch.Count-from)/step
}

// follower keeps a session's stretches up to date. Each sign has a method that
// begins, extends or ends its own: see follow_calls.go and follow_words.go.
type follower struct{ *session.Record }

// follow puts every event to the signs.
func follow(step *engine.Step) {
	f, event, settings := follower{step.Record}, step.Event, step.Settings.Hatch
	if !settings.Enabled || !settings.Stuck {
		session.StretchesSection.Clear(f.Record)
		wordsSection.Clear(f.Record)
		return
	}
	f.end(f.isLeftBehind)
	if event.SubAgent {
		return
	}
	switch event.Kind {
	case agent.Prompt:
		if typed := prompt.Read(event.Prompt); !event.Machine && !typed.Machine {
			f.followPrompt(typed)
		}
	case agent.Said, agent.TurnEnd:
		if event.Cutoff == "" {
			f.followRemark(event.Answer)
		}
	case agent.AfterTool:
		f.followCalls(step.Calls)
	case agent.Compacted:
		f.followCompaction()
	default:
	}
}

// isLeftBehind reports whether the work has moved on from a stretch, though nothing showed that its trouble was over.
func (f follower) isLeftBehind(stretch session.Stretch) bool {
	const redCalls, redTurns = 50, 3
	switch stretch.Sign {
	case session.StaysRed:
		return f.Calls-stretch.Last.Call > redCalls || f.Turns-stretch.Last.Turn > redTurns
	case session.Cycles, session.Erring:
		return stretch.Turn != f.Turns
	case session.Rereading:
		return stretch.Last.Edits != f.Edits
	default:
		return false // words are weighed afresh in each turn
	}
}

func (f follower) followPrompt(typed prompt.Prompt) {
	if !typed.Continues() {
		f.end(withSign(session.Rereading)) // reading for one question after another is no loop
	}
	complaint := typed.Complaint()
	if complaint.Settled {
		f.forgetWords(f.conversation())
		session.EarlierStretchSection.Clear(f.Record)
	}
	f.beginExchange(complaint, typed.Words)
}

// all lists the stretches without decoding, or making, a section that most sessions lack.
func (f follower) all() []session.Stretch {
	if session.StretchesSection.IsEmpty(f.Record) {
		return nil
	}
	return *session.StretchesSection.Of(f.Record)
}

func (f follower) find(matches func(session.Stretch) bool) (stretch session.Stretch, found bool) {
	at := slices.IndexFunc(f.all(), matches)
	if at < 0 {
		return session.Stretch{}, false
	}
	return f.all()[at], true
}

func (f follower) end(matches func(session.Stretch) bool) {
	if slices.ContainsFunc(f.all(), matches) {
		*session.StretchesSection.Of(f.Record) = slices.DeleteFunc(f.all(), matches)
	}
}

// keep stores a stretch in place of its earlier self.
func (f follower) keep(stretch session.Stretch, isSame func(session.Stretch) bool) {
	f.end(isSame)
	stretch.Depth = depthOf(stretch)
	*session.StretchesSection.Of(f.Record) = append(f.all(), stretch)
	f.Eventful = f.Eventful || stretch.Depth > 0
}

func withSign(sign session.Sign) func(session.Stretch) bool {
	return func(stretch session.Stretch) bool { return stretch.Sign == sign }
}

func isInWords(stretch session.Stretch) bool { return stretch.Sign.IsWords() }
func isInCalls(stretch session.Stretch) bool { return !stretch.Sign.IsWords() }
