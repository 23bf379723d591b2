package prompt

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The prompts were written, and are model-labelled, for tuning these rules; they
// are no measure of accuracy on real ones.
func TestWorkSortsPrompts(t *testing.T) {
	allowed := map[string][]Kind{
		"talk": {Talk}, "quiet": {Unclear, Talk}, "trivial": {TestRun, Formatting, Documentation, SingleFile},
		"unsized": {Edit, BugFix}, "goes on": {Unclear}, "feature": {Feature}, "structural": {Structural},
	}
	table, err := os.ReadFile("testdata/prompts.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(table)) {
		label, prompt, _ := strings.Cut(strings.TrimSpace(row), "\t")
		if got := Read(strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(prompt)).Work().Kind; !slices.Contains(allowed[label], got) {
			t.Errorf("%s: got %q, want %s", prompt, got, label)
		}
	}
}

func TestWorkFindsExemptions(t *testing.T) {
	for prompt, want := range map[string]Work{
		"Start fresh.": {Fresh: true}, "we're starting fresh today": {Fresh: true}, "can we start fresh?": {Fresh: true},
		"don't start fresh": {}, "Should I start fresh?": {}, "start fresh containers for each test": {},
		"quick 15 min job": {Minutes: 15}, "this should take under 30 minutes": {Minutes: 29}, "spend 20mins on it": {Minutes: 20},
		"add a 5 minute timeout":                                 {},
		"Build a new service, with a brief comment on each step": {Mapped: true},
	} {
		got := Read(prompt).Work()
		got.Kind = Unclear
		if got != want {
			t.Errorf("%s: got %+v, want %+v", prompt, got, want)
		}
	}
}

func FuzzWork(f *testing.F) {
	f.Add("Hey! Could you create a new module in `a/b.go:3`? 10 min job.\n```\nx\n```")
	f.Fuzz(func(t *testing.T, prompt string) {
		if task := Read(prompt).Work(); task.Kind.Weight() < 0 || task.Minutes < 0 {
			t.Errorf("%q gave %+v", prompt, task)
		}
	})
}

func BenchmarkWork(b *testing.B) {
	prompt := strings.Repeat("Please look at why the nightly import is slow, and make the queue drain faster. ", 1000)
	for b.Loop() {
		Read(prompt).Work()
	}
}
