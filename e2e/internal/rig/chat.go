package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// chatAPI is OpenAI's Chat Completions, with one client's tools.
type chatAPI struct{ tools func(Call) []toolUse }

func (chatAPI) generates(path string) bool { return strings.HasSuffix(path, "/chat/completions") }

func (chatAPI) classify(_ string, body []byte) (Kind, error) {
	var request struct {
		Messages []message         `json:"messages"`
		Tools    []json.RawMessage `json:"tools"`
	}
	if err := json.Unmarshal(body, &request); err != nil || len(request.Messages) == 0 {
		return Auxiliary, err
	}
	opening, latest := userText(request.Messages)
	system := strings.ToLower(stringValues(request.Messages[0].Content))
	switch {
	case strings.Contains(latest, "state_snapshot>") && !strings.Contains(latest, summary): // Qwen Code leaves its tools in
		return Compaction, nil
	case len(request.Tools) > 0:
		return agentKind(opening), nil
	case strings.Contains(system[:min(len(system), 400)], "summar"):
		return Compaction, nil
	}
	return Auxiliary, nil
}

func (api chatAPI) respond(w http.ResponseWriter, e exchange) {
	text, finish := e.step.Text, "stop"
	if e.request.Kind == Compaction {
		text = "<state_snapshot>" + text + "</state_snapshot>"
	}
	var calls []string
	for i, tool := range api.tools(e.step.Call) {
		finish = "tool_calls"
		calls = append(calls, fmt.Sprintf(`{"index":%d,"id":"call_%s_%d","type":"function","function":{"name":%q,"arguments":%s}}`,
			i, e.id, i, tool.name, toJSON(tool.input)))
	}
	reply := fmt.Sprintf(`{"role":"assistant","content":%s,"tool_calls":[%s]}`, toJSON(text), strings.Join(calls, ","))
	usage := fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d}}`,
		e.step.Tokens, outputTokens, e.step.Tokens+outputTokens, e.step.Tokens/2)
	head := `{"id":"chatcmpl-` + e.id + `","created":1,"model":"` + chatModel + `",`
	var request struct{ Stream bool }
	if _ = json.Unmarshal(e.request.Body, &request); !request.Stream { // classify has parsed it
		sendJSON(w, head+`"choices":[{"index":0,"message":`+reply+`,"finish_reason":"`+finish+`"}],"usage":`+usage+`}`)
		return
	}
	sendEvent(w, "", head+`"choices":[{"index":0,"delta":`+reply+`,"finish_reason":null}]}`)
	sendEvent(w, "", head+`"choices":[{"index":0,"delta":{},"finish_reason":"`+finish+`"}]}`)
	sendEvent(w, "", head+`"choices":[],"usage":`+usage+`}`)
	sendEvent(w, "", "[DONE]")
}
