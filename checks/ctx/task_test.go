package ctx

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// The prompts were written, and are model-labelled, for tuning these rules; they
// are no measure of accuracy on real ones. Only "feature" and "structural"
// prompts bring a warning about session state.
func TestReadTaskSortsPrompts(t *testing.T) {
	allowed := map[string][]kind{
		"talk": {talk}, "quiet": {unclear, talk, errand}, "trivial": {testRun, formatting, documentation, singleFile},
		"unsized": {edit, bugFix, carryOn}, "feature": {feature}, "structural": {structural},
	}
	table, err := os.ReadFile("testdata/prompts.tsv")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	for row := range strings.Lines(string(table)) {
		label, prompt, _ := strings.Cut(strings.TrimSpace(row), "\t")
		if got := readTask(root, strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(prompt)).Kind; !slices.Contains(allowed[label], got) {
			t.Errorf("%s: got %q, want %s", prompt, got, label)
		}
	}
}

func TestReadTaskFindsExemptions(t *testing.T) {
	for prompt, want := range map[string]Task{
		"Start fresh.": {Fresh: true}, "we're starting fresh today": {Fresh: true}, "can we start fresh?": {Fresh: true},
		"don't start fresh": {}, "Should I start fresh?": {}, "start fresh containers for each test": {},
		"quick 15 min job": {Minutes: 15}, "this should take under 30 minutes": {Minutes: 29}, "spend 20mins on it": {Minutes: 20},
		"add a 5 minute timeout":                                 {},
		"Build a new service; see src/a.go, src/b.go and lib/c/": {Brief: "the prompt names 3 files"},
		"Build a new service, with a brief comment on each step": {},
	} {
		got := readTask(t.TempDir(), prompt)
		if got.Kind = unclear; got != want {
			t.Errorf("%s: got %+v, want %+v", prompt, got, want)
		}
	}
}

func FuzzReadTask(f *testing.F) {
	f.Add("Hey! Could you create a new module in `a/b.go:3`? 10 min job.\n```\nx\n```")
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, prompt string) {
		if task := readTask(root, prompt); task.Kind.weight() < 0 || task.Minutes < 0 {
			t.Errorf("%q gave %+v", prompt, task)
		}
	})
}

func BenchmarkReadTask(b *testing.B) {
	prompt := strings.Repeat("Please look at why the nightly import is slow, and make the queue drain faster. ", 1000)
	for b.Loop() {
		readTask("", prompt)
	}
}
