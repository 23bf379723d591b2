package connect

import (
	_ "embed" // for the sender
	"fmt"
	"strings"

	"coco/internal/agent"
)

//go:embed send.js
var sender string

// Plugin puts before a client's own code the part that all plugins share, which calls coco.
func Plugin(name, binary, code string) string {
	return fmt.Sprintf("const AGENT = %s\nconst BINARY = %s\n\n%s\n%s", agent.JSONQuoted(name), agent.JSONQuoted(binary), sender, code)
}

// StartPayload is the start of a session in a folder.
func StartPayload(dir string) string {
	return fmt.Sprintf(`{%q:%s,"event":"start","session_id":"doctor","cwd":%s}`, versionKey, version, agent.JSONQuoted(dir))
}

// WithoutReply takes off what a plugin has added to a tool's result.
func WithoutReply(output string) string {
	if at := strings.LastIndex(output, "\n<coco>\n"); at >= 0 && strings.HasSuffix(output, "\n</coco>") {
		return output[:at]
	}
	return output
}
