package agent

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// narrator turns the rows of a whole transcript into the events that hooks would have given.
type narrator struct {
	visit func(Event)
	memo  *Memo
	calls *joiner
	rows  rowSet
	// Some clients write a finished call again, and some models give new calls old ids.
	requests, ended rowSet

	// place has the session, the folders and the latest time.
	place   Event
	started bool
	// isSubAgent holds while the file has had only a sub-agent's rows, or said that it is one's.
	isSubAgent, saidSo bool

	usage Usage
	// words wait for the next row, which shows whether they ended the turn.
	words *Event
	// restatedAt is the time of the latest compaction that writes the kept prompts again.
	restatedAt time.Time
	// unanswered is the latest prompt's id, until the agent says or does something.
	unanswered int
}

func newNarrator(visit func(Event)) *narrator {
	memo := new(Memo)
	return &narrator{visit: visit, memo: memo, calls: newJoiner(memo), rows: rowSet{}, requests: rowSet{}, ended: rowSet{}}
}

func (n *narrator) emit(events ...Event) {
	for _, event := range events {
		event.SessionID, event.Dir, event.ProjectDir = n.place.SessionID, n.place.Dir, n.place.ProjectDir
		event.Time = cmp.Or(event.Time, n.place.Time)
		if event.Kind == SessionStart || event.Kind == Prompt || event.Kind == AfterTool || event.Kind == Compacted {
			event.Reach = ReachBoth()
		}
		event.Reach.User = event.Reach.User || event.Kind == TurnEnd
		n.visit(event)
	}
}

func (n *narrator) take(row *Row) {
	if !n.rows.add(row.ID) {
		return
	}
	n.locate(row)
	if !row.saysSomething() || row.Queued {
		return
	}
	if !n.started && row.Kind == SessionStart {
		n.isSubAgent, n.saidSo, n.usage = row.SubAgent, true, row.Usage
		if n.place.Dir == "" {
			return // a later row may name it
		}
	}
	n.start(row)
	n.isSubAgent = n.isSubAgent && (n.saidSo || row.SubAgent)
	row.SubAgent = row.SubAgent && !n.isSubAgent
	if !row.SubAgent {
		n.takeTalk(row)
	}
	n.takeCalls(row)
}

func (n *narrator) locate(row *Row) {
	if row.SessionID != "" && row.SessionID != n.place.SessionID {
		n.place.SessionID = strings.Clone(row.SessionID)
	}
	if row.Dir != "" && (!row.SubAgent || n.place.Dir == "") {
		dir := cleanPath(row.Dir)
		if dir != n.place.Dir {
			n.place.Dir = strings.Clone(dir)
			n.place.ProjectDir = cmp.Or(n.place.ProjectDir, n.place.Dir)
		}
	}
	n.place.Time = cmp.Or(row.Time, n.place.Time)
}

func (n *narrator) start(row *Row) {
	if n.started {
		return
	}
	n.started = true
	if !n.saidSo {
		n.isSubAgent = row.SubAgent
	}
	n.emit(Event{Kind: SessionStart, Usage: n.usage.cloned()})
}

func (n *narrator) takeTalk(row *Row) {
	withdrawn := n.memo.rewind(row)
	if withdrawn != nil {
		n.endTurn()
		n.emit(withdrawn...)
	}
	n.memo.weighUsage(row)
	if row.Usage != (Usage{}) && row.Usage != n.usage {
		n.usage, n.memo.Tokens = row.Usage.cloned(), cmp.Or(row.Usage.Tokens, n.memo.Tokens)
		n.emit(Event{Kind: Measured, Usage: n.usage})
	}
	switch row.Kind {
	case Prompt:
		n.takePrompt(row)
	case Said:
		words := wordsOf(row.Answer)
		if words != n.memo.Said {
			n.say()
			n.words = &Event{Kind: Said, Answer: strings.Clone(row.Answer), Time: row.Time}
			n.memo.Said, n.memo.InTurn, n.unanswered = words, true, 0
		}
	case TurnEnd, Interrupt:
		n.takeEnding(row)
	case Compacted:
		n.takeCompaction(row)
	case Withdrawn:
		n.takeRefusal(row)
	default:
	}
}

func (n *narrator) takePrompt(row *Row) {
	if !n.restatedAt.IsZero() && row.Time.Sub(n.restatedAt) < time.Second {
		words := wordsOf(row.Prompt)
		if n.memo.find(func(p mark) bool { return p.Words == words }) >= 0 {
			return
		}
	}
	n.endTurn()
	prompt := Event{Kind: Prompt, Prompt: strings.Clone(row.Prompt), Machine: row.Machine || n.isSubAgent}
	n.memo.number(&prompt)
	if !prompt.Machine {
		row.PromptID = prompt.PromptID
		n.memo.write(row, maxReplayedPrompts)
	}
	n.unanswered = prompt.PromptID
	n.emit(prompt)
}

// takeRefusal is for a client that wrote a prompt's row before a hook refused it. Most write none.
func (n *narrator) takeRefusal(row *Row) {
	if !n.memo.InTurn || n.unanswered == 0 {
		return
	}
	n.emit(n.memo.withdraw(false, func(_ int, p mark) bool {
		return p.ID == n.unanswered && (row.Prompt == "" || p.Words == wordsOf(row.Prompt))
	})...)
}

func (n *narrator) takeEnding(row *Row) {
	if row.Kind == TurnEnd && row.Cutoff == "" {
		n.endTurn()
	}
	n.say()
	if n.memo.InTurn {
		n.emit(Event{Kind: row.Kind, Cutoff: row.Cutoff, Answer: strings.Clone(row.Answer)})
	}
	n.memo.InTurn = false
}

func (n *narrator) takeCompaction(row *Row) {
	if row.Manual {
		n.endTurn()
	}
	n.say()
	if row.Restates {
		n.restatedAt = row.Time
	}
	n.emit(Event{Kind: Compacted, Automatic: row.Automatic || (!row.Manual && n.memo.InTurn), TokensBefore: cmp.Or(row.TokensBefore, n.memo.Tokens)})
	n.usage, n.memo.Tokens = Usage{}, 0
}

func (n *narrator) takeCalls(row *Row) {
	for _, part := range row.Parts {
		if !row.SubAgent {
			n.say()
			n.unanswered = 0
		}
		if part.Role == Request && n.requests.add(part.ID+strconv.Itoa(int(Digest(part.Input)))) {
			n.ended.remove(part.ID)
		}
		part.PromptID = n.memo.PromptCount
		call, ended := n.calls.take(part, row)
		if !ended || call.Tool == "" || !n.ended.add(call.ID) {
			continue
		}
		call.ID, call.Tool, call.Command = strings.Clone(call.ID), strings.Clone(call.Tool), strings.Clone(call.Command)
		call.Paths, call.Dir = resolved(n.place.Dir, call.Paths), OwnFolder(n.place.Dir, call.Dir)
		n.memo.InTurn = n.memo.InTurn || !row.SubAgent
		n.emit(Event{Kind: AfterTool, Calls: []Call{call}, SubAgent: row.SubAgent})
	}
}

// say passes on the waiting words as said in mid-turn.
func (n *narrator) say() {
	if n.words != nil {
		n.emit(*n.words)
		n.words = nil
	}
}

// endTurn passes them on as the turn's answer.
func (n *narrator) endTurn() {
	if n.words != nil {
		n.words.Kind, n.memo.InTurn = TurnEnd, false
		n.say()
	}
}

func (n *narrator) finish() {
	if n.saidSo {
		n.start(&Row{})
	}
	n.endTurn()
}

func (u Usage) cloned() Usage {
	u.Model, u.ClientVersion = strings.Clone(u.Model), strings.Clone(u.ClientVersion)
	return u
}
