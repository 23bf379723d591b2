package main

import (
	"fmt"
	"os"
	"strings"
)

// playedSession produces what Claude Code would: transcript rows and payloads.
type playedSession struct {
	lab            *lab
	repository, id string
	calls, tokens  int
}

func (l *lab) session(repository, id string) *playedSession {
	s := &playedSession{lab: l, repository: repository, id: id, tokens: 20_000}
	s.send(s.event("SessionStart", `"source":"startup"`))
	s.send(s.event("UserPromptSubmit", `"prompt":"Fix the rounding bug in the invoice total and keep the public API unchanged."`))
	return s
}

func (s *playedSession) transcript() string { return s.lab.path(s.id + ".jsonl") }

func (s *playedSession) appendRows(rows string) {
	file := must(os.OpenFile(s.transcript(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644))
	must(file.WriteString(rows))
	check(file.Close())
}

// exchange is the rows of one tool call, with a result of so many bytes.
func (s *playedSession) exchange(resultBytes int) string {
	s.calls++
	s.tokens++
	common := fmt.Sprintf(`"timestamp":"2026-03-10T12:00:00.000Z","cwd":%q,"sessionId":%q,"version":"2.1.358"`, s.lab.path(s.repository), s.id)
	return fmt.Sprintf(`{"type":"api-request","body":"%s"}`+"\n", filler(1500)) +
		fmt.Sprintf(`{"isSidechain":false,"message":{"id":"msg_%d","role":"assistant","model":"claude-opus-5-6","content":[{"type":"tool_use","id":"toolu_%[1]d",`+
			`"name":"Bash","input":{"command":"go test ./src/p%03d/"}}],"usage":{"input_tokens":5,"cache_creation_input_tokens":995,"cache_read_input_tokens":%d,`+
			`"output_tokens":50}},"type":"assistant",%s}`+"\n", s.calls, s.calls%50, s.tokens-1000, common) +
		fmt.Sprintf(`{"isSidechain":false,"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%d","type":"tool_result","content":"%s"}]},%s}`+"\n",
			s.calls, filler(resultBytes), common)
}

// filler is source code as it stands inside a JSON string.
func filler(size int) string {
	const line = `\tif err := store.Put(\"invoice\", total); err != nil { return err } // keep the cents\n`
	return strings.Repeat(line, size/len(line)+1)
}

func (s *playedSession) event(name, fields string) process {
	payload := fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":%q,"permission_mode":"default","model":"claude-opus-5-6",`+
		`"context_window":{"context_window_size":1000000},"hook_event_name":%q,%s}`, s.id, s.transcript(), s.lab.path(s.repository), name, fields)
	return process{dir: s.lab.path(s.repository), stdin: payload, args: []string{s.lab.coco, "hook", "claude"}}
}

func (s *playedSession) send(p process) { s.lab.time(p) }

// afterTool adds a call to the transcript and returns its hook.
func (s *playedSession) afterTool(tool, input, response string, resultBytes int) process {
	s.appendRows(s.exchange(resultBytes))
	return s.event("PostToolUse", fmt.Sprintf(`"tool_name":%q,"tool_input":%s,"tool_response":%s,"tool_use_id":"toolu_%d","duration_ms":12`, tool, input, response, s.calls))
}

// shell is the end of a command that only looks.
func (s *playedSession) shell(resultBytes int) process { return s.command("ls", resultBytes) }

func (s *playedSession) command(program string, resultBytes int) process {
	input := fmt.Sprintf(`{"command":"%s ./src/p%03d/"}`, program, s.calls%50)
	return s.afterTool("Bash", input, fmt.Sprintf(`{"stdout":"ok %d %s","stderr":""}`, s.calls, filler(600)), resultBytes)
}

func (s *playedSession) read(number int) process {
	return s.afterTool("Read", fmt.Sprintf(`{"file_path":%q}`, s.lab.path(s.repository+"/"+sourceFile(number))), fmt.Sprintf(`{"file":{"content":%q}}`, sourceText(number)), 1200)
}

// edit changes a file as the agent would. The payload repeats the whole original.
func (s *playedSession) edit(number, originalBytes int) process {
	name := s.repository + "/" + sourceFile(number)
	s.lab.write(name, sourceText(number)+fmt.Sprintf("var edit = %d\n", s.calls))
	return s.afterTool("Edit", fmt.Sprintf(`{"file_path":%q,"old_string":"a","new_string":"b%d"}`, s.lab.path(name), s.calls), fmt.Sprintf(`{"originalFile":"%s"}`, filler(originalBytes)), 200)
}

// growTo pads the transcript with ordinary calls.
func (s *playedSession) growTo(megabytes int) {
	for written := 0; written < megabytes*1e6; {
		var rows strings.Builder
		for range 100 {
			rows.WriteString(s.exchange(4000))
		}
		s.appendRows(rows.String())
		written += rows.Len()
	}
}
