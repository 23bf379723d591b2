package agent

import (
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// codexEntry splits a line whose type, or whose payload's type, is one of those given.
func codexEntry(line string, types ...string) (entry, payload fields, ok bool) {
	if !mentionsAny(typeArea(line, `{"timestamp":`), types...) || !IsWhole(line) {
		return nil, nil, false
	}
	entry = split(gjson.Parse(line))
	return entry, split(entry.get("payload")), true
}

func (codex) Row(line string) Row {
	entry, payload, ok := codexEntry(line, `token_count"`, `token_usage_record"`, `task_started"`, `turn_context"`, `compacted"`, `session_meta"`)
	if !ok {
		return Row{}
	}
	row := Row{Time: entry.time("timestamp")}
	// Cached tokens are inside input_tokens, and every total is a running sum.
	switch kind := entry.text("type"); {
	case kind == "session_meta":
		row.SessionID, row.ClientVersion = payload.text("id"), payload.text("cli_version")
	case kind == "turn_context":
		row.Model = payload.text("model")
	case kind == "compacted":
		row.Compaction = true
	case kind == "token_usage_record":
		row.Tokens, row.Model = count(payload.get("usage").Get("input_tokens")), payload.text("model")
	case kind == "event_msg" && payload.text("type") == "task_started":
		row.Window = count(payload.get("model_context_window"))
	case kind == "event_msg" && payload.text("type") == "token_count":
		info := split(payload.get("info"))
		row.Tokens, row.Window = count(info.get("last_token_usage").Get("input_tokens")), count(info.get("model_context_window"))
	default:
		return Row{}
	}
	return row
}

// Calls ends each call once. A direct call has a request row, an item and an
// output row; a call made from a script has only the item, and stands in for
// the script.
func (codex) Calls(line string) []Call {
	entry, payload, ok := codexEntry(line, `_call"`, `_call_output"`, `item_completed"`)
	if !ok {
		return nil
	}
	var call Call
	switch id, name := payload.text("call_id"), payload.text("name"); payload.text("type") {
	case "function_call":
		arguments := payload.get("arguments")
		if IsWhole(arguments.Str) {
			arguments = gjson.Parse(arguments.Str)
		}
		call = codexCall(id, name, arguments, "")
	case "custom_tool_call":
		if name != codexScriptTool {
			call = codexCall(id, name, payload.get("input"), "")
		}
	case "function_call_output", "custom_tool_call_output":
		call, _ = codexOutput(payload)
	case "item_completed":
		call = codexItem(split(payload.get("item")))
		if !strings.HasPrefix(call.ID, codexScriptTool+"-") && call.Outcome != Refused {
			call.Outcome, call.Output, call.Chars = Pending, "", len(call.Input)
		}
	}
	if call.ID == "" {
		return nil
	}
	call.Time = entry.time("timestamp")
	return []Call{call}
}

// unreported finds what Codex rejected, what the person declined, and commands
// that failed after the agent had stopped waiting for them.
func (codex) unreported(line string) []Call {
	if !mentionsAny(line, "failed", "declined", "unsupported") {
		return nil
	}
	entry, payload, ok := codexEntry(line, `_call_output"`, `item_completed"`)
	if !ok {
		return nil
	}
	var call Call
	switch payload.text("type") {
	case "item_completed":
		call = codexItem(split(payload.get("item")))
	case "function_call_output", "custom_tool_call_output":
		if output, rejected := codexOutput(payload); rejected {
			call = output
		}
	}
	if call.ID == "" || call.Outcome == Succeeded {
		return nil
	}
	call.Time = entry.time("timestamp")
	return []Call{call}
}

const (
	codexScriptTool   = "exec"
	codexPatchFailure = "apply_patch verification failed"
	// codexOutputLimit is about how much of one command's output the model is given.
	codexOutputLimit = 48_000
)

// codexOutput reads an output row, and reports whether its call was rejected without running.
func codexOutput(payload fields) (call Call, rejected bool) {
	output := contentText(payload.get("output"))
	call = Call{ID: payload.text("call_id"), Outcome: Succeeded, Output: output, Chars: runes(output)}
	switch {
	case hasAnyPrefix(output, "Script completed", "Script running", "aborted by user", "exec command rejected by user", "patch rejected by user"):
		return Call{}, false
	case strings.HasPrefix(output, "Script failed"):
		call.Tool = codexScriptTool
		if _, cause, found := strings.Cut(output, "Script error:\n"); found {
			call.Output = cause
		}
		if strings.HasPrefix(call.Output, codexPatchFailure) {
			call.Tool, call.Kind, call.Paths = codexPatchTool, Edit, failedPatchPath(call.Output)
		}
		call.Outcome = Failed
		return call, true
	case hasAnyPrefix(output, codexPatchFailure, "failed to parse function arguments", "unsupported call:"):
		call.Outcome = Failed
		return call, true
	case codexExitCode(output) != 0:
		call.Outcome = Failed
	}
	// The header's chunk id and timing would make equal results differ.
	if _, body, found := strings.Cut(output, "\nOutput:\n"); found && hasAnyPrefix(output, "Chunk ID:", "Exit code:") {
		call.Output = body
	}
	return call, false
}

func failedPatchPath(message string) []string {
	_, rest, _ := strings.Cut(message, "Failed to find expected lines in ")
	path, _, _ := strings.Cut(rest, ":\n")
	return absolute("", path)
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
func codexItem(item fields) Call {
	var call Call
	switch item.text("type") {
	case "CommandExecution":
		command := shellScript(item.get("command"))
		call = Call{Tool: codexShellTool, Kind: Shell, Command: command, Input: commandInput(command), Output: item.text("aggregated_output")}
		if paths := codexReadPaths(item); len(paths) > 0 {
			call.Kind, call.Paths = Read, paths
		}
		duration := item.get("duration")
		call.Duration = time.Duration(count(duration.Get("secs")))*time.Second + time.Duration(duration.Get("nanos").Uint()%1e9)
		call.Chars = runes(command) + min(runes(call.Output), codexOutputLimit)
	case "FileChange":
		changes := item.get("changes")
		call = Call{Tool: codexPatchTool, Kind: Edit, Input: changes.Raw, Output: item.text("stdout") + item.text("stderr"), Chars: characters(changes)}
		for _, change := range split(changes) {
			call.Paths = append(call.Paths, absolute("", change.key)...)
		}
	default:
		return Call{}
	}
	call.ID, call.Outcome = item.text("id"), Succeeded
	switch code := item.get("exit_code").Int(); {
	case item.text("status") == "declined":
		call.Outcome, call.ByPerson = Refused, true
	case code != 0:
		call = call.exited(int(code))
	case item.text("status") == "failed":
		call.Outcome = Failed
	}
	return call
}

// codexReadPaths returns the files of a command that Codex says does nothing but read.
func codexReadPaths(item fields) []string {
	var paths []string
	for _, part := range item.get("parsed_cmd").Array() {
		if part.Get("type").Str != "read" {
			return nil
		}
		paths = append(paths, absolute(fileURLPath(item.text("cwd")), part.Get("path").Str)...)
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
func codexFindItem(transcript, id string) (call Call, found bool) {
	if id == "" {
		return Call{}, false
	}
	searchBackward(transcript, func(line string) bool {
		if !strings.Contains(line, id) {
			return false
		}
		if _, payload, ok := codexEntry(line, `item_completed"`); ok {
			call = codexItem(split(payload.get("item")))
		}
		found = call.ID == id
		return found
	})
	return call, found
}
