//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

const (
	invoiceTask    = "Add CSV export to the invoice module. Keep the public API unchanged."
	claudeAdvisory = "coco: Context is 61% full (245,000 of 400,000 tokens)"
	claudeCritical = "coco: CRITICAL — Context at 71% capacity (285,000 of 400,000 tokens)"
)

func claudeProject(t *testing.T) *rig.Project {
	p := rig.NewProject(t)
	p.Coco("install", "--agent", "claude")
	return p
}

// slowCalls take long enough for the client to have written each reading down.
func slowCalls(tokens ...int) []rig.Step {
	var steps []rig.Step
	for i, count := range tokens {
		steps = append(steps, rig.Step{Call: rig.Shell(fmt.Sprint("sleep 0.3; echo ", i)), Tokens: count})
	}
	return steps
}

// awaitReading waits until Claude Code has saved a reply's token count. It writes its transcript
// on a timer, which a whole scripted session can outrun.
func awaitReading(p *rig.Project) {
	p.Sh("until grep -qs input_tokens ~/.claude/projects/*/*.jsonl; do sleep 0.05; done")
}

func TestClaudeIsWarnedThenRemembers(t *testing.T) {
	got := claudeProject(t).Run(rig.Claude, rig.Session{
		Prompt: invoiceTask, Args: []string{"--output-format", "stream-json", "--verbose"},
		Steps: slowCalls(20_000, 100_000, 245_000, 250_000, 285_000, 290_000, 370_000, 30_000),
	})
	before, after := got.Requests.AroundCompaction()
	heard := before.Last().Text()
	if strings.Count(heard, "coco: Context is") != 1 || strings.Count(heard, "coco: CRITICAL") != 1 {
		t.Errorf("want one advisory and one critical notice before the compaction:\n%s", heard)
	}
	if strings.Contains(heard, "recover --apply") || !strings.Contains(got.Stdout, "Recommended next step: coco recover --apply") {
		t.Error("only the user's copy should name the command that commits")
	}
	if remembered := after.Last().Text(); strings.Count(remembered, "# coco brief") != 1 || !strings.Contains(remembered, "## Task\n"+invoiceTask) {
		t.Errorf("want the task once after the compaction:\n%s", remembered)
	}
}

func TestClaudesParallelCallsGiveOneNotice(t *testing.T) {
	p := claudeProject(t)
	var reads []rig.Call
	for i := range 8 {
		name := fmt.Sprint("file", i, ".txt")
		p.Write(name, name)
		reads = append(reads, rig.ReadFile(p.Path(name)))
	}
	// A reading can be one request late, so either of the two batches may be the one that crosses.
	batch := rig.Step{Call: rig.Parallel(reads...), Tokens: 245_000}
	second := batch
	second.Before = func() { awaitReading(p) }
	got := p.Run(rig.Claude, rig.Session{Steps: []rig.Step{batch, second}})
	if heard := got.Requests.Of(rig.Turn).Last().Text(); strings.Count(heard, claudeAdvisory) != 1 {
		t.Errorf("want one advisory:\n%s", heard)
	}
}

func TestClaudeSubAgentLeavesTheNoticeToItsParent(t *testing.T) {
	got := claudeProject(t).Run(rig.Claude, rig.Session{
		Steps:    append([]rig.Step{{Call: rig.Delegate(), Tokens: 245_000}}, rig.Step{Call: rig.Shell("sleep 2")}),
		SubSteps: slowCalls(300_000, 310_000),
	})
	if child := got.Requests.Of(rig.SubAgent).Last().Text(); strings.Contains(child, "coco: C") {
		t.Errorf("the sub-agent was warned:\n%s", child)
	}
	if parent := got.Requests.Of(rig.Turn).Last().Text(); strings.Count(parent, claudeAdvisory) != 1 || strings.Contains(parent, "coco: CRITICAL") {
		t.Errorf("want the parent's own advisory, once:\n%s", parent)
	}
}

// The whole job as a person does it: see the warning, run its command, /clear, carry on.
func TestClaudeWarnRecoverClear(t *testing.T) {
	p := claudeProject(t)
	steps := append([]rig.Step{{Call: rig.Shell("echo work >export.go"), Tokens: 20_000}}, slowCalls(245_000, 285_000, 285_000)...)
	term := p.Start(rig.Claude, rig.Session{Steps: append(steps, rig.Step{Text: "first answer"}, rig.Step{Text: "second answer", Tokens: 20_000})})
	term.WaitFor("❯")
	term.Say(invoiceTask)
	term.WaitFor("first answer")
	for _, want := range []string{claudeAdvisory, claudeCritical, "Recommended next step: coco recover"} {
		if screen := term.Screen(); !strings.Contains(screen, want) {
			t.Fatalf("the screen lacks %q:\n%s", want, screen)
		}
	}
	if output := p.Coco("recover", "--apply"); !strings.Contains(output, "Checkpoint saved") {
		t.Fatal(output)
	}
	term.Say("/clear")
	term.WaitFor("has the task from before /clear")
	term.Say("What were we doing?")
	term.WaitFor("second answer")
	if heard := term.Requests().Of(rig.Turn).Last().Text(); !strings.Contains(heard, "## Task\n"+invoiceTask) || strings.Count(heard, "first answer") != 1 { // the brief quotes it
		t.Errorf("want the task, in an otherwise new context:\n%s", heard)
	}
}

func TestClaudeCheckpointsAndResumesOnRequest(t *testing.T) {
	p := claudeProject(t)
	p.Run(rig.Claude, rig.Session{Prompt: invoiceTask, Steps: []rig.Step{{Call: rig.Shell("echo work >export.go")}}})
	saving := p.Run(rig.Claude, rig.Session{Prompt: "/coco-checkpoint", Resume: true, Steps: []rig.Step{{Call: rig.Shell(`coco checkpoint --note "encoder next"`)}}})
	if last := saving.Requests.Of(rig.Turn).Last(); !last.Contains("Tell the user the snapshot id") || !last.Contains("Checkpoint saved") {
		t.Fatalf("the slash command did not lead to a checkpoint:\n%s", last.Text())
	}
	resumed := p.Run(rig.Claude, rig.Session{Prompt: "$pod resume"}).Requests.Of(rig.Turn).Last()
	if !resumed.Contains("## Task\n"+invoiceTask) || !resumed.Contains("encoder next") || !resumed.Contains("export.go (new)") {
		t.Errorf("a new session did not get the brief:\n%s", resumed.Text())
	}
}
