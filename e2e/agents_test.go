//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"coco/e2e/internal/rig"
)

const (
	agentsTask = "Rename the parser but keep its flags"
	// The notices' own words, which no script or tool output repeats.
	advisoryWords = "coco: Context is 6"
	criticalWords = "coco: CRITICAL"
	briefWords    = "# coco brief"
)

// agentFacts are each client's working window in the rig, and a reading at which it compacts.
var agentFacts = []struct {
	client            *rig.Client
	window, compactAt int
}{
	{rig.Claude, 400_000, 370_000},
	{rig.Codex, 258_400, 246_000},
	{rig.Gemini, 524_288, 530_000},
	{rig.Copilot, 128_000, 110_000},
}

// projectFor is a project with coco installed for the clients. Its hooks must log no fault.
func projectFor(t *testing.T, clients ...*rig.Client) *rig.Project {
	t.Helper()
	p := rig.NewProject(t)
	args := []string{"install"}
	for _, client := range clients {
		p.Prepare(client)
		args = append(args, "--agent", client.String())
	}
	p.Coco(args...)
	t.Cleanup(func() {
		if faults := p.Try("cat ~/.local/state/coco/repositories/*/trees/*/errors.jsonl").Stdout; faults != "" {
			t.Errorf("the hooks logged faults:\n%s", faults)
		}
	})
	return p
}

func wantTold(t *testing.T, request rig.Request, words string, times int) {
	t.Helper()
	if got := strings.Count(request.Text(), words); got != times {
		t.Errorf("the model was told %q %d times, want %d", words, got, times)
	}
}

// wantFields compares parts of a JSON report, given as path and value in turn.
func wantFields(t *testing.T, report string, pairs ...any) {
	t.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if got, want := gjson.Get(report, pairs[0].(string)).String(), fmt.Sprint(pairs[1]); got != want {
			t.Errorf("%s is %q, want %q in %s", pairs[0], got, want, report)
		}
	}
}

// slowStep gives a client that writes its transcript late the time to do so.
func slowStep(tokens int) rig.Step {
	return rig.Step{Call: rig.Shell("sleep 0.3; seq 500"), Tokens: tokens}
}

func TestFillWarnCompactBrief(t *testing.T) {
	for _, agent := range agentFacts {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := projectFor(t, agent.client)
			filled := p.Run(agent.client, rig.Session{Prompt: agentsTask, Steps: []rig.Step{
				{Call: rig.WriteFile(p.Path("parser.txt"), "draft\n"), Tokens: 20_000},
				{Call: rig.Shell("echo flags are lost; exit 3")},
				slowStep(agent.window * 62 / 100), slowStep(agent.window * 63 / 100),
				slowStep(agent.window * 72 / 100), slowStep(agent.window * 73 / 100),
			}}).Requests.Of(rig.Turn)
			wantTold(t, filled[2], advisoryWords, 0)
			wantTold(t, filled[4], criticalWords, 0)
			wantTold(t, filled.Last(), advisoryWords, 1)
			wantTold(t, filled.Last(), criticalWords, 1)
			wantFields(t, p.Coco("health", "--json"), "agent", agent.client, "tokens", agent.window*73/100, "window", agent.window, "estimated", false)

			// Gemini compresses only a history with more than one prompt.
			_, after := p.Run(agent.client, rig.Session{Resume: true, Prompt: "Leave the lexer alone", Steps: []rig.Step{
				slowStep(agent.compactAt), slowStep(0), slowStep(0), slowStep(0),
			}}).Requests.AroundCompaction()
			if len(after) == 0 {
				t.Fatal("the client did not compact")
			}
			wantTold(t, after.Last(), briefWords, 1)
			_, brief, _ := strings.Cut(after.Last().Text(), briefWords)
			for _, fact := range []string{agentsTask, "Leave the lexer alone", "parser.txt"} {
				if !strings.Contains(brief, fact) {
					t.Errorf("the brief lacks %q", fact)
				}
			}
			wantFields(t, p.Coco("health", "--json"), "compactions", 1, "level", "ok")

			transcript := p.Sh(`find ~ -name '*.jsonl' -size +1k \( -path '*/projects/*' -o -name 'rollout-*' -o -name 'session-*' -o -name events.jsonl \)`)
			wantFields(t, p.Coco("health", "--json", "--transcript", strings.TrimSpace(transcript)),
				"agent", agent.client, "tokens", 10_000, "window", agent.window, "compactions", 1)
		})
	}
}

func TestTaskMovesFromClaudeToCodex(t *testing.T) {
	p := projectFor(t, rig.Claude, rig.Codex)
	p.Run(rig.Claude, rig.Session{Prompt: agentsTask, Steps: []rig.Step{
		{Call: rig.WriteFile(p.Path("parser.txt"), "draft\n")},
		{Call: rig.Shell("coco checkpoint --note 'the lexer is next'")},
	}})
	turns := p.Run(rig.Codex, rig.Session{Prompt: "What was saved in this folder?", Steps: []rig.Step{{Call: rig.Shell("coco resume")}}}).Requests.Of(rig.Turn)
	wantTold(t, turns[0], "A checkpoint was saved here", 1)
	wantTold(t, turns[0], agentsTask, 0)
	for _, fact := range []string{agentsTask, "the lexer is next", "parser.txt"} {
		if !strings.Contains(turns.Last().Text(), fact) {
			t.Errorf("the brief lacks %q", fact)
		}
	}
}

func TestCheckpointInCodexSandbox(t *testing.T) {
	p := projectFor(t, rig.Codex)
	p.Write("parser.txt", "draft\n")
	last := p.Run(rig.Codex, rig.Session{
		Prompt: agentsTask, Guarded: true, Args: []string{"--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"},
		Steps: []rig.Step{{Call: rig.Shell("coco checkpoint --note 'the lexer is next'")}},
	}).Requests.Of(rig.Turn).Last()
	wantTold(t, last, "next hook finishes this checkpoint", 1)
	wantTold(t, last, "Checkpoint saved, with the task", 1)
	if p.Git("for-each-ref", "refs/coco") == "" {
		t.Error("the hook made no snapshot")
	}
	if brief := p.Coco("resume"); !strings.Contains(brief, agentsTask) || !strings.Contains(brief, "the lexer is next") {
		t.Errorf("the brief was not saved:\n%s", brief)
	}
}

func TestSubAgentLeavesTheNoticeToItsParent(t *testing.T) {
	for _, agent := range agentFacts[1:] {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := projectFor(t, agent.client)
			got := p.Run(agent.client, rig.Session{
				Steps:    []rig.Step{{Call: rig.Delegate(), Tokens: agent.window * 62 / 100}, {Call: rig.Shell("sleep 2")}},
				SubSteps: []rig.Step{slowStep(agent.window * 75 / 100), slowStep(0)},
			}).Requests
			wantTold(t, got.Of(rig.SubAgent).Last(), "coco: ", 0)
			wantTold(t, got.Of(rig.Turn).Last(), advisoryWords, 1)
			wantTold(t, got.Of(rig.Turn).Last(), criticalWords, 0)
		})
	}
}

// samples counts the after-tool events that had a reading.
func samples(p *rig.Project) int {
	return strings.Count(p.Read(".cocoplus/hook-log.jsonl"), "cocohealth_sample")
}

func TestCopilotCountsOnceThroughEitherEntry(t *testing.T) {
	for name, clients := range map[string][]*rig.Client{"Claude's": {rig.Claude}, "both": {rig.Claude, rig.Copilot}} {
		t.Run(name, func(t *testing.T) {
			p := projectFor(t, clients...)
			last := p.Run(rig.Copilot, rig.Session{Steps: []rig.Step{slowStep(80_000), slowStep(0), slowStep(0)}}).Requests.Of(rig.Turn).Last()
			wantTold(t, last, advisoryWords, 1)
			wantFields(t, p.Coco("health", "--json"), "agent", "copilot")
			if got := samples(p); got != 3 {
				t.Errorf("3 calls were counted as %d", got)
			}
		})
	}
}
