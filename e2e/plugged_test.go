//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

// chatClients all have a window of 200,000 in the rig. Each has the point at which
// it compacts, and a command that prints the path of its session's transcript.
var chatClients = []struct {
	client     *rig.Client
	compactAt  int
	transcript string
}{
	{rig.OpenCode, 168_000, `opencode export "$(coco health --json | sed -n 's/.*"session": *"\([^"]*\)".*/\1/p' | head -n 1)" >~/export.json; echo ~/export.json`},
	{rig.Qwen, 167_000, "ls ~/.qwen/projects/*/chats/*.jsonl"},
	{rig.Pi, 183_616, "ls ~/.pi/agent/sessions/*/*.jsonl"},
}

func TestChatClientsFillWarnCompactBrief(t *testing.T) {
	for _, agent := range chatClients {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := projectFor(t, agent.client)
			p.Expose(agent.client)
			p.Write("notes.txt", "the only copy\n")
			// Each level lasts two steps, as OpenCode gives a reading only after its calls.
			filled := p.Run(agent.client, rig.Session{Prompt: agentsTask, Steps: []rig.Step{
				{Call: rig.WriteFile(p.Path("parser.txt"), "draft\n"), Tokens: 20_000},
				{Call: rig.Shell("rm notes.txt; echo flags are lost; exit 3")},
				slowStep(122_000), slowStep(123_000), slowStep(144_000), slowStep(146_000),
			}}).Requests.Of(rig.Turn)
			wantTold(t, filled[2], advisoryWords, 0)
			wantTold(t, filled[4], criticalWords, 0)
			wantTold(t, filled.Last(), advisoryWords, 1)
			wantTold(t, filled.Last(), criticalWords, 1)
			wantFields(t, p.Coco("health", "--json"), "agent", agent.client, "tokens", 146_000, "window", 200_000, "compact_at", agent.compactAt, "estimated", false)

			requests := p.Run(agent.client, rig.Session{Resume: true, Prompt: "Leave the lexer alone", Steps: []rig.Step{
				slowStep(agent.compactAt + 1000), slowStep(0), slowStep(0),
			}}).Requests
			_, after := requests.AroundCompaction()
			if len(after) == 0 {
				t.Fatal("the client did not compact")
			}
			if agent.client != rig.Qwen { // no hook of its can add to the first request
				wantTold(t, after[0], briefWords, 1)
			}
			wantTold(t, after.Last(), briefWords, 1)
			_, brief, _ := strings.Cut(after.Last().Text(), briefWords)
			for _, fact := range []string{agentsTask, "Leave the lexer alone", "parser.txt"} {
				if !strings.Contains(brief, fact) {
					t.Errorf("the brief lacks %q", fact)
				}
			}
			if agent.client != rig.Pi && !requests.Of(rig.Compaction).Last().Contains("coco") {
				t.Error("the summariser was told nothing")
			}
			wantFields(t, p.Coco("health", "--json"), "compactions", 1, "level", "ok")
			wantFields(t, p.Coco("report", "--json"), "turns", 2, "calls", 9)
			transcript := strings.TrimSpace(p.Sh("export OPENCODE_DISABLE_MODELS_FETCH=1; " + agent.transcript))
			wantFields(t, p.Coco("report", "--json", transcript), "agent", agent.client, "turns", 2, "calls", 9)
			if report := p.Coco("doctor"); !strings.Contains(report, "with a reading of 10,000 tokens") {
				t.Errorf("doctor says:\n%s", report)
			}

			p.Coco("restore", "--before-turn", "1", "notes.txt")
			if got := p.Read("notes.txt"); got != "the only copy\n" {
				t.Errorf("the history gave back %q", got)
			}
		})
	}
}

func TestChatClientsWithUserAndProjectInstallCountOnce(t *testing.T) {
	for _, agent := range chatClients {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := rig.NewProject(t)
			p.Prepare(agent.client)
			p.Coco("install", "--user", "--agent", agent.client.String())
			script := rig.Session{Prompt: agentsTask, Steps: []rig.Step{slowStep(122_000), slowStep(0), {Call: rig.ReadFile(p.Path("README.md"))}}}
			last := p.Run(agent.client, script).Requests.Of(rig.Turn).Last()
			wantTold(t, last, advisoryWords, 1)
			if !last.Contains("coco-resume") {
				t.Error("the model was not offered coco's skills")
			}
			if status := p.Git("status", "--short", "--ignored"); status != "" {
				t.Errorf("the repository has changed:\n%s", status)
			}

			p.Coco("install", "--shared", "--agent", agent.client.String())
			wantTold(t, p.Run(agent.client, script).Requests.Of(rig.Turn).Last(), advisoryWords, 1)
			wantFields(t, p.Coco("report", "--json"), "turns", 1, "calls", 3)
			p.Coco("uninstall")
			if status := p.Git("status", "--short", "--", ".qwen", ".pi", ".opencode"); status != "" {
				t.Errorf("uninstall left:\n%s", status)
			}
		})
	}
}

// One session meets every fault in turn: before each call, the model's side breaks coco anew.
func TestChatClientsWorkWhateverCocoDoes(t *testing.T) {
	faults := []string{"exit 2", "kill -SEGV $$", "echo '{junk'", "echo null", `echo '{"model":7,"user":{}}'`, "", "exec sleep 600"}
	for _, agent := range chatClients {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := projectFor(t, agent.client)
			var steps []rig.Step
			for i, fault := range faults {
				breakage := "rm -f coco"
				if fault != "" {
					p.Write(fmt.Sprint(p.Bin, "/fault", i), "#!/bin/sh\n"+fault+"\n")
					breakage = fmt.Sprintf("rm -f coco; chmod +x fault%[1]d; mv fault%[1]d coco", i)
				}
				steps = append(steps, rig.Step{
					Call:   rig.Shell(fmt.Sprint("touch ran-", i)),
					Before: func() { p.Sh(fmt.Sprintf("cd %q; %s", p.Bin, breakage)) },
				})
			}
			got := p.Run(agent.client, rig.Session{Steps: append(steps, rig.Step{Text: "All finished."})})

			for i, fault := range faults {
				if p.Try(fmt.Sprint("test -e ran-", i)).ExitCode != 0 { // not by its output, which a busy Qwen Code can lose
					t.Errorf("the call did not run with a coco that does %q", fault)
				}
			}
			if !strings.Contains(got.Stdout, "All finished.") || strings.Contains(got.Stderr, "coco.js") {
				t.Errorf("the client was disturbed: %s", got.Output)
			}
		})
	}
}

func TestChatClientsSubAgentLeavesTheNoticeToItsParent(t *testing.T) {
	for _, client := range []*rig.Client{rig.OpenCode, rig.Qwen} {
		t.Run(client.String(), func(t *testing.T) {
			p := projectFor(t, client)
			got := p.Run(client, rig.Session{
				Steps:    []rig.Step{{Call: rig.Delegate(), Tokens: 122_000}, slowStep(0)},
				SubSteps: []rig.Step{slowStep(150_000), slowStep(0)},
			}).Requests
			wantTold(t, got.Of(rig.SubAgent).Last(), "coco: ", 0)
			wantTold(t, got.Of(rig.Turn).Last(), advisoryWords, 1)
			wantTold(t, got.Of(rig.Turn).Last(), criticalWords, 0)
			wantFields(t, p.Coco("report", "--json"), "turns", 1, "calls", 2)
		})
	}
}
