package agent

import (
	"encoding/json"

	"coco/internal/text"
)

// maxContext is the most that clients pass to the model whole.
const maxContext = 9900

// Within drops the parts of a reply that the event cannot carry.
func (r Reply) Within(reach Reach) Reply {
	if !reach.User {
		r.User = ""
	}
	if !reach.Model {
		r.Model = ""
	}
	return Reply{User: text.Clean(r.User), Model: text.Clip(text.Clean(r.Model), maxContext)}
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
	if reply = reply.Within(event.Reach); reply == (Reply{}) {
		return nil
	}
	output.SystemMessage = reply.User
	if reply.Model != "" {
		output.Specific = &specific{event.Name, reply.Model}
	}
	encoded, _ := json.Marshal(output) // strings always encode
	return append(encoded, '\n')
}
