package codex

import (
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// codexEntry splits a line whose type, or whose payload's type, is one of those given.
func codexEntry(line string, types ...string) (entry, payload rawjson.Fields, ok bool) {
	if !agent.MentionsAny(agent.TypeArea(line, `{"timestamp":`), types...) || !rawjson.IsWhole(line) {
		return nil, nil, false
	}
	entry = rawjson.Split(gjson.Parse(line))
	return entry, rawjson.Split(entry.Get("payload")), true
}

func (Adapter) Row(line string) agent.Row {
	entry, payload, ok := codexEntry(line, `token_count"`, `token_usage_record"`, `task_started"`, `turn_context"`, `compacted"`, `session_meta"`)
	if !ok {
		return agent.Row{}
	}
	row := agent.Row{Time: entry.Time("timestamp")}
	// Cached tokens are inside input_tokens, and every total is a running sum.
	switch kind := entry.Text("type"); {
	case kind == "session_meta":
		row.SessionID, row.ClientVersion = payload.Text("id"), payload.Text("cli_version")
	case kind == "turn_context":
		row.Model = payload.Text("model")
	case kind == "compacted":
		row.Compaction = true
	case kind == "token_usage_record":
		row.Tokens, row.Model = rawjson.Count(payload.Get("usage").Get("input_tokens")), payload.Text("model")
	case kind == "event_msg" && payload.Text("type") == "task_started":
		row.Window = rawjson.Count(payload.Get("model_context_window"))
	case kind == "event_msg" && payload.Text("type") == "token_count":
		info := rawjson.Split(payload.Get("info"))
		row.Tokens, row.Window = rawjson.Count(info.Get("last_token_usage").Get("input_tokens")), rawjson.Count(info.Get("model_context_window"))
	default:
		return agent.Row{}
	}
	return row
}

// Calls ends each call once. A direct call has a request row, an item and an
// output row; a call made from a script has only the item, and stands in for
// the script.
func (Adapter) Calls(line string) []agent.Call {
	entry, payload, ok := codexEntry(line, `_call"`, `_call_output"`, `item_completed"`)
	if !ok {
		return nil
	}
	var call agent.Call
	switch id, name := payload.Text("call_id"), payload.Text("name"); payload.Text("type") {
	case "function_call":
		arguments := payload.Get("arguments")
		if rawjson.IsWhole(arguments.Str) {
			arguments = gjson.Parse(arguments.Str)
		}
		call = codexCall(id, name, arguments, "")
	case "custom_tool_call":
		if name != codexScriptTool {
			call = codexCall(id, name, payload.Get("input"), "")
		}
	case "function_call_output", "custom_tool_call_output":
		call, _ = codexOutput(payload)
	case "item_completed":
		call = codexItem(rawjson.Split(payload.Get("item")))
		if !strings.HasPrefix(call.ID, codexScriptTool+"-") && call.Outcome != agent.Refused {
			call.Outcome, call.Output, call.Chars = agent.Pending, "", len(call.Input)
		}
	}
	if call.ID == "" {
		return nil
	}
	call.Time = entry.Time("timestamp")
	return []agent.Call{call}
}

// Unreported finds what Codex rejected, what the person declined, and commands
// that failed after the agent had stopped waiting for them.
func (Adapter) Unreported(line string) []agent.Call {
	if !agent.MentionsAny(line, "failed", "declined", "unsupported") {
		return nil
	}
	entry, payload, ok := codexEntry(line, `_call_output"`, `item_completed"`)
	if !ok {
		return nil
	}
	var call agent.Call
	switch payload.Text("type") {
	case "item_completed":
		call = codexItem(rawjson.Split(payload.Get("item")))
	case "function_call_output", "custom_tool_call_output":
		if output, rejected := codexOutput(payload); rejected {
			call = output
		}
	}
	if call.ID == "" || call.Outcome == agent.Succeeded {
		return nil
	}
	call.Time = entry.Time("timestamp")
	return []agent.Call{call}
}

const (
	codexScriptTool   = "exec"
	codexPatchFailure = "apply_patch verification failed"
	// codexOutputLimit is about how much of one command's output the model is given.
	codexOutputLimit = 48_000
)

// codexOutput reads an output row, and reports whether its call was rejected without running.
func codexOutput(payload rawjson.Fields) (call agent.Call, rejected bool) {
	output := agent.ContentText(payload.Get("output"))
	call = agent.Call{ID: payload.Text("call_id"), Outcome: agent.Succeeded, Output: output, Chars: rawjson.Runes(output)}
	switch {
	case agent.HasAnyPrefix(output, "Script completed", "Script running", "aborted by user", "exec command rejected by user", "patch rejected by user"):
		return agent.Call{}, false
	case strings.HasPrefix(output, "Script failed"):
		call.Tool = codexScriptTool
		if _, cause, found := strings.Cut(output, "Script error:\n"); found {
			call.Output = cause
		}
		if strings.HasPrefix(call.Output, codexPatchFailure) {
			call.Tool, call.Kind, call.Paths = patchTool, agent.Edit, failedPatchPath(call.Output)
		}
		call.Outcome = agent.Failed
		return call, true
	case agent.HasAnyPrefix(output, codexPatchFailure, "failed to parse function arguments", "unsupported call:"):
		call.Outcome = agent.Failed
		return call, true
	case codexExitCode(output) != 0:
		call.Outcome = agent.Failed
	}
	// The header's chunk id and timing would make equal results differ.
	if _, body, found := strings.Cut(output, "\nOutput:\n"); found && agent.HasAnyPrefix(output, "Chunk ID:", "Exit code:") {
		call.Output = body
	}
	return call, false
}

func failedPatchPath(message string) []string {
	_, rest, _ := strings.Cut(message, "Failed to find expected lines in ")
	path, _, _ := strings.Cut(rest, ":\n")
	return agent.Absolute("", path)
}

// codexExitCode reads the header that Codex puts before a tool's output.
func codexExitCode(output string) int {
	header, _, found := strings.Cut(output[:min(len(output), 300)], "\nOutput:")
	if !found {
		return 0
	}
	for line := range strings.SplitSeq(header, "\n") {
		for _, label := range [...]string{"Process exited with code ", "Exit code: "} {
			if figure, found := strings.CutPrefix(line, label); found {
				code, _ := strconv.Atoi(figure)
				return code
			}
		}
	}
	return 0
}

// codexItem reads a finished command or patch; any other item gives no ID.
func codexItem(item rawjson.Fields) agent.Call {
	var call agent.Call
	switch item.Text("type") {
	case "CommandExecution":
		command := shellScript(item.Get("command"))
		call = agent.Call{Tool: codexShellTool, Kind: agent.Shell, Command: command, Input: agent.CommandInput(command), Output: item.Text("aggregated_output")}
		if paths := codexReadPaths(item); len(paths) > 0 {
			call.Kind, call.Paths = agent.Read, paths
		}
		duration := item.Get("duration")
		call.Duration = time.Duration(rawjson.Count(duration.Get("secs")))*time.Second + time.Duration(duration.Get("nanos").Uint()%1e9)
		call.Chars = rawjson.Runes(command) + min(rawjson.Runes(call.Output), codexOutputLimit)
	case "FileChange":
		changes := item.Get("changes")
		call = agent.Call{Tool: patchTool, Kind: agent.Edit, Input: changes.Raw, Output: item.Text("stdout") + item.Text("stderr"), Chars: rawjson.Characters(changes)}
		for _, change := range rawjson.Split(changes) {
			call.Paths = append(call.Paths, agent.Absolute("", change.Key)...)
		}
	default:
		return agent.Call{}
	}
	call.ID, call.Outcome = item.Text("id"), agent.Succeeded
	switch code := item.Get("exit_code").Int(); {
	case item.Text("status") == "declined":
		call.Outcome, call.ByPerson = agent.Refused, true
	case code != 0:
		call = call.Exited(int(code))
	case item.Text("status") == "failed":
		call.Outcome = agent.Failed
	}
	return call
}

// codexReadPaths returns the files of a command that Codex says does nothing but read.
func codexReadPaths(item rawjson.Fields) []string {
	var paths []string
	for _, part := range item.Get("parsed_cmd").Array() {
		if part.Get("type").Str != "read" {
			return nil
		}
		paths = append(paths, agent.Absolute(fileURLPath(item.Text("cwd")), part.Get("path").Str)...)
	}
	return slices.Compact(paths)
}

func fileURLPath(location string) string {
	parsed, err := url.Parse(location)
	if err != nil || parsed.Scheme != "file" {
		return location
	}
	if drive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.FromSlash(drive)
	}
	return parsed.Path
}

// codexFindItem looks up a command that has just ended.
func codexFindItem(transcript, id string) (call agent.Call, found bool) {
	if id == "" {
		return agent.Call{}, false
	}
	agent.SearchBackward(transcript, func(line string) bool {
		if !strings.Contains(line, id) {
			return false
		}
		if _, payload, ok := codexEntry(line, `item_completed"`); ok {
			call = codexItem(rawjson.Split(payload.Get("item")))
		}
		found = call.ID == id
		return found
	})
	return call, found
}

// Typed returns the prompt in a line.
func (Adapter) Typed(line string) string {
	if !agent.MentionsAny(line, `"user_message"`, `"UserMessage"`) {
		return ""
	}
	switch payload := gjson.Get(line, "payload"); {
	case payload.Get("type").Str == "user_message":
		return payload.Get("message").Str
	case payload.Get("item.type").Str == "UserMessage":
		return agent.TextOf(payload.Get("item.content"))
	default:
		return ""
	}
}

// Transcripts finds the latest main session by its first line, as all projects share one folder.
func (Adapter) Transcripts(dir string, env agent.Env) []string {
	return agent.LatestThatOpens(agent.FilesIn(configDir(env), "sessions/*/*/*/rollout-*.jsonl"), func(line string) bool {
		return gjson.Get(line, "payload.cwd").Str == dir && !gjson.Get(line, "payload.source.subagent").Exists()
	})
}

// Forgets is true: some calls end without a hook.
func (Adapter) Forgets() bool { return true }
