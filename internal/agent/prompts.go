package agent

import (
	"slices"
	"strings"
)

// mark follows one typed prompt from its hook to its transcript row, so that it
// can be withdrawn if the row never comes or is later taken back.
type mark struct {
	ID    int    `json:"i,omitempty"` // 0 for a row that came before its hook, or had none
	Words uint32 `json:"w"`
	Turn  uint32 `json:"t,omitempty"`
	Row   uint32 `json:"r,omitempty"`
	Place uint32 `json:"p,omitempty"`
	State state  `json:"s,omitempty"`
}

type state int

const (
	written state = iota
	awaited       // its hook has fired
	queued        // the client has noted that it waits for its turn
	missing       // withdrawn for want of a row
)

func wordsOf(prompt string) uint32 {
	const enough = 2 << 10
	prompt = strings.TrimSpace(prompt)
	return Digest(strings.Fields(prompt[:min(len(prompt), enough)])...)
}

func turnOf(event Event) uint32 {
	if event.Turn == "" {
		return 0
	}
	return Digest(event.Turn)
}

// number gives a prompt its id.
func (m *Memo) number(prompt *Event) {
	m.PromptCount++
	prompt.PromptID = m.PromptCount
	m.InTurn, m.Said, m.AskedBy = true, 0, 0
}

// await notes the prompt of a hook.
func (m *Memo) await(prompt *Event) {
	m.number(prompt)
	words, last := wordsOf(prompt.Prompt), len(m.Prompts)-1
	if at := slices.Index(m.Scheduled, words); at >= 0 {
		prompt.Machine, m.Scheduled = true, slices.Delete(m.Scheduled, at, at+1)
	}
	if prompt.Machine {
		return
	}
	if last >= 0 && m.Prompts[last].ID == 0 && m.Prompts[last].Words == words {
		m.Prompts[last].ID = prompt.PromptID
		return
	}
	m.Prompts = remember(m.Prompts, mark{ID: prompt.PromptID, Words: words, Turn: turnOf(*prompt), State: awaited}, maxPrompts)
}

// expectScheduled notes a scheduled prompt whose row is read before its hook, which looks like a person's.
// Once the model has replied, that hook is past, and the same words can only be a person's.
func (m *Memo) expectScheduled(row *Row) {
	if row.Usage.Tokens > 0 || row.Kind == TurnEnd {
		m.Scheduled = nil
	}
	if row.Kind != Prompt || !row.Machine {
		return
	}
	words := wordsOf(row.Prompt)
	if m.find(func(p mark) bool { return p.Words == words && p.awaitsRow(row) }) < 0 {
		m.Scheduled = remember(m.Scheduled, words, maxEchoes)
	}
}

// awaitsRow reports whether a row can be the prompt's. One that is queued has had its note of that.
func (p *mark) awaitsRow(row *Row) bool {
	return p.State == awaited || (p.State == queued && !row.Queued)
}

// write notes a prompt's row that no hook announced.
func (m *Memo) write(row *Row, kept int) {
	m.Prompts = remember(m.Prompts, mark{ID: row.PromptID, Words: wordsOf(row.Prompt), Row: Digest(row.ID), Place: row.Place}, kept)
}

// confirm matches a prompt's row with its hook, and returns what that corrects.
func (m *Memo) confirm(row *Row) []Event {
	words := wordsOf(row.Prompt)
	at := m.find(func(p mark) bool { return p.Words == words && p.awaitsRow(row) })
	switch {
	case row.Machine: // the hook of a scheduled prompt looks like a person's
		return m.withdraw(false, func(i int, _ mark) bool { return i == at })
	case at < 0:
		return m.confirmUnmatched(row, words)
	case row.Queued:
		m.Prompts[at].State = queued
	default:
		m.Prompts[at].confirm(row)
	}
	return nil
}

func (m *Memo) confirmUnmatched(row *Row, words uint32) []Event {
	at := m.find(func(p mark) bool { return p.Words == words && p.State == missing })
	if at >= 0 {
		m.Prompts[at].confirm(row) // its row was only late
		return []Event{{Kind: Prompt, Prompt: row.Prompt, PromptID: m.Prompts[at].ID}}
	}
	if row.Queued && m.find(func(p mark) bool { return p.State == awaited }) < 0 {
		return nil
	}
	// The client has reworded it, as it does a pasted image. It is most likely the latest.
	for at := len(m.Prompts) - 1; at >= 0; at-- {
		if m.Prompts[at].awaitsRow(row) {
			m.trustAwaited()
			m.Prompts[at].confirm(row)
			return nil
		}
	}
	m.write(row, maxPrompts)
	return nil
}

func (p *mark) confirm(row *Row) { p.State, p.Row, p.Place = written, Digest(row.ID), row.Place }

// trustAwaited is for when rows may have gone unseen: a prompt is withdrawn only on proof.
func (m *Memo) trustAwaited() {
	for i := range m.Prompts {
		if m.Prompts[i].State == awaited {
			m.Prompts[i].State = written
		}
	}
}

// refuse withdraws the prompt that a row says a hook has refused. Rows keep
// their order, so without its words it is the oldest that has no row.
func (m *Memo) refuse(row *Row) []Event {
	words := wordsOf(row.Prompt)
	at := m.find(func(p mark) bool { return p.State == awaited && p.Words == words })
	if at < 0 {
		at = m.find(func(p mark) bool { return p.State == awaited })
	}
	return m.withdraw(false, func(i int, _ mark) bool { return i == at })
}

// endTurn withdraws the prompts that a turn has ended without.
func (m *Memo) endTurn(row *Row) []Event {
	turn := turnOf(row.Event)
	return m.withdraw(false, func(_ int, p mark) bool { return p.State == awaited && turn != 0 && p.Turn == turn })
}

// giveUp withdraws prompts typed in mid-turn that have no row although the
// conversation has moved on. Claude Code writes nothing when a hook refuses one.
func (m *Memo) giveUp() (events []Event) {
	for i, p := range m.Prompts {
		midTurn := func(other mark) bool { return other.Turn == p.Turn && other.State == written && other.Row != 0 }
		if p.State == awaited && p.Turn != 0 && slices.ContainsFunc(m.Prompts[:i], midTurn) {
			m.Prompts[i].State = missing
			events = append(events, Event{Kind: Withdrawn, PromptID: p.ID})
		}
	}
	return events
}

// rewind withdraws the prompts that a row takes back, latest first.
func (m *Memo) rewind(row *Row) []Event {
	from := -1
	if row.Rewinds != nil {
		id := Digest(row.ID)
		from = m.find(func(p mark) bool { return p.Place != 0 && p.Row != id && row.Rewinds(p.Place) })
	}
	for at, left := len(m.Prompts)-1, row.RewindsTurns; at >= 0 && left > 0; at-- {
		if m.Prompts[at].State == written {
			from, left = at, left-1
		}
	}
	if from < 0 {
		return nil
	}
	return m.withdraw(true, func(i int, p mark) bool { return i >= from && p.State == written })
}

func (m *Memo) withdraw(rewound bool, gone func(at int, p mark) bool) (events []Event) {
	for at := len(m.Prompts) - 1; at >= 0; at-- {
		p := m.Prompts[at]
		if gone(at, p) {
			events = append(events, Event{Kind: Withdrawn, PromptID: p.ID, Rewound: rewound})
			m.Prompts = slices.Delete(m.Prompts, at, at+1)
		}
	}
	return events
}

func (m *Memo) find(is func(mark) bool) int { return slices.IndexFunc(m.Prompts, is) }
