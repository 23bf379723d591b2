//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

func hatchProject(t *testing.T, client *rig.Client) *rig.Project {
	p := rig.NewProject(t)
	p.Prepare(client)
	p.Coco("install", "--agent", client.String())
	p.Write("theirs.txt", "one\n")
	p.Write("mine.txt", "one\n")
	return p
}

func wantToldTimes(t *testing.T, got rig.Result, times map[string]int) {
	t.Helper()
	conversation := got.Requests.Of(rig.Turn).Last().Text()
	for notice, want := range times {
		if count := strings.Count(conversation, notice); count != want {
			t.Errorf("the model was told %q %d times, want %d", notice, count, want)
		}
	}
}

func TestHatchTellsOfAnOutsideChangeAndAThirdFailure(t *testing.T) {
	for _, client := range []*rig.Client{rig.Claude, rig.Codex, rig.Gemini} {
		t.Run(client.String(), func(t *testing.T) {
			p := hatchProject(t, client)
			fail := rig.Step{Call: rig.Shell("date +%T.%N; cat missing.txt")}
			got := p.Run(client, rig.Session{Steps: []rig.Step{
				{Call: rig.ReadFile(p.Path("theirs.txt"))},
				{Call: rig.ReadFile(p.Path("mine.txt"))},
				{Call: rig.Shell("ls"), Before: func() { p.Write("theirs.txt", "changed from outside\n") }},
				{Call: rig.Shell("sed -i s/one/formatted/ mine.txt")},
				fail, fail, fail, fail,
				{Text: "Finished."},
			}})
			wantToldTimes(t, got, map[string]int{
				"coco: theirs.txt changed on disk": 1, "mine.txt changed on disk": 0,
				"times with one cause": 1, "Context health is Yellow": 1,
			})
		})
	}
}

func TestHatchTellsOfATestThatStaysRedBehindAPipe(t *testing.T) {
	for _, client := range []*rig.Client{rig.Claude, rig.Codex, rig.Gemini} {
		t.Run(client.String(), func(t *testing.T) {
			p := hatchProject(t, client)
			p.Write("test.sh", "echo \"FAIL: got $(cat mine.txt)\"; exit 1\n")
			var steps []rig.Step
			for _, guess := range []string{"a", "b", "c", "d", "e", "f"} {
				steps = append(steps, rig.Step{Call: rig.Shell("echo " + guess + " > mine.txt")}, rig.Step{Call: rig.Shell("sh test.sh | tail -3")})
			}
			got := p.Run(client, rig.Session{Steps: append(steps, rig.Step{Text: "All tests pass now."})})
			wantToldTimes(t, got, map[string]int{"This work looks stuck": 1, "Attempt 4 changed mine.txt": 1, "coco restore": 0, "This turn changed code": 0})
			if report := p.Coco("report", "--json"); !strings.Contains(report, `"unverified"`) {
				t.Errorf("the user was not told that the turn ended red:\n%s", report)
			}
		})
	}
}

func TestHatchCountsEditsThatDoNotMatch(t *testing.T) {
	p := hatchProject(t, rig.Claude)
	mismatch := func(text string) rig.Step { return rig.Step{Call: rig.EditFile(p.Path("mine.txt"), text, "new")} }
	got := p.Run(rig.Claude, rig.Session{Steps: []rig.Step{
		{Call: rig.ReadFile(p.Path("mine.txt"))},
		mismatch("two"), mismatch("three"), mismatch("four"), mismatch("five"),
		{Text: "Finished."},
	}})
	wantToldTimes(t, got, map[string]int{"times with one cause": 0}) // the model has read each error itself
	if report := p.Coco("hatch", "--json"); !strings.Contains(report, "`Edit mine.txt` failed 4 times with one cause") {
		t.Errorf("the failures were not counted:\n%s", report)
	}
}

func TestHatchLeavesABackgroundCommandsChangeAlone(t *testing.T) {
	p := hatchProject(t, rig.Claude)
	got := p.Run(rig.Claude, rig.Session{Steps: []rig.Step{
		{Call: rig.ReadFile(p.Path("mine.txt"))},
		{Call: rig.Tool("Bash", `{"command":"sleep 0.5; echo built > mine.txt","run_in_background":true}`)},
		{Call: rig.Shell("until grep -q built mine.txt; do sleep 0.1; done")},
		{Text: "Finished."},
	}})
	if p.Read("mine.txt") != "built\n" {
		t.Fatal("the background command did not run")
	}
	wantToldTimes(t, got, map[string]int{"coco: mine.txt changed on disk": 0})
}
