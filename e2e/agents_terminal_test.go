//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"coco/e2e/internal/rig"
)

// startTrusted opens a client, takes its trust step, and waits for its input line.
func startTrusted(p *rig.Project, client *rig.Client, steps ...rig.Step) *rig.Terminal {
	term := p.Start(client, rig.Session{Steps: steps})
	switch client {
	case rig.Codex:
		term.WaitFor("Hooks need review")
		term.Key("Down", "Enter")
		term.WaitFor("Ask Codex")
	case rig.Gemini, rig.Qwen:
		term.WaitFor("Type your message")
	case rig.OpenCode:
		term.WaitFor("Ask anything")
	default:
		term.WaitFor("❯")
	}
	return term
}

func TestBriefFollowsClear(t *testing.T) {
	for _, agent := range agentFacts[:3] { // Copilot reports a /clear as an exit
		t.Run(agent.client.String(), func(t *testing.T) {
			t.Parallel()
			p := projectFor(t, agent.client)
			term := startTrusted(p, agent.client,
				rig.Step{Call: rig.ReadFile(p.Path("README.md")), Tokens: agent.window * 62 / 100},
				rig.Step{Call: rig.ReadFile(p.Path("README.md")), Delay: 300 * time.Millisecond},
				rig.Step{Text: "First answer."},
				rig.Step{Text: "Second answer.", Tokens: 10_000},
			)
			term.Say(agentsTask)
			term.WaitFor("First answer")
			term.WaitFor(advisoryWords)
			term.Say("/clear")
			term.WaitUntilGone("First answer")
			term.Say("What was I doing")
			term.WaitFor("Second answer")
			last := term.Requests().Of(rig.Turn).Last()
			wantTold(t, last, "First answer", 1) // in the brief, and not from the old context
			wantTold(t, last, briefWords, 1)
			wantTold(t, last, agentsTask, 1)
		})
	}
}

func TestApprovalAndRefusalAreObserved(t *testing.T) {
	escalated := func(command string) rig.Call {
		return rig.Tool("exec_command", `{"cmd":"`+command+`","sandbox_permissions":"require_escalated","justification":"May I?"}`)
	}
	for _, test := range []struct {
		client   *rig.Client
		command  func(string) rig.Call
		question string
	}{
		{rig.Codex, escalated, "Would you like"},
		{rig.Gemini, rig.Shell, "Allow"},
		{rig.Copilot, rig.Shell, "Do you want"},
	} {
		t.Run(test.client.String(), func(t *testing.T) {
			t.Parallel()
			p := projectFor(t, test.client)
			term := startTrusted(p, test.client,
				rig.Step{Call: test.command("touch one")}, rig.Step{Text: "First answer."},
				rig.Step{Call: test.command("touch two")}, rig.Step{Text: "Last answer."},
			)
			term.Say("make the first file")
			term.WaitFor(test.question)
			term.Key("Enter")
			term.WaitFor("First answer")
			asked := time.Now()
			term.Say("make the second file")
			term.WaitFor(test.question)
			term.Key("Escape")
			term.WaitUntilGone(test.question)
			longest := time.Since(asked)
			time.Sleep(longest) // no part of the review
			term.Say("leave it")
			term.WaitFor("Last answer")
			report := wantReviews(t, p, `[["permission",false,false],["permission",true,false]]`)
			seconds := report.Get("observations.1.elapsed_seconds")
			if !seconds.Exists() || seconds.Float() > longest.Seconds()+1 {
				t.Errorf("the refusal was not timed by its own moment: %s", report)
			}
		})
	}
}

func TestGeminiPromptsAreKeptAsTyped(t *testing.T) {
	t.Parallel()
	p := projectFor(t, rig.Gemini)
	p.Write(".gemini/commands/review.toml", `prompt = "A long expansion about {{args}}"`+"\n")
	term := startTrusted(p, rig.Gemini, rig.Step{Text: "First answer."}, rig.Step{Text: "Second answer."})
	term.Say("shorten @README.md a little")
	term.WaitFor("First answer")
	term.Say("/review the parser")
	term.WaitFor("Second answer")
	wantTold(t, term.Requests().Of(rig.Turn).Last(), "A long expansion about the parser", 1)
	p.Coco("checkpoint")
	brief := p.Coco("resume")
	for words, want := range map[string]bool{"shorten @README.md a little": true, "/review the parser": true, "expansion": false, "# Scratch": false} {
		if strings.Contains(brief, words) != want {
			t.Errorf("that the brief has %q should be %v:\n%s", words, want, brief)
		}
	}
}
