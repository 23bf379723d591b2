package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
)

// callOf decodes a tool's call as the client reports it before it runs.
func callOf(t *testing.T, client, dir, tool, input string) agent.Call {
	t.Helper()
	event := map[string]string{"gemini": "BeforeTool", "cursor": "preToolUse"}[client]
	if event == "" {
		event = "PreToolUse"
	}
	rest := `"hook_event_name":"` + event + `","tool_name":"` + tool + `","tool_input":` + input
	if client == "opencode" {
		rest = `"coco":1,"event":"before_tool","call":{"tool":"` + tool + `","input":` + input + `}`
	}
	return decoded(t, client, `{"session_id":"s","cwd":`+rawjson.Quote(dir)+`,`+rest+`}`, "HOME=/h").Calls[0]
}

func slashed(paths ...string) string { return filepath.ToSlash(strings.Join(paths, " ")) }

func TestShellToolRunsInItsOwnFolder(t *testing.T) {
	for _, test := range []struct{ client, tool, argument, want string }{
		{"gemini", "run_shell_command", `"dir_path":"notes"`, "/p/notes"},
		{"qwen", "run_shell_command", `"directory":"/p/notes/../b"`, "/p/b"},
		{"opencode", "bash", `"workdir":"../q"`, "/q"},
		{"cursor", "Shell", `"working_directory":"notes"`, "/p/notes"},
		{"claude", "Bash", `"description":"notes"`, "/p"},
	} {
		call := callOf(t, test.client, "/p", test.tool, `{"command":"ls",`+test.argument+`}`)
		same(t, test.client, slashed(call.RunsIn("/p")), test.want)
	}
}

func TestOnlyAClientsOwnToolsAreTrustedToLook(t *testing.T) {
	for name, want := range map[string]bool{
		"claude Grep": false, "claude Read": false, "claude Agent": false, "claude TodoWrite": false, "gemini glob": false, "qwen grep_search": false,
		"codex view_image": false, "opencode webfetch": false, "cursor Grep": false,
		"claude Write": true, "claude mcp__editor__search_and_replace": true, "claude mcp__fs__read_file": true, "claude Novel": true,
		"gemini mcp_fs_glob": true, "codex write_stdin": true, "opencode editor_find": true, "cursor MCP:grep": true,
	} {
		client, tool, _ := strings.Cut(name, " ")
		same(t, name, callOf(t, client, "/p", tool, `{}`).MayWrite(), want)
	}
	for _, tool := range []string{"Bash", "Monitor"} {
		same(t, tool+" that looks", callOf(t, "claude", "/p", tool, `{"command":"tail -f log"}`).MayWrite(), false)
		same(t, tool+" that writes", callOf(t, "claude", "/p", tool, `{"command":"rm log"}`).MayWrite(), true)
	}
}

func TestMentionsOfAnUnknownTool(t *testing.T) {
	for input, want := range map[string]string{
		`{"path":"my notes","find":"hello","replace":"bye now."}`:       "/p/my notes",
		`{"edits":[{"at":"src/a.go"},{"at":"b.txt"},{"at":"./b.txt"}]}`: "/p/src/a.go /p/b.txt",
		`{"filePaths":["~/x","~","file:///a%20b"]}`:                     "/h/x /h /a b",
		`{"source":"https://example.com/a.txt","text":"a/b\nc.txt"}`:    "",
		`{"path":"` + strings.Repeat("a", 2000) + `","depth":3}`:        "",
		strings.Repeat(`{"a":`, 9) + `"/x"` + strings.Repeat("}", 9):    "",
	} {
		same(t, input, slashed(callOf(t, "claude", "/p", "mcp__s__t", input).Mentions...), want)
	}
	same(t, "a known tool", slashed(callOf(t, "claude", "/p", "Grep", `{"path":"a"}`).Mentions...), "")
}

func TestExitWorktreeRemovesOnlyALinkedWorktree(t *testing.T) {
	main := t.TempDir()
	linked := filepath.Join(main, "trees", "w1")
	for _, folder := range []string{filepath.Join(main, ".git"), filepath.Join(linked, "src")} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	write(t, filepath.Join(linked, ".git"), "gitdir: elsewhere\n")
	for _, test := range []struct{ dir, action, want string }{
		{filepath.Join(linked, "src"), "remove", linked}, {linked, "keep", ""}, {main, "remove", ""},
	} {
		call := callOf(t, "claude", test.dir, "ExitWorktree", `{"action":"`+test.action+`"}`)
		same(t, test.action+" in "+test.dir, slashed(call.Removes...), slashed(test.want))
		same(t, "that it destroys", call.Parsed().Destroys, test.want != "")
	}
	after := decoded(t, "claude", `{"session_id":"s","cwd":"/p","hook_event_name":"PostToolUse","tool_name":"ExitWorktree",`+
		`"tool_input":{"action":"remove"},"tool_response":{"worktreePath":"/p/trees/w1"}}`)
	same(t, "afterwards", slashed(after.Calls[0].Removes...), "/p/trees/w1")
}

func TestPowerShellToolIsReadAsPowerShell(t *testing.T) {
	call := callOf(t, "claude", "/p", "PowerShell", `{"command":"echo x > src\\.env"}`)
	same(t, "the files", slashed(call.Parsed().Writes...), "src/.env")
}

func TestGitBashSpellsADrive(t *testing.T) {
	for _, test := range []struct{ dir, path, want string }{
		{`C:\p`, "/c/Users/a.txt", "C:/Users/a.txt"}, {`C:\p`, "/cygdrive/d/a", "D:/a"}, {"/p", "/c/a", "/c/a"},
	} {
		same(t, test.path+" from "+test.dir, strings.TrimPrefix(slashed(agent.Absolute(test.dir, test.path)...), "/p"), test.want)
	}
}
