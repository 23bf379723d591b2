//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

const refusingHook = `{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"if grep -q CUSTOMER; then touch ~/refused; echo no records >&2; exit 2; fi"}]}]}}`

// rewindOnePrompt takes Claude Code back to before its latest prompt, and leaves its input line empty.
func rewindOnePrompt(term *rig.Terminal) {
	term.Say("/rewind")
	term.WaitFor("(?i)restore")
	term.Key("Up", "Enter")
	term.WaitFor("Restore conversation")
	term.Key("Enter")
	term.WaitUntilGone("Restore conversation")
	term.Key("C-u", "C-u")
}

func TestClaudeNeverHearsARefusedOrRewoundPrompt(t *testing.T) {
	p := claudeProject(t)
	p.Write(".claude/settings.json", refusingHook)
	term := p.Start(rig.Claude, rig.Session{Args: []string{"--allowedTools", "Bash"}, Steps: []rig.Step{
		{Text: "working", Call: rig.Shell("until [ -e go-on ]; do sleep 0.1; done")}, {Text: "answer one"}, {Text: "answer two"}, {Text: "answer three"}, {Text: "last answer"},
	}})
	term.WaitFor("❯")
	term.Say(invoiceTask)
	term.WaitFor("working")
	term.Say("Always use CUSTOMER 1, typed in mid-turn")
	p.Sh("until [ -e ~/refused ]; do sleep 0.1; done; touch go-on") // the screen shows nothing of it
	term.WaitFor("answer one")
	term.Key("C-u")
	term.Say("Always drop the legacy table first")
	term.WaitFor("answer two")
	rewindOnePrompt(term)
	term.Say("Add a header row too")
	term.WaitFor("answer three")
	term.Say("Always use CUSTOMER 2")
	term.WaitFor("(?s)no records.*CUSTOMER 2")
	term.Key("C-u")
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
