package agent

import (
	"cmp"
	"slices"
	"time"
)

// CatchUp turns one hook event into all that really happened, oldest first,
// given what the transcript has gained: readings, compactions, the agent's
// words, withdrawn prompts and calls that fired no hook, and then the event
// itself, less what was reported before. With a zero Event it only catches up.
// The events hold even with an error.
//
// Only the last event has a Reach. A compaction comes once; the second report
// of it, and a batch with no new call, come as Measured.
func CatchUp(adapter Adapter, position *Position, event Event) ([]Event, error) {
	f := follower{adapter: adapter, position: position, memo: &position.Memo, hook: event}
	before := position.Cursor
	var err error
	if !event.SubAgent {
		err = f.readTranscript()
	}
	rested := before.Offset > 0 && before == position.Cursor
	if event.Kind != Ignored && !f.memo.isEcho(event, rested) {
		f.takeHook()
	}
	last := len(f.events) - 1
	if last >= 0 {
		f.events[last].Reach = event.Reach
	}
	return f.events, err
}

// follower works out the events behind one hook.
type follower struct {
	adapter  Adapter
	position *Position
	memo     *Memo
	hook     Event
	events   []Event
	written  time.Time // of the row being read; zero for the hook's own events
}

// add puts events found in the transcript in the hook's session and place, at their row's time.
func (f *follower) add(events ...Event) {
	for _, event := range events {
		event.Name, event.SessionID, event.Process = f.hook.Name, f.hook.SessionID, f.hook.Process
		event.Dir, event.ProjectDir, event.Transcript = f.hook.Dir, f.hook.ProjectDir, f.position.Transcript
		event.Time = f.written
		f.events = append(f.events, event)
	}
}

func (f *follower) readTranscript() error {
	isFirstLook := f.hook.Transcript != "" && f.hook.Transcript != f.position.Transcript
	if isFirstLook {
		f.position.Transcript, f.position.Cursor = f.hook.Transcript, Cursor{}
	}
	if f.position.Transcript == "" {
		return nil
	}
	isFirstLook = isFirstLook || (f.memo.Inherits && f.position.Cursor.Offset == 0)
	tail, err := readTail(f.adapter, f.position.Transcript, f.position.Cursor, isFirstLook)
	f.position.Cursor = tail.cursor
	if tail.replaced {
		f.add(Event{Kind: Measured, Rewound: true})
	}
	if tail.hasGap || tail.isPast {
		f.memo.trustAwaited()
	}
	calls, seen := newJoiner(f.memo), rowSet{}
	movedOn := false
	for i := range tail.rows {
		row := &tail.rows[i]
		if row.SubAgent || !seen.add(row.ID) {
			continue
		}
		f.written = cmp.Or(row.Time, f.written)
		f.add(f.memo.rewind(row)...)
		f.takeContext(row)
		f.memo.expectScheduled(row)
		if !tail.isPast {
			f.takeTalk(row)
			f.takeCalls(row, calls)
			movedOn = movedOn || row.Usage.Tokens > 0 || row.Kind == TurnEnd || row.Kind == Compacted
		}
	}
	if movedOn || f.hook.Kind == BeforeCompact {
		f.add(f.memo.giveUp()...)
	}
	f.written = time.Time{}
	return err
}

func (f *follower) takeContext(row *Row) {
	f.memo.weighUsage(row)
	if row.Usage.Tokens > 0 {
		f.memo.Compacted, f.memo.Tokens = 0, row.Usage.Tokens
	}
	last := len(f.events) - 1
	if row.Usage != (Usage{}) && (last < 0 || f.events[last].Usage != row.Usage) {
		f.add(Event{Kind: Measured, Usage: row.Usage})
	}
	if row.Kind == Compacted {
		automatic := row.Automatic || (!row.Manual && (f.memo.Automatic || (f.memo.InTurn && row.Restates)))
		if !row.Automatic && row.TokensBefore == 0 { // a client that names no trigger gives no size either
			row.TokensBefore = f.memo.Tokens
		}
		f.memo.Tokens = 0
		f.add(Event{Kind: f.compaction(fromRow), Automatic: automatic, TokensBefore: row.TokensBefore})
	}
}

// compaction gives the kind of a report of one, which a hook and a row both make.
func (f *follower) compaction(from source) Kind {
	if f.memo.Compacted != 0 && f.memo.Compacted != from {
		f.memo.Compacted = 0
		return Measured
	}
	f.memo.Compacted = from
	return Compacted
}

func (f *follower) takeTalk(row *Row) {
	switch row.Kind {
	case Prompt:
		f.add(f.memo.confirm(row)...)
	case Withdrawn:
		f.add(f.memo.refuse(row)...)
	case Said:
		words := wordsOf(row.Answer)
		if words != f.memo.Said {
			f.add(Event{Kind: Said, Answer: row.Answer})
		}
		f.memo.Said = words
	case TurnEnd, Interrupt:
		f.takeEnding(row)
	default:
	}
}

// takeEnding passes on the end of a turn for which the client fired no hook.
func (f *follower) takeEnding(row *Row) {
	if row.Kind == TurnEnd && row.Cutoff == "" {
		f.add(f.memo.endTurn(row)...)
		return
	}
	switch {
	case !f.memo.InTurn:
	case f.hook.Kind == TurnEnd && f.hook.Answer == "":
		f.hook.Cutoff = cmp.Or(f.hook.Cutoff, row.Cutoff)
	case f.hook.Kind != TurnEnd && f.hook.Kind != Interrupt:
		f.memo.InTurn = false
		f.add(Event{Kind: row.Kind, Cutoff: row.Cutoff, Answer: row.Answer})
	}
}

// takeCalls passes on the calls that ended badly and fired no hook.
func (f *follower) takeCalls(row *Row, calls *joiner) {
	for _, part := range row.Parts {
		if part.Role == Detail && part.Unhooked && part.Outcome != Succeeded {
			part.Role = Result
		}
		call, ended := calls.take(part, row)
		isOwn := func(own Call) bool { return f.hook.Kind == AfterTool && own.ID == call.ID }
		if !ended || !part.Unhooked || call.Outcome == Succeeded || slices.ContainsFunc(f.hook.Calls, isOwn) {
			continue
		}
		if call.Tool == "" {
			call = f.findRequest(call.ID).EndedBy(call)
		}
		if call.Reply == "" && slices.Contains(f.memo.Asked, Digest(call.ID)) {
			call.Reply = f.memo.latestReply()
		}
		call.Paths, call.Dir = resolved(f.hook.Dir, call.Paths), OwnFolder(f.hook.Dir, call.Dir)
		switch {
		case f.memo.wasReported(call, fromRow):
		case f.hook.Kind == Interrupt && call.Outcome == Refused:
			f.hook.Refused = true
		default:
			f.add(Event{Kind: AfterTool, Calls: []Call{call}})
		}
	}
}

// findRequest looks behind the cursor.
func (f *follower) findRequest(id string) Call {
	part, _ := FindPart(f.adapter, f.position.Transcript, id, func(part Part) bool { return part.Role == Request })
	return part.Call
}
