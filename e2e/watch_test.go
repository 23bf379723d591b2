//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"coco/e2e/internal/rig"
)

// wantReviews compares what `coco watch` shows with [type, modified, reasoning] triples.
func wantReviews(t *testing.T, p *rig.Project, want string) gjson.Result {
	t.Helper()
	report := gjson.Parse(p.Coco("watch", "--json"))
	if got := report.Get("observations.#.[type,modified,reasoning]|@ugly").Raw; got != want {
		t.Fatalf("got %s\nwant %s", got, want)
	}
	return report
}

// awaitTurnEnd returns once the turn's last hook has run, which is after its text is shown.
func awaitTurnEnd(p *rig.Project) {
	p.Sh(`until coco sessions --json | grep -q '"state": "waiting'; do sleep 0.1; done`)
}

func TestWatchSeesAnswersToClaudesPrompts(t *testing.T) {
	const runTime = 4 // seconds, which are no part of the review
	p := rig.NewProject(t)
	p.Prepare(rig.Claude)
	p.Coco("install", "--agent", "claude")
	term := p.Start(rig.Claude, rig.Session{
		Args: []string{"--permission-mode", "default"},
		Steps: []rig.Step{
			{Call: rig.Shell(fmt.Sprint("sleep ", runTime, "; touch made.txt"))}, {Text: "First done."},
			{Call: rig.WriteFile("refused.txt", "x\n")},
			{Call: rig.WriteFile("renamed.txt", "x\n")}, {Text: "Third done."},
			{Call: rig.WriteFile("kept.txt", "x\n")}, {Text: "Fourth done."},
		},
	})
	term.WaitFor("❯")
	asked := time.Now()
	term.Say("run it")
	term.WaitFor("Do you want")
	shown := time.Now()
	time.Sleep(5 * time.Second)
	least := time.Since(shown).Seconds()
	term.Key("Enter")
	term.WaitFor("First done")
	most := time.Since(asked).Seconds() - runTime

	term.Say("write one")
	term.WaitFor("Do you want to create refused")
	term.Key("Up", "Enter")
	term.WaitUntilGone("Do you want")

	term.Say("write another")
	term.WaitFor("Do you want to create renamed")
	term.Key("Up", "Tab")
	term.Say("use a different name")
	term.WaitFor("Third done")

	const three = `[["permission",false,false],["permission",true,false],["permission",true,true]`
	got := wantReviews(t, p, three+"]").Get("observations.0.elapsed_seconds").Float()
	if got < least-runTime || got > most+1 { // the hook that starts the clock may lag behind the screen
		t.Errorf("the approval took from %.1f to %.1f s, and watch says %v", least, most, got)
	}

	term.Say("write a last one")
	term.WaitFor("Do you want to create kept")
	term.Key("Tab")
	term.Say("and add tests")
	term.WaitFor("Fourth done")
	awaitTurnEnd(p)
	p.Write("kept.txt", "mine\n")
	term.Say("$ship")
	term.WaitFor("Zone: 2")
	wantReviews(t, p, three+`,["permission",false,true],["edit",true,false]]`)

	term.Say("anything else?")
	term.WaitFor(`(?s)anything else\?.*done`)
	if term.Requests().Of(rig.Turn).Last().Contains("Delegation Intensity") {
		t.Error("the summary reached the model")
	}
}

func TestWatchSeesAnswersToClaudesPlans(t *testing.T) {
	p := rig.NewProject(t)
	p.Prepare(rig.Claude)
	p.Coco("install", "--agent", "claude")
	propose := rig.Step{Call: rig.Tool("ExitPlanMode", "{}")}
	term := p.Start(rig.Claude, rig.Session{
		Args: []string{"--permission-mode", "plan"},
		Steps: []rig.Step{
			{Call: rig.WriteFile(rig.PlanFile, "1. Write the encoder\n")}, propose,
			{Text: "Second try.", Call: propose.Call}, {Text: "Plan taken."},
		},
	})
	term.WaitFor("❯")
	term.Say("plan it")
	term.WaitFor(`proceed\?`)
	term.Key("Down", "Down")
	term.Say("needs tests")
	term.WaitFor(`(?s)Second try.*proceed\?`)
	term.Key("Enter")
	term.WaitFor("Plan taken")
	wantReviews(t, p, `[["plan",true,true],["plan",false,false]]`)
}

func TestWatchSeesNoReviewInAHeadlessRun(t *testing.T) {
	p := rig.NewProject(t)
	p.Prepare(rig.Claude)
	p.Coco("install", "--agent", "claude")
	p.Run(rig.Claude, rig.Session{
		Guarded: true, Args: []string{"--permission-mode", "default", "--allowedTools", "Write"},
		Steps: []rig.Step{{Call: rig.WriteFile("allowed.txt", "x\n")}, {Call: rig.Shell("touch refused.txt")}, {Text: "Done."}},
	})
	if kept := wantReviews(t, p, "[]").Get("kept").Int(); kept != 1 {
		t.Errorf("%d files were left alone, want 1", kept)
	}
}
