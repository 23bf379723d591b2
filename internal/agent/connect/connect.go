// Package connect is the adapter for coco's own event format. The plugins for
// OpenCode and pi send it, and any other agent can, under a name of its own.
package connect

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// Every event holds the format's version. Keys and events are added without a new one.
const (
	versionKey = "coco"
	version    = "1"
)

// Adapter implements agent.Adapter for an agent that coco knows only by name.
type Adapter struct {
	agent.Defaults
	name string
}

// For returns the adapter that files sessions under a name.
func For(name string) (Adapter, error) {
	const longest = 32
	if name == "" || len(name) > longest || name[0] == '-' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return Adapter{}, fmt.Errorf("%q cannot name an agent; use up to %d lower-case letters, digits and dashes", name, longest)
	}
	return Adapter{name: name}, nil
}

// Speaks reports whether a payload is in this format. One of another version is an error.
func Speaks(payload rawjson.Fields) (bool, error) {
	given := payload.Raw(versionKey)
	if given != "" && given != version {
		return false, fmt.Errorf("dropped an event in version %.20s of coco's format; this coco reads version %s, so update it or the plugin", given, version)
	}
	return given != "", nil
}

func (a Adapter) Name() string  { return a.name }
func (a Adapter) Title() string { return a.name }

// Setup is empty: whoever connects the agent installs its plugin.
func (Adapter) Setup() agent.Setup { return agent.Setup{} }

func (Adapter) Caller(agent.Env) (string, bool) { return "", false }

// Window is what the events have said.
func (Adapter) Window(seen agent.Usage, _ string, _ agent.Env) agent.Window {
	return agent.NominalWindow(seen).CompactingAt(seen.CompactAt)
}

// Encode writes one key for each audience that has something to hear.
func (Adapter) Encode(_ agent.Event, reply agent.Reply) []byte {
	var members []string
	for _, part := range [...][2]string{{"user", reply.User}, {"model", reply.Model}, {"summariser", reply.Summariser}} {
		if part[1] != "" {
			members = append(members, `"`+part[0]+`":`+rawjson.Quote(part[1]))
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}\n")
}

// Decode translates an event.
func (Adapter) Decode(payload rawjson.Fields, _ agent.Env) agent.Event {
	if payload.Raw(versionKey) == "" {
		return agent.Event{}
	}
	event := agent.Event{
		Name:       payload.Text("event"),
		SessionID:  payload.Text("session_id"),
		SubAgent:   payload.Is("sub_agent"),
		Process:    payload.Get("process").String(),
		Dir:        payload.Text("cwd"),
		ProjectDir: payload.Text("project_dir"),
		Stamp:      payload.Raw("id"),
		Usage:      usage(payload.In("context")),
	}
	readKind(&event, payload)
	if reach := payload.Get("reach"); reach.IsArray() {
		event.Reach = narrowed(event.Reach, reach.Array())
	}
	return event
}

func readKind(event *agent.Event, payload rawjson.Fields) {
	both := agent.ReachBoth()
	switch event.Name {
	case "start":
		event.Kind, event.Start = agent.StartOf(payload.Text("source"))
		event.Reach = both
	case "prompt":
		event.Kind, event.Reach, event.Prompt, event.Machine = agent.Prompt, both, payload.Text("text"), payload.Is("machine")
	case "said":
		event.Kind, event.Answer = agent.Said, strings.TrimSpace(payload.Text("text"))
	case "before_tool":
		event.Kind, event.Calls = agent.BeforeTool, []agent.Call{request(payload.In("call"), event.Dir)}
	case "permission":
		event.Kind, event.Calls = agent.PermissionAsked, []agent.Call{request(payload.In("call"), event.Dir)}
	case "after_tool":
		event.Kind, event.Reach, event.Calls = agent.AfterTool, both, []agent.Call{endedCall(payload.In("call"), event.Dir)}
	case "interrupt":
		event.Kind = agent.Interrupt
	case "turn_end":
		event.Kind, event.Reach, event.Answer = agent.TurnEnd, agent.Reach{User: true}, strings.TrimSpace(payload.Text("text"))
		if failure := payload.Text("error"); failure != "" {
			event.Cutoff, event.Answer = agent.CutoffOf(failure), failure
		}
	case "before_compact":
		event.Kind, event.Reach, event.Automatic = agent.BeforeCompact, agent.Reach{Summariser: true}, payload.Is("automatic")
		event.Usage.Tokens = 0
	case "compacted":
		// A plugin's latest count is still that of the context which has gone.
		event.Kind, event.Reach, event.Automatic = agent.Compacted, both, payload.Is("automatic")
		event.TokensBefore, event.Usage.Tokens = event.Usage.Tokens, 0
	case "end":
		event.Kind, event.Cleared = agent.SessionEnd, payload.Is("cleared")
	}
}

func usage(context rawjson.Fields) agent.Usage {
	return agent.Usage{
		Tokens:    rawjson.Count(context.Get("tokens")),
		Window:    rawjson.Count(context.Get("window")),
		CompactAt: rawjson.Count(context.Get("compact_at")),
		Model:     context.Text("model"),
	}
}

// narrowed keeps the audiences that the plugin says it can reach.
func narrowed(usual agent.Reach, audiences []gjson.Result) (reach agent.Reach) {
	for _, audience := range audiences {
		switch audience.Str {
		case "user":
			reach.User = usual.User
		case "model":
			reach.Model = usual.Model
		case "summariser":
			reach.Summariser = usual.Summariser
		}
	}
	return reach
}
