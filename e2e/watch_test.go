//go:build e2e

package e2e

import (
	"math"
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

func TestWatchSeesAnswersToClaudesPrompts(t *testing.T) {
	p := rig.NewProject(t)
	p.Prepare(rig.Claude)
	p.Coco("install", "--agent", "claude")
	term := p.Start(rig.Claude, rig.Session{
		Args: []string{"--permission-mode", "default"},
		Steps: []rig.Step{
			{Call: rig.Shell("sleep 3; touch made.txt")}, {Text: "First done."},
			{Call: rig.WriteFile("refused.txt", "x\n")},
			{Call: rig.WriteFile("renamed.txt", "x\n")}, {Text: "Third done."},
			{Call: rig.WriteFile("kept.txt", "x\n")}, {Text: "Fourth done."},
		},
	})
	term.WaitFor("❯")
	term.Say("run it")
	term.WaitFor("Do you want")
	shown := time.Now()
	time.Sleep(5700 * time.Millisecond)
	term.Key("Enter")
	waited := time.Since(shown)
	term.WaitFor("First done")

	term.Say("write one")
	term.WaitFor("Do you want to create refused")
	term.Key("Up", "Enter")

	term.Say("write another")
	term.WaitFor("Do you want to create renamed")
	term.Key("Up", "Tab")
	term.Say("use a different name")
	term.WaitFor("Third done")

	const three = `[["permission",false,false],["permission",true,false],["permission",true,true]`
	got := wantReviews(t, p, three+"]").Get("observations.0.elapsed_seconds").Float()
	if math.Abs(got-waited.Seconds()) > 1 {
		t.Errorf("the approval took %v, and watch says %vs", waited, got)
	}
	t.Logf("waited %v\n%s", waited, p.Coco("watch"))

	term.Say("write a last one")
	term.WaitFor("Do you want to create kept")
	term.Key("Tab")
	term.Say("and add tests")
	term.WaitFor("Fourth done")
	time.Sleep(time.Second) // the turn's last hook runs after its text is shown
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

func TestWatchSeesAnswersInOtherClients(t *testing.T) {
	escalated := func(command string) rig.Call {
		return rig.Tool("exec_command", `{"cmd":"`+command+`","sandbox_permissions":"require_escalated","justification":"May I?"}`)
	}
	for _, test := range []struct {
		client       *rig.Client
		args         []string
		call         func(command string) rig.Call
		ready, asked string
	}{
		{rig.Codex, []string{"--dangerously-bypass-hook-trust"}, escalated, "›", "Would you like to run"},
		{rig.Gemini, nil, rig.Shell, "Type your message", "Allow execution"},
	} {
		t.Run(test.client.String(), func(t *testing.T) {
			p := rig.NewProject(t)
			p.Prepare(test.client)
			p.Coco("install", "--agent", test.client.String())
			term := p.Start(test.client, rig.Session{Args: test.args, Steps: []rig.Step{
				{Call: test.call("touch one")}, {Text: "First done."}, {Call: test.call("touch two")},
			}})
			term.WaitFor(test.ready)
			term.Say("run one")
			term.WaitFor(test.asked)
			term.Key("Enter")
			term.WaitFor("First done")
			term.Say("run two")
			term.WaitFor(test.asked)
			term.Key("Escape")
			term.Say("never mind")
			term.WaitFor(`(?s)never mind.*done`)
			wantReviews(t, p, `[["permission",false,false],["permission",true,false]]`)
		})
	}
}
