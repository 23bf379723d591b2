package agent

import (
	"time"

	"coco/internal/agent/rawjson"
)

// Kind is what happened, in terms that hold for every agent.
type Kind int

// The kinds of event.
const (
	Ignored         Kind = iota // nothing that coco acts on
	SessionStart                // Start says how
	Prompt                      // a prompt is on its way to the model
	BeforeTool                  // Calls holds a call about to run
	PermissionAsked             // Calls holds a call that waits for the person
	AfterTool                   // Calls holds calls that ended, well or badly
	Interrupt                   // the person stopped the turn, or refused a call (Refused)
	TurnEnd                     // the agent finished its answer
	BeforeCompact               // the context is about to be compacted
	Compacted                   // the context has been compacted
	SessionEnd                  // Cleared says whether by /clear
	Measured                    // Usage holds a reading from the transcript
	Said                        // Answer holds what the agent wrote in mid-turn
	Withdrawn                   // the prompt with PromptID was refused, not a person's, or taken back (Rewound)
)

// Start is how a session began.
type Start int

// The ways to begin.
const (
	Startup Start = iota
	Resumed
	AfterClear
	Forked
)

// Cutoff is why a turn ended early; "" if it did not.
type Cutoff string

// The ways to be cut off.
const (
	RateLimited Cutoff = "rate-limit"
	Errored     Cutoff = "error"
)

// Event is one thing that happened, from a hook or from a transcript.
type Event struct {
	Kind      Kind
	Name      string // the client's own name for it
	SessionID string
	SubAgent  bool   // it happened in a sub-agent of that session
	Process   string // tells one running client from another; "" if unknown

	Dir        string // the agent's working folder
	ProjectDir string // where the client was started; "" if unknown
	Transcript string
	Reach      Reach
	Time       time.Time // of an event that fired no hook and was found later; otherwise zero
	// Doubled is set where both the user and the project have installed coco, so that two entries may send it.
	Doubled bool

	Start Start
	// Unannounced is set on an AfterClear start by a client that sends no
	// SessionEnd for the session that was cleared.
	Unannounced bool
	Cleared     bool
	Refused     bool
	// Idle is set on an Interrupt that only says that the client waits, and so counts only in mid-turn.
	Idle bool
	// Rewound is set where the context has gone back, so that its reading no longer holds.
	Rewound bool
	// Batch is set on the event that ends a model reply, and repeats its calls.
	Batch bool
	// Automatic is set on a compaction that the client began, and TokensBefore
	// is the size that it gives for the context before it.
	Automatic    bool
	TokensBefore int
	// Cutoff is why a TurnEnd came before the agent had finished.
	Cutoff Cutoff
	// MayGoUnseen is set where the client takes a reply for the user, and has been seen to drop it.
	MayGoUnseen bool

	PromptID int // numbers the session's prompts, from 1
	Prompt   string
	Machine  bool   // the prompt came from the client, not from a person
	Answer   string // the agent's last message, on TurnEnd
	Calls    []Call

	// Usage is what the payload itself says of the context; often nothing.
	Usage Usage

	// Entry, the client's name for the Turn and its Stamp on this firing tell an event that came twice.
	Entry       Via
	Turn, Stamp string
	// LastWordOnCompaction is set on a BeforeCompact that no event or row will follow.
	LastWordOnCompaction bool
}

// CommonEvent reads the keys that Claude Code defined and most clients adopted.
func CommonEvent(payload rawjson.Fields) Event {
	return Event{
		Name:       payload.Text("hook_event_name"),
		SessionID:  payload.Text("session_id"),
		SubAgent:   payload.Text("agent_id") != "",
		Dir:        payload.Text("cwd"),
		Transcript: payload.Text("transcript_path"),
		Turn:       payload.First("prompt_id", "turn_id").Str,
		Stamp:      payload.Raw("timestamp"),
	}
}

// Reach says who would see a reply to an event. A notice waits for an event
// that reaches its audience.
type Reach struct {
	User, Model bool
	// UserLater is set where the client drops the user's part, which is then kept for an event that shows it.
	UserLater bool
	// Summariser is the model that is about to compact the context.
	Summariser bool
}

// ReachBoth is the reach of an event whose reply both the person and the model see.
func ReachBoth() Reach { return Reach{User: true, Model: true} }

// Reply is what coco has to say. It has no way to refuse, block or decide.
type Reply struct {
	User, Model, Summariser string
}

// Usage is what a payload or a transcript row says of the context. Zero values
// mean that it says nothing.
type Usage struct {
	Tokens        int // input of one model request, cached tokens counted once
	Window        int // the size that the client reports
	CompactAt     int // where it says that it will compact; read only beside a Window
	Model         string
	ClientVersion string
}

// CallKind is what a tool call does.
type CallKind int

// The kinds of call.
const (
	OtherCall CallKind = iota
	Read
	Edit // any write to a file
	Shell
	Plan     // asks the person to approve a plan
	Question // asks the person something; no review
	Delegate // starts a sub-agent
)

// Outcome is how a tool call ended.
type Outcome int

// The outcomes.
const (
	Pending Outcome = iota
	Succeeded
	Failed
	Refused   // by the person or by a rule; it never ran
	Stopped   // while it ran
	Cancelled // by the client, because another call of the same reply failed
)

// LatestReply is the Reply that an adapter gives a call which has no request of
// its own to be found, and belongs to the latest reply in the transcript.
const LatestReply = "latest"

// Call is one tool call.
type Call struct {
	ID   string // "" where the client gives none
	Tool string // the client's name for the tool
	Kind CallKind
	// Reply is the same for calls that the model sent together; "" for a call that stands alone.
	Reply      string
	Background bool     // it goes on after the call has ended
	Paths      []string // the files read or written; absolute, unless a transcript names no folder
	Command    string
	// Dir is the folder that a shell tool was told to run in, and "" for the event's. It is absolute, as Paths are.
	Dir   string
	Input string // the arguments as JSON
	// OnlyLooks is set on an OtherCall of one of the client's own tools that changes no file.
	OnlyLooks bool
	// Mentions are the arguments of an unknown tool that look like paths, made absolute. Only a payload's calls have them.
	Mentions []string
	// Removes are the folders that a tool other than the shell deletes.
	Removes []string

	Outcome Outcome
	// Output is the plain text that the model saw, and may be large.
	Output   string
	Chars    int // characters that the call put into the context
	Duration time.Duration
	Reasoned bool      // the person gave a reason with their answer
	Reason   string    // that of a refusal, in their words, where the client passes it on
	ByPerson bool      // a transcript says that a person, not a rule, gave the answer
	Time     time.Time // of its transcript row; zero in a payload
	PromptID int       // of the prompt that led to it; known only in a replay

	Plan    ApprovedPlan
	Answers []Answer

	Todos         []Todo
	ReplacesTodos bool // Todos is the whole list, not changes to it
}

// Todo is an item on the agent's own to-do list. In a change, empty fields stay as they were.
type Todo struct {
	ID     string     `json:"id,omitempty"`
	Text   string     `json:"text"`
	Status TodoStatus `json:"status"`
}

// TodoStatus is how far an item has come.
type TodoStatus string

// The states of an item.
const (
	TodoOpen    TodoStatus = "open"
	TodoStarted TodoStatus = "started"
	TodoClosed  TodoStatus = "closed"
)

// ApprovedPlan is a plan that the person has agreed to.
type ApprovedPlan struct {
	Path string `json:"path,omitempty"`
	Text string `json:"text,omitempty"`
}

// Answer is the person's reply to a question that the agent put through a tool.
type Answer struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// StartOf reads the source of a SessionStart, which most clients name alike.
func StartOf(source string) (Kind, Start) {
	switch source {
	case "compact":
		return Compacted, Startup
	case "resume":
		return SessionStart, Resumed
	case "clear":
		return SessionStart, AfterClear
	case "fork":
		return SessionStart, Forked
	default:
		return SessionStart, Startup
	}
}
