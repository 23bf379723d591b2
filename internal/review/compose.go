package review

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

// Placed is an entry with its turn's number. Its Call counts through the whole session.
type Placed struct {
	Entry
	Turn int
}

// Compose lays a session out turn by turn. Steps are those of its history, oldest first.
//
// The Record says which turns there were, as the steps bear its numbers. But it keeps only
// the latest of everything, and old prompts cut short, so the transcript fills in the rest.
func Compose(record *session.Record, transcript *Transcript, steps []Placed) []Turn {
	logged := make([][]Entry, record.Turns+1)
	events := slices.Concat(runsAndCommits(record, -1), compactionsAndNotices(record))
	for _, entry := range slices.Concat(placeOthers(steps, events), events) {
		number := min(entry.Turn, record.Turns)
		logged[number] = append(logged[number], entry.Entry)
	}
	talk := record.Talk()
	recorded := map[int]session.Turn{}
	for _, turn := range talk.Own() {
		recorded[turn.Number] = turn
	}
	told := transcript.matching(record.Turns, recorded, talk.Dropped > 0)

	var turns []Turn
	callsBefore := record.Calls
	for number := record.Turns; number >= 0; number-- {
		turn := wordsOf(recorded[number], told[number], number == record.Turns)
		turn.Number = number
		if number == 0 {
			turn.Calls = max(callsBefore, 0)
		}
		callsBefore = turn.place(logged[number], callsBefore-turn.Calls)
		turn.fillFrom(told[number])
		if turn.Prompt != "" || len(turn.Entries) > 0 || recorded[number].Number > 0 {
			turns = append(turns, turn)
		}
	}
	slices.Reverse(turns)
	return turns
}

// placeOthers gives a place to each step that is not the agent's, and so has no turn or call: after
// the step before it, and after the events that came no later and are ahead of the agent's next step.
func placeOthers(steps, events []Placed) []Placed {
	steps = slices.Clone(steps)
	for at := 1; at < len(steps); at++ {
		step := &steps[at]
		if step.Step.By == ByAgent {
			continue
		}
		step.Turn, step.Call = steps[at-1].Turn, steps[at-1].Call
		next := slices.IndexFunc(steps[at:], func(later Placed) bool { return later.Step.By == ByAgent })
		for _, event := range events {
			isAhead := next < 0 || event.isBefore(steps[at+next])
			if isAhead && step.isBefore(event) && !event.Time.After(step.Time) {
				step.Turn, step.Call = event.Turn, event.Call
			}
		}
	}
	return steps
}

func (p Placed) isBefore(other Placed) bool { return cmp.Or(p.Turn-other.Turn, p.Call-other.Call) < 0 }

// runsAndCommits lists those that the Record has from after a call.
func runsAndCommits(record *session.Record, after int) (entries []Placed) {
	for _, run := range record.Runs() {
		if run.Call <= after {
			continue
		}
		shown := &Run{Name: secret.Shown(run.Name), Passed: run.Verdict().IsPass(), TestsChanged: run.TestsChanged}
		if at := slices.IndexFunc(record.Checks(), func(check session.Check) bool { return check.Call == run.Call }); at >= 0 {
			shown.Output = secret.Shown(record.Checks()[at].Gist)
		}
		entries = append(entries, Placed{Entry{Call: run.Call, Time: run.Time, Run: shown}, run.Turn})
	}
	for _, commit := range record.CommitList() {
		if commit.Call > after {
			shown := &Commit{git.Short(text.Line(commit.ID)), secret.Shown(commit.Subject)}
			entries = append(entries, Placed{Entry{Call: commit.Call, Time: commit.Time, Commit: shown}, commit.Turn})
		}
	}
	return entries
}

func compactionsAndNotices(record *session.Record) (entries []Placed) {
	for _, compaction := range record.Compactions() {
		entry := Entry{Call: compaction.Call, Time: compaction.Time, Compaction: &Compaction{compaction.Automatic}}
		entries = append(entries, Placed{entry, compaction.Turn})
	}
	for _, notice := range record.Notices() {
		shown := &Notice{notice.Kind, strings.TrimPrefix(secret.Shown(notice.Text), "coco: ")}
		entries = append(entries, Placed{Entry{Call: notice.Call, Time: notice.Time, Notice: shown}, notice.Turn})
	}
	return entries
}

// matching finds the transcript's turn for each of the Record's numbers. The two count
// differently if coco joined late, so they are matched by their opening words.
func (t *Transcript) matching(count int, recorded map[int]session.Turn, hasDropped bool) []toldTurn {
	matched := make([]toldTurn, count+1)
	if len(t.turns) == 0 {
		return matched
	}
	matched[0] = t.turns[0]
	offset, taken := 0, 0
	for number := 1; number <= count; number++ {
		at := number + offset
		if turn, isKept := recorded[number]; isKept {
			at = t.nearestOpening(turn.Words, at, taken)
		} else if !hasDropped {
			continue // it was withdrawn
		}
		if at > taken && at < len(t.turns) {
			matched[number], offset, taken = t.turns[at], at-number, at
		}
	}
	return matched
}

// nearestOpening finds the turn after one already taken that opens with some words, or returns 0.
func (t *Transcript) nearestOpening(words string, expected, taken int) int {
	for distance := range len(t.turns) + expected {
		for _, at := range [...]int{expected + distance, expected - distance} {
			if at > taken && at < len(t.turns) && openAlike(t.turns[at].Prompt, words) {
				return at
			}
		}
	}
	return 0
}

func openAlike(a, b string) bool {
	const compared = 24
	opening := func(s string) string {
		line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
		return line[:min(len(line), compared)]
	}
	return opening(a) == opening(b)
}

func wordsOf(recorded session.Turn, told toldTurn, isLatest bool) Turn {
	closing := cmp.Or(told.Closing, recorded.Said)
	if isLatest && recorded.Said != "" && !openAlike(closing, recorded.Said) {
		closing = recorded.Said // a client writes its transcript late
	}
	turn := Turn{
		Time: cmp.Or(recorded.Time, told.Time), Calls: cmp.Or(recorded.Did.Calls, told.Calls),
		Prompt: secret.Shown(cmp.Or(told.Prompt, recorded.Words)), Closing: secret.Shown(closing),
	}
	if recorded.IsCutOff() || recorded.Ending == session.Interrupted {
		turn.Ending = string(recorded.Ending)
	}
	return turn
}

// place gives the turn its entries, and returns the session's calls before it. It is given a
// guess at that, which is too high if the calls of a later turn are no longer known.
func (t *Turn) place(entries []Entry, callsBefore int) int {
	for _, entry := range entries {
		if entry.Call > 0 && entry.Notice == nil && entry.Compaction == nil {
			callsBefore = min(callsBefore, entry.Call-1)
		}
	}
	for _, entry := range entries {
		entry.Call = max(entry.Call-callsBefore, 0)
		t.Calls = max(t.Calls, entry.Call)
		t.Entries = append(t.Entries, entry)
	}
	return callsBefore
}

// fillFrom adds what only the transcript has, and puts the entries in order.
func (t *Turn) fillFrom(told toldTurn) {
	t.Readings = told.Readings
	if len(ofKind(t.Entries, stepEntry)) == 0 {
		t.Entries = append(t.Entries, told.edits...)
	}
	for _, kind := range [...]entryKind{runEntry, commitEntry, compactionEntry} {
		logged, all := ofKind(t.Entries, kind), ofKind(told.Entries, kind)
		forgotten := max(len(all)-len(logged), 0)
		t.Entries = append(t.Entries, all[:forgotten]...)
		for at, again := range all[forgotten:] {
			if run := logged[at].Run; run != nil && run.Name == again.Run.Name && run.Passed != nil && !*run.Passed {
				run.Output = cmp.Or(run.Output, again.Run.Output)
			}
		}
	}
	slices.SortStableFunc(t.Entries, func(a, b Entry) int { return cmp.Or(a.Call-b.Call, int(a.kind()-b.kind())) })
}

// entryKind is in the order in which the entries of one call are shown.
type entryKind int

const (
	stepEntry entryKind = iota
	runEntry
	commitEntry
	noticeEntry
	compactionEntry
	othersStepEntry
)

func (e Entry) kind() entryKind {
	switch {
	case e.Step != nil && e.Step.By == ByAgent:
		return stepEntry
	case e.Step != nil:
		return othersStepEntry
	case e.Run != nil:
		return runEntry
	case e.Commit != nil:
		return commitEntry
	case e.Notice != nil:
		return noticeEntry
	default:
		return compactionEntry
	}
}

func ofKind(entries []Entry, kind entryKind) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry Entry) bool { return entry.kind() != kind })
}
