package agent

import (
	"encoding/json"
	"sort"

	"coco/internal/text"
)

// MaxContext is a little under the 10,000 that clients pass to the model whole, each in its own unit.
const MaxContext = 9900

// Output returns what a hook prints: the parts of a reply that the event can carry, cut to fit.
func Output(adapter Adapter, event Event, reply Reply) []byte {
	carried := func(reaches bool, words string) string {
		if !reaches {
			return ""
		}
		return text.Clean(words)
	}
	reply = Reply{
		User:       carried(event.Reach.User, reply.User),
		Model:      clipToFit(adapter, carried(event.Reach.Model, reply.Model)),
		Summariser: carried(event.Reach.Summariser, reply.Summariser),
	}
	if reply == (Reply{}) {
		return nil
	}
	return adapter.Encode(event, reply)
}

func clipToFit(adapter Adapter, context string) string {
	if adapter.Fits(context) {
		return context
	}
	fitting := sort.Search(MaxContext, func(n int) bool { return !adapter.Fits(text.Clip(context, n+1)) })
	return text.Clip(context, fitting)
}

// encodeHookOutput writes the shape that Claude Code defined and others adopted.
func encodeHookOutput(event Event, reply Reply) []byte {
	type specific struct {
		HookEventName     string `json:"hookEventName"`
		AdditionalContext string `json:"additionalContext"`
	}
	var output struct {
		SystemMessage string    `json:"systemMessage,omitempty"`
		Specific      *specific `json:"hookSpecificOutput,omitempty"`
	}
	if reply.Summariser != "" {
		return []byte(reply.Summariser + "\n") // JSON would be quoted to it as it stands
	}
	output.SystemMessage = reply.User
	if reply.Model != "" {
		output.Specific = &specific{event.Name, reply.Model}
	}
	encoded, _ := json.Marshal(output) // strings always encode
	return append(encoded, '\n')
}
