package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// pruning is a run in which every added line is unique, so that what each undo must take away is known.
type pruning struct {
	*interleaving
	// writers has the step that added each line.
	writers map[string]string
}

var addedLine = regexp.MustCompile(`(?m)^\+((?:person|agent)\d+\.)$`)

func (w *pruning) present() (lines []string) {
	for _, name := range []string{"a", "dir/c"} {
		content, _ := os.ReadFile(w.path(name))
		lines = append(lines, strings.Split(string(content), "\n")...)
	}
	return lines
}

func (w *pruning) grow() {
	author := []string{"person", "agent", "agent"}[w.random.IntN(3)]
	var added []string
	edit := func() {
		for range 1 + w.random.IntN(4) {
			name := []string{"a", "dir/c"}[w.random.IntN(2)]
			content, line := w.withLine(name, author)
			added = append(added, strings.TrimSpace(line))
			w.write(name, content, 0o644)
		}
	}
	if author == "person" {
		edit()
	} else {
		w.agents[0].call("Bash", toolInput{Command: "./script a dir/c"}, edit)
	}
	id := w.steps()[0].Get("id").Str
	for _, line := range added {
		w.writers[line] = id
	}
	w.log = append(w.log, fmt.Sprint(id, " adds ", added))
}

// addedBy reads the lines that a step or a hunk adds from the output of `coco diff`.
func (w *pruning) addedBy(word string) (lines []string) {
	id, number, isHunk := strings.Cut(word, ":")
	patch := w.coco("diff", id)
	if at, _ := strconv.Atoi(number); isHunk {
		patch = strings.Split(patch, "\n@@ ")[at]
	}
	for _, match := range addedLine.FindAllStringSubmatch(patch, -1) {
		lines = append(lines, match[1])
	}
	return lines
}

// drop undoes some of the agent's steps and hunks. On a conflict it takes the advice.
func (w *pruning) drop() {
	steps := slices.DeleteFunc(w.steps(), func(step gjson.Result) bool { return step.Get("by").Str != "agent" })
	var words []string
	for range min(len(steps), 1+w.random.IntN(3)) {
		word := steps[w.random.IntN(len(steps))].Get("id").Str
		if w.random.IntN(3) > 0 {
			word += fmt.Sprint(":", 1+w.random.IntN(strings.Count(w.coco("diff", word), "\n@@ ")))
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		return
	}
	was, wanted := w.state(), w.present()
	output, err := w.try(binary, append([]string{"undo"}, words...)...)
	w.log = append(w.log, fmt.Sprint("coco undo ", words, " ", err))
	if err != nil {
		if !strings.Contains(output, "conflict with step") || w.state() != was {
			w.failf("an undo failed, or changed something as it refused: %s", output)
		}
		advice := regexp.MustCompile(`(?m)^  coco undo (.*)$`).FindStringSubmatch(output)
		if advice == nil || w.takesAnUndo(advice[1]) {
			return
		}
		words = strings.Fields(advice[1])
		w.log = append(w.log, "as advised, "+advice[0])
		w.coco(append([]string{"undo"}, words...)...)
	}
	for _, word := range words {
		gone := w.addedBy(word)
		wanted = slices.DeleteFunc(wanted, func(line string) bool { return slices.Contains(gone, line) })
	}
	if got := w.present(); !slices.Equal(got, wanted) {
		w.failf("the lines are\n%q\nwant\n%q", got, wanted)
	}
}

// takesAnUndo reports whether some ids would bring lines back, which this test does not predict.
func (w *pruning) takesAnUndo(ids string) bool {
	return slices.ContainsFunc(w.steps(), func(step gjson.Result) bool {
		return step.Get("by").Str == "undo" && slices.Contains(strings.Fields(ids), step.Get("id").Str)
	})
}

func (w *pruning) wantBlame(name string) {
	for _, line := range gjson.Get(w.coco("blame", "--json", name), "lines").Array() {
		if text := line.Get("text").Str; line.Get("step").Str != w.writers[text] {
			w.failf("%q is blamed on %q, want %q", text, line.Get("step").Str, w.writers[text])
		}
	}
}

// HISTORY_SEEDS runs more than the usual few.
func TestDroppingHunksAndStepsTakesAwayJustTheirLines(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("HISTORY_SEEDS"))
	for seed := range cmp.Or(seeds, 3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			tree := newTestTree(t, t.TempDir())
			w := &pruning{&interleaving{testTree: tree, random: rand.New(rand.NewPCG(uint64(seed), 22))}, map[string]string{}}
			w.write("a", prose("a", 30), 0o644)
			w.write("dir/c", prose("c", 12), 0o644)
			w.sh("mkdir -p .git/info && echo .cocoplus >.git/info/exclude && git add -A && git commit -qm Start")
			w.agents[0] = &testAgent{testTree: tree, session: "s0"}
			w.agents[0].prompt()
			for range 6 {
				w.grow()
				w.grow()
				w.drop()
			}
			w.wantBlame("a")
			w.wantBlame("dir/c")
		})
	}
}
