package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/text"
)

const (
	shellTool = "Bash"
	patchTool = "apply_patch"
	// scriptTool runs JavaScript, whose own calls have ids that start with its name.
	scriptTool = "exec"
	// outputLimit is about how much of one command's output the model is given.
	outputLimit = 48_000
)

// lookingTools are the client's own that change no file.
const lookingTools text.Words = "update_plan view_image web_search tool_search read_file list_dir grep_files clock sleep wait " +
	"list_mcp_resources list_mcp_resource_templates read_mcp_resource request_user_input_async send_message_to_user_async " +
	"wait_agent list_agents list_agent_models send_message send_input followup_task interrupt_agent close_agent resume_agent"

func payloadRequest(payload rawjson.Fields, dir string) agent.Call {
	return request(payload.Text("tool_use_id"), payload.Text("tool_name"), payload.Get("tool_input"), dir)
}

// request reads a call from a payload or a transcript, which name the shell
// and its arguments differently. The input of a free-form tool is a string.
func request(id, tool string, input gjson.Result, dir string) agent.Call {
	call := agent.Call{ID: id, Tool: tool, Input: input.Raw, Chars: rawjson.Characters(input), OnlyLooks: lookingTools.Has(tool)}
	if isFromScript(id) {
		call.Reply = agent.LatestReply
	}
	switch tool {
	case shellTool, "exec_command", "shell", "shell_command":
		call.Tool, call.Kind = shellTool, agent.Shell
		call.Command = cmp.Or(input.Get("cmd").Str, shellScript(input.Get("command")))
		if tool != shellTool { // a payload's own folder is the command's
			call.Dir = agent.OwnFolder(dir, input.Get("workdir").Str)
		}
		if strings.HasPrefix(call.Command, patchTool+" ") { // the client applies it itself, and runs no shell
			call.Tool, call.Kind, call.Paths, call.Command = patchTool, agent.Edit, agent.PatchPaths(call.Command, call.RunsIn(dir)), ""
		} else if call.Command != "" {
			call.Input = agent.CommandInput(call.Command) // without the justification that an approval adds
		}
	case patchTool:
		patch := input.Str
		if input.IsObject() {
			patch = rawjson.Split(input).First("command", "input").Str
		}
		call.Kind, call.Paths, call.Input = agent.Edit, agent.PatchPaths(patch, dir), agent.CommandInput(patch)
	case "request_user_input":
		call.Kind = agent.Question
	case "spawn_agent":
		call.Kind, call.Background = agent.Delegate, true
	case "update_plan":
		call.Todos, call.ReplacesTodos = agent.TodoList(input.Get("plan"), "step"), true
	}
	return call
}

func isFromScript(id string) bool { return strings.HasPrefix(id, scriptTool+"-") }

func payloadCall(payload rawjson.Fields, event agent.Event) agent.Call {
	call, response := payloadRequest(payload, event.Dir), payload.Get("tool_response")
	if call.Kind != agent.Shell {
		ended := result(call.ID, response.String()).Call
		if response.IsObject() && response.Get("isError").Bool() {
			ended.Outcome = agent.Failed
		}
		return call.EndedBy(ended)
	}
	call = call.Ended(agent.Succeeded, response.String())
	// The payload of a failed command is that of a successful one.
	isItem := func(part agent.Part) bool { return part.Role != agent.Request && part.Kind != agent.OtherCall }
	if item, found := agent.FindPart(Adapter{}, event.Transcript, call.ID, isItem); found {
		call.Kind, call.Paths, call.Outcome, call.Duration = item.Kind, item.Paths, item.Outcome, item.Duration
		if call.Outcome == agent.Failed {
			call.Output = item.Output
		}
	}
	return call
}

const patchFailure = "apply_patch verification failed"

// result reads the text that the model is given.
func result(id, output string) agent.Part {
	if at := strings.Index(output, "\nChunk ID:"); at >= 0 && strings.HasPrefix(output, "Command: ") {
		output = output[at+1:] // some versions repeat the command first
	}
	part := agent.Part{Role: agent.Result, Call: agent.Call{ID: id}.Ended(agent.Succeeded, output)}
	code := exitCode(output)
	switch {
	case strings.HasPrefix(output, "Script failed"):
		part.Outcome, part.Unhooked, part.Tool = agent.Failed, true, scriptTool
		_, cause, found := strings.Cut(output, "Script error:\n")
		if found {
			part.Output = cause
		}
		if strings.HasPrefix(part.Output, patchFailure) {
			part.Tool, part.Kind, part.Paths = patchTool, agent.Edit, failedPatchPath(part.Output)
		}
	case text.HasAnyPrefix(output, patchFailure, "failed to parse function", "unsupported call"):
		part.Outcome, part.Unhooked = agent.Failed, true
	case text.HasAnyPrefix(output, "exec command rejected", "patch rejected"):
		part.Outcome, part.ByPerson = agent.Refused, strings.Contains(output, "by user")
	case strings.HasPrefix(output, "aborted by user"):
		part.Outcome = agent.Stopped
	case text.HasAnyPrefix(output, "Chunk ID:", "Exit code:", "Wall time:"):
		// The header's chunk id and timing would make equal results differ.
		header, body, divided := strings.Cut(output, "\nOutput:\n")
		_, process, _ := strings.Cut(header, "Process running with session ID ")
		part.Process, _, _ = strings.Cut(process, "\n")
		if divided {
			part.Output = body
		}
	case strings.HasPrefix(output, `{"output":`): // the form of the first clients
		part.Output, code = gjson.Get(output, "output").Str, int(gjson.Get(output, "metadata.exit_code").Int())
	case strings.HasPrefix(output, `{"answers":`):
		for _, answer := range rawjson.Split(gjson.Get(output, "answers")) {
			part.Answers = append(part.Answers, agent.Answer{Question: answer.Key, Answer: agent.ContentText(gjson.Get(answer.Raw, "answers"))})
		}
	}
	if code != 0 && part.Outcome == agent.Succeeded {
		part.Call = part.Exited(code)
	}
	return part
}

// shellScript reads a command given as a string, or as a shell and its arguments.
func shellScript(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	last := len(words) - 1
	if last >= 2 {
		flag := words[last-1]
		if flag == "-lc" || flag == "-c" || flag == "-Command" {
			return words[last]
		}
	}
	return strings.Join(words, " ")
}

// exitCode reads the header that Codex puts before a tool's output.
func exitCode(output string) int {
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

func failedPatchPath(message string) []string {
	_, rest, _ := strings.Cut(message, "Failed to find expected lines in ")
	path, _, _ := strings.Cut(rest, ":\n")
	return agent.Absolute("", path)
}

// finishedItem reads a finished command or patch; any other item gives no ID.
func finishedItem(item rawjson.Fields) agent.Call {
	var call agent.Call
	switch item.Text("type") {
	case "CommandExecution":
		command := shellScript(item.Get("command"))
		call = agent.Call{Tool: shellTool, Kind: agent.Shell, Command: command, Input: agent.CommandInput(command), Output: item.Text("aggregated_output")}
		call.Dir = agent.URLPath(item.Text("cwd"))
		paths := readPaths(item)
		if len(paths) > 0 {
			call.Kind, call.Paths = agent.Read, paths
		}
		duration := item.Get("duration")
		call.Duration = time.Duration(rawjson.Count(duration.Get("secs")))*time.Second + time.Duration(duration.Get("nanos").Uint()%1e9)
		call.Chars = rawjson.Runes(command) + min(rawjson.Runes(call.Output), outputLimit)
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
	code := item.Get("exit_code").Int()
	switch {
	case item.Text("status") == "declined":
		call.Outcome, call.ByPerson = agent.Refused, true
	case code != 0:
		call = call.Exited(int(code))
	case item.Text("status") == "failed":
		call.Outcome = agent.Failed
	}
	return call
}

// readPaths returns the files of a command that Codex says does nothing but read.
func readPaths(item rawjson.Fields) []string {
	var paths []string
	for _, part := range item.Get("parsed_cmd").Array() {
		if part.Get("type").Str != "read" {
			return nil
		}
		paths = append(paths, agent.Absolute(agent.URLPath(item.Text("cwd")), part.Get("path").Str)...)
	}
	return slices.Compact(paths)
}
