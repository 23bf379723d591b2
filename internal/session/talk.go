package session

import (
	"slices"
	"time"

	"coco/internal/agent"
)

// Talk is what the person and the agent have said to each other, along a whole chain of sessions.
type Talk struct {
	Turns   []Turn `json:"turns,omitempty"`   // oldest first
	Dropped int    `json:"dropped,omitempty"` // turns that were let go to bound the list

	Rules      []Rule     `json:"rules,omitempty"`
	Plans      []Plan     `json:"plans,omitempty"` // the last one holds; the one before returns if it is rewound
	Answers    []Answer   `json:"answers,omitempty"`
	Correction Correction `json:"correction,omitzero"`
	// Resumed is set if the person asked for the task of an earlier session, so that it stays the task.
	Resumed bool `json:"resumed,omitempty"`
	// Counted is how far the record's counters have been shared out among the turns.
	Counted Tally `json:"counted,omitzero"`
}

// Turn is one prompt that a person typed, and what came of it.
type Turn struct {
	// Number counts from 1 within its session. It is 0 for a turn taken over from an earlier one.
	Number   int       `json:"n,omitempty"`
	Time     time.Time `json:"time,omitzero"`
	Words    string    `json:"words,omitempty"`     // the person's; "" if they only sent an attachment
	PromptID int       `json:"prompt_id,omitempty"` // by which it is withdrawn; 0 if no hook of this session saw it
	Said     string    `json:"said,omitempty"`      // the agent's last words; gone from old turns
	Role     Role      `json:"role,omitempty"`
	Ending   Ending    `json:"ending,omitempty"`
	Did      Tally     `json:"did,omitzero"`
}

// Tally counts what the agent did.
type Tally struct {
	Calls   int `json:"calls,omitempty"`
	Edits   int `json:"edits,omitempty"`
	Commits int `json:"commits,omitempty"`
}

// Plus adds two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.Calls + other.Calls, t.Edits + other.Edits, t.Commits + other.Commits}
}

func (t Tally) minus(other Tally) Tally {
	return Tally{t.Calls - other.Calls, t.Edits - other.Edits, t.Commits - other.Commits}
}

// Role is a turn's part in the work.
type Role string

// The roles.
const (
	Follows Role = ""      // it carries on the task before it
	Opens   Role = "opens" // it begins a task
	Aside   Role = "aside" // a greeting, a rule or one of coco's commands
)

// Ending is how a turn ended.
type Ending string

// The endings.
const (
	Unended     Ending = "" // it is under way, or the client died
	Answered    Ending = "answered"
	Unseen      Ending = "unseen" // only its prompt is known
	Interrupted Ending = "interrupted"
	RateLimited        = Ending(agent.RateLimited)
	Errored            = Ending(agent.Errored)
)

// Rule is a standing rule, in the person's words. Turn, here and below, is that turn's Number.
type Rule struct {
	Text string `json:"text"`
	Firm bool   `json:"firm,omitempty"` // it was plainly meant to last
	Turn int    `json:"turn,omitempty"`
	// Amends is the Text of an earlier rule. These words are then no rule, but may lift or replace that one.
	Amends string `json:"amends,omitempty"`
}

// Plan is a plan that the person approved.
type Plan struct {
	Path    string `json:"path,omitempty"`
	Outline string `json:"outline,omitempty"`
	Turn    int    `json:"turn,omitempty"`
	Earlier bool   `json:"earlier,omitempty"` // set in a story: it was approved before the task of that time began
}

// Answer is what the person replied to a question put through a tool, or gave as their reason for refusing a call.
type Answer struct {
	Question string `json:"question,omitempty"`
	Refused  string `json:"refused,omitempty"` // the tool
	Words    string `json:"words"`
	Turn     int    `json:"turn,omitempty"`
	Earlier  bool   `json:"earlier,omitempty"`
}

// Correction is a task stated with `coco checkpoint --task`. It holds until a later turn opens another.
type Correction struct {
	Task string `json:"task"`
	// After is how many turns of the chain came before it, dropped ones included.
	After int `json:"after,omitempty"`
}

const talkSection Section[Talk] = "talk"

// Talk returns the conversation, with the latest turn as it stands now.
func (r *Record) Talk() Talk {
	talk := *r.talk()
	talk.Turns = slices.Clone(talk.Turns)
	talk.settle(r)
	return talk
}

func (r *Record) talk() *Talk {
	talk := talkSection.Of(r)
	r.migratePrompts(talk)
	return talk
}

func (r *Record) tally() Tally { return Tally{r.Calls, r.Edits, r.Commits} }

// settle gives the latest turn what has happened in it. Until then that lies
// outside the talk, so that an ordinary call need not decode it.
func (t *Talk) settle(r *Record) {
	did := r.tally().minus(t.Counted)
	t.Counted = r.tally()
	if len(t.Turns) == 0 {
		return
	}
	turn, voice := &t.Turns[len(t.Turns)-1], voiceSection.Of(r)
	turn.Did = turn.Did.Plus(did)
	if did.Calls > 0 {
		turn.Ending = Unended // a background task or a hook woke the agent
	}
	if len(voice.Remarks) > 0 {
		turn.Said = voice.Remarks[len(voice.Remarks)-1].Text
	}
}

// Own returns the turns of this session, without those taken over from earlier ones.
func (t Talk) Own() []Turn {
	return slices.DeleteFunc(slices.Clone(t.Turns), func(turn Turn) bool { return turn.Number == 0 })
}

// LastWords is what the person typed last, or "".
func (t Talk) LastWords() string {
	if len(t.Turns) == 0 {
		return ""
	}
	return t.Turns[len(t.Turns)-1].Words
}
