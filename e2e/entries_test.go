//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"coco/e2e/internal/rig"
)

// payloads are what coco was sent, one for each process.
type payloads []gjson.Result

func (ps payloads) count(event string) (count int) {
	for _, payload := range ps {
		if payload.Get("hook_event_name").Str == event {
			count++
		}
	}
	return count
}

// recordEvents puts a script in coco's place that keeps each hook's payload and passes it on.
func recordEvents(p *rig.Project) func() payloads {
	p.Write(p.Bin+"/spy", `#!/bin/sh
[ "$1" = hook ] || exec "${0%/*}/real" "$@"
tee "$(mktemp "${0%/*}/payload.XXXXXX")" | "${0%/*}/real" "$@"
`)
	p.Sh(fmt.Sprintf("cd %q; chmod +x spy; mv coco real; mv spy coco", p.Bin))
	return func() (all payloads) {
		for path := range strings.Lines(p.Sh(fmt.Sprintf("ls %q/payload.*", p.Bin))) {
			all = append(all, gjson.Parse(p.Read(strings.TrimSpace(path))))
		}
		return all
	}
}

func TestClaudeWaitsForOneProcessAroundARead(t *testing.T) {
	p := projectFor(t, rig.Claude)
	events := recordEvents(p)
	read := rig.Step{Call: rig.ReadFile(p.Path("README.md")), Tokens: 250_000}
	last := read
	last.Before = func() { awaitReading(p) }
	got := p.Run(rig.Claude, rig.Session{Steps: []rig.Step{read, read, last, {Text: "All finished."}}})

	aboutReads := slices.DeleteFunc(events(), func(payload gjson.Result) bool { return !strings.Contains(payload.Raw, `"tool_name"`) })
	if len(aboutReads) != 3 {
		t.Errorf("three reads started %d processes: %v", len(aboutReads), aboutReads)
	}
	wantTold(t, got.Requests.Of(rig.Turn).Last(), advisoryWords, 1)
	wantFields(t, p.Coco("report", "--json"), "calls", 3)
}

func TestClaudeGoesOnWhenCocoIsGone(t *testing.T) {
	p := projectFor(t, rig.Claude)
	p.Sh(fmt.Sprintf("rm %q/coco", p.Bin))
	got := p.Run(rig.Claude, rig.Session{Steps: []rig.Step{{Call: rig.ReadFile(p.Path("README.md"))}, {Call: rig.Shell("touch ran")}, {Text: "All finished."}}})

	p.Sh("test -e ran")
	wantTold(t, got.Requests.Of(rig.Turn).Last(), "ENOENT", 0)
}

func TestClaudeCountsEachCallOnceWhicheverEventsReportIt(t *testing.T) {
	p := projectFor(t, rig.Claude)
	readme := p.Path("README.md")
	p.Run(rig.Claude, rig.Session{Steps: []rig.Step{
		{Call: rig.Parallel(rig.ReadFile(readme), rig.Shell("echo one"), rig.ReadFile(p.Path("missing.txt")))},
		{Call: rig.EditFile(readme, "no such text", "other")}, // fails validation, and so shows only in the batch
		{Call: rig.Parallel(rig.EditFile(readme, "Scratch", "Mine"), rig.Shell("exit 3"))},
		{Text: "All finished."},
	}})

	wantFields(t, p.Coco("report", "--json"), "calls", 6, "files.#", 1)
}

func TestBeforeToolEventComesForCommandsAndEditsOnly(t *testing.T) {
	for client, event := range map[*rig.Client]string{rig.Claude: "PreToolUse", rig.Codex: "PreToolUse", rig.Gemini: "BeforeTool"} {
		t.Run(client.String(), func(t *testing.T) {
			p := projectFor(t, client)
			events := recordEvents(p)
			looking := rig.ReadFile(p.Path("README.md"))
			if client == rig.Codex { // it reads through the shell
				looking = rig.Tool("update_plan", `{"plan":[{"step":"Look","status":"in_progress"}]}`)
			}
			p.Run(client, rig.Session{Steps: []rig.Step{
				{Call: looking}, {Call: rig.Shell("touch a.txt")}, {Call: rig.WriteFile(p.Path("b.txt"), "b\n")}, {Text: "All finished."},
			}})

			if got := events().count(event); got != 2 {
				t.Errorf("%s came %d times, want 2", event, got)
			}
		})
	}
}

// Copilot runs Claude Code's entries too, and denies a tool whose before-tool entry fails.
func TestCopilotIsNotBlockedByClaudeEntries(t *testing.T) {
	for name, breakage := range map[string]string{"working": ":", "missing": "rm coco", "crashing": `rm coco; printf '#!/bin/sh\nexit 2\n' >coco; chmod +x coco`} {
		t.Run(name, func(t *testing.T) {
			p := rig.NewProject(t)
			p.Coco("install", "--agent", "claude")
			events := recordEvents(p)
			p.Sh(fmt.Sprintf("cd %q; %s", p.Bin, breakage))
			p.Run(rig.Copilot, rig.Session{Steps: []rig.Step{{Call: rig.Shell("touch ran")}, {Text: "All finished."}}})

			p.Sh("test -e ran")
			if name == "working" && events().count("PreToolUse") != 1 {
				t.Errorf("Copilot did not run the before-tool entry once: %v", events())
			}
		})
	}
}

func TestSharedEntriesReachCocoFromPowerShell(t *testing.T) {
	p := rig.NewProject(t)
	powerShell, err := exec.LookPath("pwsh")
	if err != nil {
		rig.SkipOutsideCI(t, err)
	}
	p.Coco("install", "--shared", "--agent", "claude,codex,gemini,cortex,copilot")
	for agent, place := range map[string][2]string{
		"claude": {".claude/settings.json", "hooks.0.command"}, "codex": {".codex/hooks.json", "hooks.0.command"},
		"gemini": {".gemini/settings.json", "hooks.0.command"}, "cortex": {".cortex/settings.json", "hooks.0.command"},
		"copilot": {".github/hooks/coco.json", "powershell"},
	} {
		p.Write(p.Home+"/command", gjson.Get(p.Read(place[0]), "hooks.SessionStart.0."+place[1]).Str)
		p.Write(p.Home+"/payload", fmt.Sprintf(`{"hook_event_name":"SessionStart","session_id":%q,"cwd":%q}`, agent, p.Dir))
		p.Sh(fmt.Sprintf(`%q -Command "$(cat "$HOME/command")" <"$HOME/payload"`, powerShell))

		wantFields(t, p.Coco("health", "--json", "--session", agent), "agent", agent)
	}
}
