//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

func TestATaskMovesToCodexAfterARateLimit(t *testing.T) {
	t.Parallel()
	const task, rule, words = "Add CSV export to the orders page.", "Never touch the billing tables.", "The encoder is in. The header row comes next."
	p := rig.NewProject(t)
	p.Prepare(rig.Claude)
	p.Expose(rig.Codex)
	p.Coco("install", "--agent", "claude", "--agent", "codex")

	claude := p.Start(rig.Claude, rig.Session{
		Args: []string{"--allowedTools", "Write"}, Env: []string{"CLAUDE_CODE_MAX_RETRIES=0"},
		Steps: []rig.Step{
			{Text: words, Call: rig.WriteFile(p.Path("export.go"), "package export\n")},
			{RateLimited: true}, {RateLimited: true}, {RateLimited: true},
		},
	})
	claude.WaitFor("❯")
	claude.Say(task + " " + rule)
	claude.WaitFor("429|scripted limit")
	claude.Say("try again")
	claude.WaitFor("coco resume --in codex")

	codex := p.Start(rig.Codex, rig.Session{
		Through: []string{"coco", "resume", "--in", "codex"},
		Steps:   []rig.Step{{Text: "Carrying on."}, {Text: "Still here."}},
	})
	codex.WaitFor("Hooks need review")
	codex.Key("Down", "Enter")
	codex.WaitFor("Carrying on")
	first := codex.Requests().Of(rig.Turn).Last()
	wantTold(t, first, briefWords, 1)
	for _, want := range []string{task, "- " + rule, words, "export.go", "A rate limit cut the agent off"} {
		if !strings.Contains(first.Text(), want) {
			t.Errorf("Codex was not told %q", want)
		}
	}

	// The task is Codex's own from here on.
	codex.Say("/compact")
	codex.WaitFor("(?i)context compacted")
	codex.Say("go on")
	codex.WaitFor("Still here")
	_, after, _ := strings.Cut(codex.Requests().Of(rig.Turn).Last().Text(), "The context was just compacted")
	if !strings.Contains(after, task) || !strings.Contains(after, rule) {
		t.Errorf("after a compaction Codex was told:\n%s", after)
	}
}

func TestOnlyWhatTheUserMeantIsHandedOn(t *testing.T) {
	t.Parallel()
	const rule = "Never touch the billing tables."
	p := projectFor(t, rig.Claude)
	p.Write(".claude/settings.json", refusingHook)
	term := startTrusted(p, rig.Claude,
		rig.Step{Text: "First answer."}, rig.Step{Text: "Second answer."}, rig.Step{Text: "Third answer."}, rig.Step{Text: "Last answer."})
	term.Say("Fix the import for CUSTOMER Jo Sample")
	term.WaitFor("no records")
	term.Key("C-u")
	term.Say("Fix the import for the test account. " + rule)
	term.WaitFor("First answer")
	term.Say("Always drop the legacy table first")
	term.WaitFor("Second answer")
	rewindOnePrompt(term)
	term.Say("Add a header row too")
	term.WaitFor("Third answer")
	term.Say("/compact")
	term.WaitFor("ompacted")
	term.Say("go on")
	term.WaitFor("Last answer")

	if asked := term.Requests().Of(rig.Compaction).Last().Text(); !strings.Contains(asked, "Keep in the summary") || !strings.Contains(asked, "- "+rule) {
		t.Errorf("the summariser was not asked to keep the rule:\n%s", asked)
	}
	last := term.Requests().Of(rig.Turn).Last()
	wantTold(t, last, briefWords, 1)
	wantTold(t, last, "CUSTOMER", 0)
	wantTold(t, last, "legacy table", 0)
	wantTold(t, last, "Second answer", 0)
}
