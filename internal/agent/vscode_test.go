package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

func vscodeRow(kind, data string) string { return `{"type":"` + kind + `","data":{` + data + `}}` }

// vscodeCall is the rows that come before a call's hook, and the one after it.
func vscodeCall(id, tool, input string, success bool) (before, after string) {
	request := fmt.Sprintf(`"messageId":"m%s","toolRequests":[{"toolCallId":%[1]q,"name":%q,"arguments":%s}]`, id, tool, rawjson.Quote(input))
	return vscodeRow("assistant.message", request) + "\n" + vscodeRow("tool.execution_start", fmt.Sprintf(`"toolCallId":%q,"toolName":%q`, id, tool)),
		vscodeRow("tool.execution_complete", fmt.Sprintf(`"toolCallId":%q,"success":%t`, id, success))
}

const vscodeStart = `{"type":"session.start","data":{"sessionId":"s","vscodeVersion":"1.116.0","context":{"cwd":"` + project + `"}}}` + "\n"

func TestVSCodeHooksAndTranscriptTellOneStory(t *testing.T) {
	session := follow(t, "vscode", vscodeStart)
	events := session.hook("SessionStart", `"source":"new"`)
	events = append(events, session.grow(vscodeRow("user.message", `"content":"Go on."`)).hook("UserPromptSubmit", `"prompt":"Go on."`)...)
	before, after := vscodeCall("1", "read_file", `{"filePath":"a.txt"}`, true)
	events = append(events, session.grow(before).hook("PostToolUse", `"tool_name":"read_file","tool_input":{"filePath":"a.txt"},"tool_use_id":"1__vscode-7"`)...)
	session.grow(after).grow(vscodeCall("2", "create_file", `{"filePath":"b.txt"}`, false)) // a failure fires no hook
	events = append(events, session.grow(vscodeRow("assistant.message", `"content":"It exists."`)).hook("Stop", `"stop_hook_active":false`)...)

	const want = "start\nprompt 1 \"Go on.\"\nreply 1: read succeeded ./a.txt\nreply 2: edit failed ./b.txt\nend It exists."
	replayed, streamed := replay(t, session.written)
	same(t, "whose it is", streamed.Adapter.Name(), "vscode")
	same(t, "the transcript", story(replayed), want)
	same(t, "the hooks", strings.Replace(story(events), "said It exists.\nend", "end It exists.", 1), want)
}

func TestVSCodeTellsASubAgentByItsOpenCall(t *testing.T) {
	session := follow(t, "vscode", vscodeStart)
	prompt := func() agent.Event {
		return decoded(t, "vscode", withTranscript(fixture("vscode/prompt.json"), session.path))
	}
	before, after := vscodeCall("1", "runSubagent", `{"prompt":"Look round."}`, true)
	session.grow(before, vscodeRow("user.message", `"content":"Look round."`))
	same(t, "while it works", prompt().SubAgent, true)
	session.grow(after)
	same(t, "once it has ended", prompt().SubAgent, false)
}
