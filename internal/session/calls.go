package session

import (
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/shell"
	"coco/internal/text"
)

// Call is one of the main agent's calls that succeeded or failed.
type Call struct {
	Key    uint32 `json:"key"`              // equal for the same call
	Target uint32 `json:"target,omitempty"` // a success with this target puts the call's failure right
	// Result is equal for failures with one cause, and for equal outputs; 0 where a repeat means nothing.
	Result uint32 `json:"result,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	Erred  bool   `json:"erred,omitempty"` // a command met an error
	Label  string `json:"label"`
	Line   string `json:"line,omitempty"`  // a failure's telling line
	Check  string `json:"check,omitempty"` // the test or build that it ran

	// Unapplied is set for an edit or a patch that failed.
	Unapplied bool `json:"unapplied,omitempty"`

	Planning bool  `json:"planning,omitempty"` // it only kept the agent's to-do list
	Ended    int64 `json:"ended,omitempty"`    // in Unix milliseconds

	Reply    int `json:"reply"`              // numbers the model's replies; equal for calls sent together
	Turn     int `json:"turn,omitempty"`     // Record.Turns then
	Revision int `json:"revision,omitempty"` // Record.Revision after it
}

// Repeats reports whether two calls were the same and gave the same result, in one turn and with no change to the files between.
func (c Call) Repeats(other Call) bool {
	return c.Result != 0 && c.Key == other.Key && c.Result == other.Result && c.Revision == other.Revision && c.Turn == other.Turn
}

// Delegations counts the sub-agents that a session has started.
type Delegations struct {
	Started    int `json:"started,omitempty"`
	SideBySide int `json:"side_by_side,omitempty"` // of those, the ones started straight after another
}

type calls struct {
	Recent      []Call      `json:"recent,omitempty"`
	Reply       string      `json:"reply,omitempty"` // the client's name for the latest one's
	Delegated   bool        `json:"delegated,omitempty"`
	Delegations Delegations `json:"delegations,omitzero"`
}

const (
	callsSection Section[calls] = "calls"

	// KeptCalls is how many calls RecentCalls holds.
	KeptCalls     = 20
	maxLabelChars = 160
)

// RecentCalls returns the main agent's latest calls, oldest first.
func (r *Record) RecentCalls() []Call { return callsSection.Of(r).Recent }

// Delegations counts the session's sub-agents.
func (r *Record) Delegations() Delegations { return callsSection.Of(r).Delegations }

func (r *Record) recordCall(call Judged, world World) {
	list := callsSection.Of(r)
	entry := Call{
		Key: call.key, Target: call.key, Failed: call.Result.Failed, Erred: call.Result.Erred, Label: call.Tool,
		Line: keep(call.Result.Line, maxLabelChars), Check: keep(call.Shell.Check, maxLabelChars), Turn: r.Turns, Revision: r.Revision,
		Planning: isPlanning(call.Call), Ended: world.Now().UnixMilli(), Unapplied: call.Result.Failed && isPatch(call),
	}
	switch {
	case call.Command != "":
		entry.Label = commandLabel(call)
	case len(call.Paths) > 0:
		name, inside := world.Name(call.Paths[0])
		if !inside {
			name = call.Paths[0]
		}
		entry.Label += " " + name
		// To read a file again is the cure for an edit that missed.
		if call.Kind == agent.Edit || call.Kind == agent.Read && !entry.Failed {
			entry.Target = digest("edit", name)
		}
	case !isPlanning(call.Call):
		entry.Label = strings.TrimSpace(entry.Label + " " + subjectOf(call.Input))
	}
	entry.Result = resultOf(call, entry.Target)
	entry.Label = keep(entry.Label, maxLabelChars)
	if last := len(list.Recent) - 1; last >= 0 {
		entry.Reply = list.Recent[last].Reply
	}
	if call.Reply == "" || call.Reply != list.Reply {
		entry.Reply++
	}
	delegates := call.Kind == agent.Delegate && !entry.Failed
	if delegates {
		list.Delegations.Started++
	}
	if delegates && list.Delegated {
		list.Delegations.SideBySide++
	}
	list.Recent, list.Reply, list.Delegated = Latest(append(list.Recent, entry), KeptCalls), strings.Clone(call.Reply), delegates
}

func isPatch(call Judged) bool {
	return call.Kind == agent.Edit || text.HasAnyPrefix(call.Shell.Text, "apply_patch", "git apply", "patch ")
}

// commandLabel leads a script that is too long to show with the agent's description of it.
func commandLabel(call Judged) string {
	if len(call.Shell.Text) <= maxLabelChars {
		return call.Shell.Text
	}
	description := gjson.Get(call.Input, "description").Str
	if description == "" {
		return call.Shell.Text
	}
	return "(" + text.Line(text.ClipWords(description, maxLabelChars/2)) + ") " + call.Shell.Text
}

// subjectOf picks the argument that says most about a call with no command or path.
func subjectOf(input string) string {
	for _, key := range [...]string{"pattern", "query", "url", "description", "skill"} {
		if subject := gjson.Get(input, key).Str; subject != "" {
			return text.Line(text.ClipWords(subject, maxLabelChars))
		}
	}
	return ""
}

func resultOf(call Judged, target uint32) uint32 {
	switch {
	case call.Result.Failed && call.Result.Line == "":
		return call.key // it failed without a word, so only the same call is the same failure
	case call.Result.Failed && (call.Kind != agent.Shell || call.Effect == shell.Looks):
		return call.Result.Cause ^ target // to look elsewhere, or edit another file, is not to try the same again
	case call.Result.Failed:
		return call.Result.Cause
	case call.Outcome == agent.Failed, call.polls(), isPlanning(call.Call): // a search with no match, a poll, a pause
		return 0
	case call.Kind == agent.Read, call.Kind == agent.Shell, call.Kind == agent.OtherCall:
		return digest(call.Output)
	default:
		return 0
	}
}
