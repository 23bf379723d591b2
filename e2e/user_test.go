//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

// listFiles names every file in the repository, git's own too.
const listFiles = "find . -type f | sort"

func TestUserInstallServesARepositoryAndLeavesItClean(t *testing.T) {
	for _, agent := range agentFacts {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := rig.NewProject(t)
			p.ProvideClient(agent.client)
			before := p.Sh(listFiles)
			p.Sh(`cd "$HOME"; coco install --user --agent ` + agent.client.String())
			filling := p.Run(agent.client, rig.Session{Prompt: agentsTask, Steps: []rig.Step{
				slowStep(20_000), slowStep(agent.window * 62 / 100), slowStep(0),
			}}).Requests.Of(rig.Turn)
			_, compacted := p.Run(agent.client, rig.Session{Resume: true, Prompt: "Leave the lexer alone", Steps: []rig.Step{
				slowStep(agent.compactAt), slowStep(0), slowStep(0), slowStep(0),
			}}).Requests.AroundCompaction()

			wantTold(t, filling.Last(), advisoryWords, 1)
			if !compacted.Last().Contains(briefWords) {
				t.Error("no brief followed the compaction")
			}
			if !filling.Last().Contains("coco-resume") {
				t.Error("the model was not offered coco's skills")
			}
			if report := p.Try("coco doctor").Stdout; !strings.Contains(report, "last event just now") || !strings.Contains(report, "no hook error") {
				t.Errorf("doctor says:\n%s", report)
			}
			if status := p.Git("status", "--short", "--ignored"); status != "" || p.Sh(listFiles) != before {
				t.Errorf("the repository has changed:\n%s%s", status, p.Sh(listFiles))
			}
		})
	}
}

// The user's entry names coco's path and a shared one does not, so each client runs both.
func TestUserAndProjectEntriesCountAnEventOnce(t *testing.T) {
	for _, agent := range agentFacts {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := rig.NewProject(t)
			p.Prepare(agent.client)
			p.Coco("install", "--user", "--agent", agent.client.String())
			p.Coco("install", "--shared", "--agent", agent.client.String())
			events := recordEvents(p)
			same := rig.Step{Call: rig.Shell("sleep 0.3")}
			got := p.Run(agent.client, rig.Session{Prompt: agentsTask, Steps: []rig.Step{
				slowStep(agent.window * 62 / 100), same, same, {Call: rig.ReadFile(p.Path("README.md"))}, {Text: "All finished."},
			}})

			if prompts := events().count("UserPromptSubmit") + events().count("BeforeAgent"); prompts != 2 {
				t.Fatalf("the prompt came through %d entries", prompts)
			}
			wantTold(t, got.Requests.Of(rig.Turn).Last(), advisoryWords, 1)
			wantFields(t, p.Coco("report", "--json"), "turns", 1, "calls", 4)
		})
	}
}

func TestDoctorAgreesWithCodexOnTrustOfUserEntries(t *testing.T) {
	p := rig.NewProject(t)
	p.ProvideClient(rig.Codex)
	p.Coco("install", "--user")
	if out := p.Try("coco doctor"); out.ExitCode != 1 {
		t.Fatalf("before the hooks are trusted: %s", out)
	}
	trustCodexHooks(p)

	p.Run(rig.Codex, rig.Session{Steps: []rig.Step{{Text: "Hello."}}, Guarded: true})
	if report := p.Coco("doctor"); !strings.Contains(report, "last event just now") {
		t.Errorf("once the hooks are trusted:\n%s", report)
	}
}
