package hatch

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/text"
)

// followCalls takes in the calls of one event, which the Record has just listed.
func (f follower) followCalls(calls []session.Judged) {
	finished := 0
	for _, call := range calls {
		if call.Finished() {
			finished++
			f.followRun(call)
		}
	}
	recent := f.RecentCalls()
	for at := max(len(recent)-finished, 0); at < len(recent); at++ {
		f.followCycle(recent[:at], recent[at])
		f.followErrors(recent[:at], recent[at])
	}
}

// followRun follows each command from its first failure until it passes.
func (f follower) followRun(call session.Judged) {
	const maxReds, maxNameChars = 4, 400
	if call.Command == "" || call.Effect == shell.Looks {
		return
	}
	if call.Background || call.Shell.Background {
		return // its result is not in yet
	}
	name := strings.Clone(text.ClipWords(cmp.Or(call.Shell.Check, call.Shell.Text), maxNameChars))
	isSame := func(red session.Stretch) bool { return red.Sign == session.StaysRed && red.Trouble == name }
	if !call.Result.Failed {
		isMended := func(red session.Stretch) bool {
			return isSame(red) || red.Sign == session.StaysRed && shell.Includes(call.Shell.Check, red.Trouble)
		}
		if red, found := f.find(isMended); found && call.Shell.Check != "" {
			f.dropGuessesSince(red.Call)
		}
		f.endMended(isMended)
		return
	}
	red, found := f.find(isSame)
	if found {
		f.failAgain(&red, call.Result)
	} else {
		red = session.Stretch{Sign: session.StaysRed, Trouble: name, Turn: f.Turns, Call: f.Calls, Fewest: call.Result.Faults}
		f.makeRoomForRed(maxReds)
	}
	red.Last = f.Moment()
	f.keep(red, isSame)
}

// endMended ends the stretches that a passing run has put right, one that came with the task included.
func (f follower) endMended(isMended func(session.Stretch) bool) {
	f.end(isMended)
	if earlier := session.EarlierStretchSection; !earlier.IsEmpty(f.Record) && isMended(*earlier.Of(f.Record)) {
		earlier.Clear(f.Record)
	}
}

// makeRoomForRed drops the shortest, so that one-off failures never push out a long run of them.
func (f follower) makeRoomForRed(limit int) {
	reds := slices.DeleteFunc(slices.Clone(f.all()), func(stretch session.Stretch) bool { return stretch.Sign != session.StaysRed })
	if len(reds) < limit {
		return
	}
	shortest := slices.MinFunc(reds, func(a, b session.Stretch) int { return a.Count - b.Count })
	f.end(func(red session.Stretch) bool { return red.Sign == session.StaysRed && red.Trouble == shortest.Trouble })
}

// failAgain counts an attempt if files were edited since the last run, and no fewer things fail.
func (f follower) failAgain(red *session.Stretch, result shell.Result) {
	files := f.EditedSince(red.Last.Revision)
	if len(files) == 0 {
		return // the same run again, perhaps through another pipe
	}
	if result.Faults > 0 && result.Faults < red.Fewest {
		red.Fewest = result.Faults
		return
	}
	attempt := session.Attempt{Files: files, Outcome: result.Line}
	remarks := f.Remarks()
	if at := slices.IndexFunc(remarks, func(remark session.Remark) bool { return remark.Calls >= red.Last.Call }); at >= 0 {
		attempt.Idea = remarks[at].Text
	}
	red.Add(attempt)
}

// followCycle counts the replies in a row whose calls have told the agent nothing new.
func (f follower) followCycle(before []session.Call, call session.Call) {
	isCycle := withSign(session.Cycles)
	if !slices.ContainsFunc(before, call.Repeats) {
		f.end(isCycle)
		return
	}
	cycle, found := f.find(isCycle)
	if !found {
		cycle = session.Stretch{Sign: session.Cycles, Trouble: call.Label, Turn: f.Turns, Call: f.Calls - 1}
	} else if before[len(before)-1].Reply == call.Reply {
		return
	}
	cycle.Count++
	cycle.Last = f.Moment()
	f.keep(cycle, isCycle)
}

// followErrors counts the replies whose commands ended in an error, while such replies come thick.
func (f follower) followErrors(before []session.Call, call session.Call) {
	isErring, replies := withSign(session.Erring), erringReplies(before, call)
	if len(replies) < 2 {
		f.end(isErring)
	}
	if !call.Erred || slices.Contains(replies, call.Reply) {
		return
	}
	erring, found := f.find(isErring)
	if !found {
		erring = session.Stretch{Sign: session.Erring, Turn: f.Turns, Call: f.Calls, Count: len(replies)}
	}
	erring.Count++
	erring.Trouble, erring.Last = call.Label, f.Moment()
	if depthOf(erring) > 0 {
		f.keep(erring, isErring)
	}
}

// erringReplies lists the replies that met an error shortly before a call, in its turn.
func erringReplies(before []session.Call, call session.Call) []int {
	const window, acrossEdits = 16, 10 // they must come thicker to count across an edit
	var replies []int
	recent := session.Latest(before, window-1)
	for at, earlier := range recent {
		if !earlier.Erred || earlier.Turn != call.Turn {
			continue
		}
		if earlier.Revision == call.Revision || len(recent)-at < acrossEdits {
			replies = append(replies, earlier.Reply)
		}
	}
	return slices.Compact(replies)
}

// followCompaction counts a compaction that came after calls and no edit.
func (f follower) followCompaction() {
	isRereading := withSign(session.Rereading)
	rereading, found := f.find(isRereading)
	if !found {
		rereading = session.Stretch{Sign: session.Rereading, Turn: f.Turns, Call: f.Calls}
	}
	if f.Calls > rereading.Last.Call {
		rereading.Count++
	}
	rereading.Last = f.Moment()
	f.keep(rereading, isRereading)
}
