package agent

import (
	"slices"
	"strings"
)

func (f *follower) takeHook() {
	event, memo := f.hook, f.memo
	event.Reach = Reach{}
	if event.Idle && !memo.InTurn {
		return
	}
	if event.Kind == AfterTool {
		event.Calls = memo.newCalls(event)
		for i, call := range event.Calls {
			// A batch has no error flag. A command or an edit that ran has had a hook of its own.
			if event.Batch && call.Outcome == Succeeded && (call.Kind == Shell || call.Kind == Edit) {
				event.Calls[i].Outcome = Refused
			}
		}
		if len(event.Calls) == 0 && !event.Batch {
			return
		}
		if len(event.Calls) == 0 {
			event.Kind = Measured
		}
	}
	if event.Kind == TurnEnd && event.Cutoff == "" {
		event.Answer = f.takeAnswer(event.Answer)
	}
	if !event.SubAgent {
		f.follow(&event)
	}
	f.events = append(f.events, event)
	if event.Kind == BeforeCompact && event.LastWordOnCompaction {
		f.add(Event{Kind: Compacted, Automatic: event.Automatic})
	}
}

// takeAnswer finds the turn's last message among the words just read. A hook
// gives that message, or all of the turn's.
func (f *follower) takeAnswer(given string) string {
	for at, event := range slices.Backward(f.events) {
		if event.Kind == Said && strings.HasSuffix(strings.TrimSpace(given), event.Answer) {
			f.events = slices.Delete(f.events, at, at+1)
			return event.Answer
		}
		if event.Kind != Measured {
			break
		}
	}
	return given
}

// follow keeps up with the main agent's turn.
func (f *follower) follow(event *Event) {
	memo := f.memo
	switch event.Kind {
	case SessionStart:
		memo.Inherits = event.Start == Resumed || event.Start == Forked
	case Prompt:
		memo.await(event)
		memo.Compacted, memo.Open = 0, 0
	case AfterTool:
		memo.Compacted, memo.Automatic = 0, false
	case TurnEnd, Interrupt:
		memo.InTurn, memo.Open, memo.Automatic = false, 0, false
		if event.Answer != "" {
			memo.Said = wordsOf(event.Answer)
		}
	case BeforeCompact:
		memo.Compacted, memo.Automatic = 0, event.Automatic
	case Compacted:
		event.Kind, event.Automatic = f.compaction(fromHook), event.Automatic || memo.Automatic
	default:
	}
}
