package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// interleaving is a person and two agents at work on the same few files.
type interleaving struct {
	*testTree
	random *rand.Rand
	agents [2]*testAgent
	lines  int
	// typed holds every line of the person's, and whether an agent has ever removed it.
	typed map[string]bool
	log   []string
}

func (w *interleaving) file() string { return []string{"a", "b", "dir/c", "dir/d"}[w.random.IntN(4)] }

// withLine is a file's content with a new line somewhere in it.
func (w *interleaving) withLine(name, author string) (content, line string) {
	old, _ := os.ReadFile(w.path(name))
	lines := slices.Collect(strings.Lines(string(old)))
	w.lines++
	line = fmt.Sprintf("%s%d.\n", author, w.lines)
	return strings.Join(slices.Insert(lines, w.random.IntN(len(lines)+1), line), ""), line
}

func personsLines(dir string) (lines []string) {
	for _, name := range []string{"a", "b", "dir/c", "dir/d"} {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		lines = append(lines, regexp.MustCompile(`person\d+\.\n`).FindAllString(string(content), -1)...)
	}
	return lines
}

func (w *interleaving) failf(format string, args ...any) {
	w.t.Helper()
	w.t.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(w.log, "\n"))
}

func (w *interleaving) steps() []gjson.Result {
	return gjson.Get(w.coco("history", "--json"), "steps").Array()
}

func (w *interleaving) move() {
	agent, name := w.agents[w.random.IntN(2)], w.file()
	had := personsLines(w.dir)
	isUndo := false
	draw := w.random.IntN(14)
	switch {
	case draw < 4:
		content, line := w.withLine(name, "person")
		w.log, w.typed[line] = append(w.log, "the person types "+line[:len(line)-1]+" in "+name), false
		w.write(name, content, 0o644)
	case draw < 6:
		content, _ := w.withLine(name, "tool")
		w.log = append(w.log, agent.session+" edits "+name)
		agent.writes(name, content)
	case draw < 8:
		content, _ := w.withLine(name, "script")
		w.log = append(w.log, agent.session+" runs a script on "+name)
		agent.call("Bash", toolInput{Command: "./script"}, func() { w.write(name, content, 0o644) })
	case draw < 10:
		commands := []string{"rm -f " + name, "git reset -q --hard && git clean -qfd", "git add -A", "git add -A && git commit -q --allow-empty -m Work", "rm -rf dir"}
		command := commands[w.random.IntN(len(commands))]
		w.log = append(w.log, agent.session+" runs "+command)
		agent.runs(command)
	case draw < 11:
		w.log = append(w.log, agent.session+" gets a prompt")
		agent.prompt()
	default:
		isUndo = true
		w.undo()
	}
	has := personsLines(w.dir)
	gone := slices.DeleteFunc(had, func(line string) bool { return slices.Contains(has, line) })
	for _, line := range gone {
		// Only by reversing what brought a line back may an undo take it away.
		if isUndo && !w.typed[line] {
			w.failf("undo removed %q", line)
		}
		w.typed[line] = true
	}
	if len(gone) > 0 {
		w.wantHeld(gone)
	}
}

func (w *interleaving) wantHeld(lines []string) {
	dir := filepath.Join(w.work, fmt.Sprint("restored", len(w.log)))
	w.coco("restore", "--before", w.steps()[0].Get("id").Str, "--to", dir)
	for _, line := range lines {
		if !slices.Contains(personsLines(dir), line) {
			w.failf("the history does not hold %q", line)
		}
	}
}

func (w *interleaving) undo() {
	args := []string{"undo", "--json"}
	steps := slices.DeleteFunc(w.steps(), func(step gjson.Result) bool { return step.Get("by").Str == "person" })
	if len(steps) > 0 && w.random.IntN(2) == 0 {
		args = append(args, steps[w.random.IntN(len(steps))].Get("id").Str)
	} else if w.random.IntN(2) == 0 {
		args = append(args, "--turn")
	}
	was := w.state()
	output, err := w.try(binary, args...)
	w.log = append(w.log, fmt.Sprint("coco ", args, " ", err))
	id := gjson.Get(output, "id").Str
	switch {
	case err != nil && gjson.Get(output, "staging_kept.#").Int() > 0:
	case err != nil && !regexp.MustCompile("conflict with step|has no step").MatchString(output):
		w.failf("undo failed: %s", output)
	case err != nil && w.state() != was:
		w.failf("a refused undo changed something: %s", output)
	case err == nil && id != "" && w.random.IntN(3) == 0:
		undone := w.state()
		redo := gjson.Get(w.coco("undo", "--json", id), "id").Str
		w.wantState(was, "a redo")
		w.coco("undo", redo)
		w.wantState(undone, "undoing the redo")
	}
}

// HISTORY_SEEDS runs more than the usual few.
func TestNothingThePersonTypedIsLost(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("HISTORY_SEEDS"))
	for seed := range cmp.Or(seeds, 6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := &interleaving{testTree: newTestTree(t, t.TempDir()), random: rand.New(rand.NewPCG(uint64(seed), 14)), typed: map[string]bool{}}
			w.write("a", prose("a", 12), 0o644)
			w.write("dir/c", prose("c", 12), 0o644)
			w.sh("mkdir -p .git/info && echo .cocoplus >.git/info/exclude && git add -A && git commit -qm Start")
			for i := range w.agents {
				w.agents[i] = &testAgent{testTree: w.testTree, session: fmt.Sprint("s", i)}
				w.agents[i].prompt()
			}
			for range 40 {
				w.move()
			}
		})
	}
}

// A look replaces each of its files whole, and in this order. What a kill can leave is
// therefore the history before the look, with the first few of these from after it.
func TestKilledLook(t *testing.T) {
	t.Parallel()
	written := []string{"blobs", "steps", "index-*", "state"}
	for count := range written {
		a := messyTree(t, "")
		was := a.everything()
		wipe := toolInput{Command: "git reset -q --hard && git clean -qfd"}
		a.call("Bash", wipe, func() {
			a.sh(wipe.Command + ` && ln -s "$XDG_STATE_HOME"/coco/repositories/*/trees/*/history ../history && cp -a ../history/ ../before`)
		})
		a.sh("cd ../history && cp -a " + strings.Join(written[:count+1], " ") + ` "$HOME"/../before && rm -r ./* && cp -a "$HOME"/../before/* .`)
		a.sh("echo cut short >../history/blobs/draft-1")
		a.coco("undo")
		got := a.everything()
		if got != was {
			t.Fatalf("after a kill that left %q, undo gave\n%s\nwant\n%s", written[:count+1], got, was)
		}
	}
}

func TestKilledHistoryUndo(t *testing.T) {
	t.Parallel()
	for step, killed := 1, true; killed; step++ {
		a := messyTree(t, "")
		was := a.everything()
		a.runs("git reset -q --hard && git clean -qfd && git gc -q --prune=now")
		id := gjson.Get(a.coco("history", "--json"), "steps.0.id").Str
		killed = a.killedAt(step, []string{"before", "after"}[step%2], "undo")
		a.coco("undo", id)
		got := a.everything()
		if got != was {
			t.Fatalf("after a kill at git call %d, a second undo gave\n%s\nwant\n%s", step, got, was)
		}
		if !killed && step < 5 {
			t.Fatalf("coco was killed at only %d points", step-1)
		}
	}
}
