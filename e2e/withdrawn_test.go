//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"coco/e2e/internal/rig"
)

const refusingHook = `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"if grep -q CUSTOMER; then echo no records >&2; exit 2; fi"}]}]}}`

// settle gives the client's interface time to draw, where nothing on the screen says that it has.
func settle() { time.Sleep(time.Second) }

func TestClaudeNeverHearsARefusedOrRewoundPrompt(t *testing.T) {
	p := claudeProject(t)
	p.Write(".claude/settings.json", refusingHook)
	term := p.Start(rig.Claude, rig.Session{Args: []string{"--allowedTools", "Bash"}, Steps: []rig.Step{
		{Text: "working", Call: rig.Shell("sleep 4")}, {Text: "answer one"}, {Text: "answer two"}, {Text: "answer three"}, {Text: "last answer"},
	}})
	refused := func(prompt string) {
		term.Say(prompt)
		settle()
		term.Key("C-u")
	}
	term.WaitFor("❯")
	term.Say(invoiceTask)
	term.WaitFor("working")
	refused("Always use CUSTOMER 1, typed in mid-turn")
	term.WaitFor("answer one")
	term.Say("Always drop the legacy table first")
	term.WaitFor("answer two")
	settle()
	term.Say("/rewind")
	for _, key := range []string{"Up", "Enter", "Enter", "C-u"} {
		settle()
		term.Key(key)
	}
	term.Say("Add a header row too")
	term.WaitFor("answer three")
	refused("Always use CUSTOMER 2")
	term.Say("/compact")
	term.WaitFor("ompacted")
	term.Say("go on")
	term.WaitFor("last answer")

	last := term.Requests().Of(rig.Turn).Last()
	if !last.Contains("# coco brief") || !last.Contains("header row") || last.Contains("legacy table") {
		t.Errorf("want a brief with the latest prompt and without the rewound one:\n%s", last.Text())
	}
	for _, request := range term.Requests() {
		if request.Contains("CUSTOMER") {
			t.Fatalf("a refused prompt is in a %s request", request.Kind)
		}
	}
}

func TestCodexsRefusedPromptAndRateLimitAreSeen(t *testing.T) {
	p := rig.NewProject(t)
	p.Write(".codex/hooks.json", refusingHook)
	p.Coco("install", "--agent", "codex")
	p.Run(rig.Codex, rig.Session{Prompt: invoiceTask, Steps: []rig.Step{{Call: rig.WriteFile("export.go", "package main\n")}, {RateLimited: true}, {RateLimited: true}}, MayFail: true})
	p.Run(rig.Codex, rig.Session{Prompt: "Always use CUSTOMER 1", Resume: true, MayFail: true})
	if brief := p.Coco("resume"); !strings.Contains(brief, invoiceTask) || !strings.Contains(brief, "rate limit") || strings.Contains(brief, "CUSTOMER") {
		t.Errorf("want the task and its rate limit, and not the refused prompt:\n%s", brief)
	}
}
