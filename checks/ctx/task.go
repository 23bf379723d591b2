package ctx

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/notes"
	"coco/internal/text"
)

// kind is what sort of work some words ask for. The names are stored with a session.
type kind string

const (
	unclear       kind = ""
	talk          kind = "talk"   // a question or a greeting
	errand        kind = "errand" // commit, push, look something up
	testRun       kind = "test-run"
	formatting    kind = "formatting"
	documentation kind = "documentation"
	carryOn       kind = "carry-on" // "continue", "try again"
	singleFile    kind = "single-file"
	edit          kind = "edit" // of a size that the words do not tell
	bugFix        kind = "bug-fix"
	feature       kind = "feature" // non-trivial implementation or review
	structural    kind = "structural"
)

// weight ranks kinds, as a prompt that asks for several things is its largest.
func (k kind) weight() int {
	return slices.Index([]kind{unclear, talk, errand, testRun, formatting, documentation, carryOn, singleFile, edit, bugFix, feature, structural}, k)
}

// Task is what the developer has said of the work.
type Task struct {
	Kind    kind   `json:"kind,omitempty"`
	Minutes int    `json:"minutes,omitempty"` // 0 if no length was given
	Brief   string `json:"brief,omitempty"`   // the brief that came with the task
	// Fresh is "start fresh", and SetAside the hypotheses on record when it was said.
	Fresh    bool `json:"fresh,omitempty"`
	SetAside int  `json:"set_aside,omitempty"`
	// stated is set for a task given for this one check, which the diff does not overrule.
	stated bool
}

// readTask makes out a task from a prompt. It goes by English verbs and their
// objects, and leaves unclear what it cannot tell: a false alarm costs more than
// a miss, and the files that get written will show the rest.
func readTask(root, prompt string) Task {
	var task Task
	sentences := sentencesOf(prompt)
	var all []string
	for _, sentence := range sentences {
		all = append(all, sentence.words...)
		if found := sentence.kind(); found.weight() > task.Kind.weight() {
			task.Kind = found
		}
		task.Fresh = task.Fresh || sentence.saysStartFresh()
		task.Minutes = max(task.Minutes, minutesIn(sentence.words))
	}
	if task.Kind.weight() > singleFile.weight() && isAboutOneFile(all, task.Kind) {
		task.Kind = singleFile
	}
	if task.Kind == structural || briefWords.HasAny(all) {
		needed := 3
		if briefWords.HasAny(all) {
			needed = 1
		}
		if files := notes.References(root, text.ClipMiddle(prompt, 4*maxPromptChars)); len(files) >= needed {
			task.Brief = "the prompt names " + text.Count(len(files), "file")
		}
	}
	return task
}

// StartFresh records that the developer wants none of the earlier state.
func (t *Task) StartFresh(state notes.SessionState) {
	t.Fresh, t.SetAside = true, len(failedHypotheses(state))
}

// Restate returns another task, given in so many words. A fresh start still holds.
func (t Task) Restate(root, words string, state notes.SessionState) Task {
	task := readTask(root, words)
	if task.stated = true; task.Fresh {
		task.StartFresh(state)
	} else {
		task.Fresh, task.SetAside = t.Fresh, t.SetAside
	}
	return task
}

// OrRecorded falls back on current-task where nothing says what the work is.
func (t Task) OrRecorded(root string, state notes.SessionState) Task {
	if t.Kind != unclear && t.Kind != carryOn {
		return t
	}
	// A recorded task is never small talk, even when it is put as a question.
	if recorded := readTask(root, state.Task); recorded.Kind.weight() > talk.weight() {
		t.Kind = recorded.Kind
		if t.Minutes == 0 {
			t.Minutes = recorded.Minutes
		}
	}
	return t
}

const briefWords wordList = "brief scout discovery relevant"

func isAboutOneFile(words []string, asked kind) bool {
	var files []string
	inside := false
	for i, word := range words {
		if i > 0 && word == "file" && wordList("single one this").Has(words[i-1]) && (asked != structural || words[i-1] != "this") {
			return true
		}
		if isFileName(word) && !isDocument(word) && !slices.Contains(files, word) {
			files, inside = append(files, word), i > 0 && wordList("in to").Has(words[i-1])
		}
	}
	const wide wordList = "all every everywhere across whole entire callers usages codebase throughout into like similar following"
	return len(files) == 1 && !wide.HasAny(words) && (asked != structural || (inside && !wordList("service microservice").HasAny(words)))
}

func isFileName(word string) bool {
	const products wordList = "node.js next.js vue.js react.js nuxt.js express.js three.js"
	ext := extension(word)
	return (len(word) > len(ext)+1 && (codeExtensions.Has(ext) || dataExtensions.Has(ext) || proseExtensions.Has(ext)) && !products.Has(word)) ||
		word == "makefile" || word == "dockerfile" || word == ".gitignore"
}

// minutesIn finds "a 10-minute task" and "spend 15 min", but not "a 5 minute timeout".
func minutesIn(words []string) int {
	for i, word := range words {
		unit := strings.TrimLeft(word, "0123456789")
		count, err := strconv.Atoi(word[:len(word)-len(unit)])
		if err != nil {
			continue
		}
		before, after := words[max(i-4, 0):i], words[i+1:]
		if unit == "" && len(after) > 0 {
			unit, after = after[0], after[1:]
		}
		const scoping, work wordList = "spend take timebox timeboxed scoped quick", "task job fix change max tops work"
		if !wordList("min mins minute minutes").Has(unit) || (!scoping.HasAny(before) && !work.HasAny(after[:min(len(after), 2)])) {
			continue
		}
		if count > 1 && wordList("under less").HasAny(before) {
			count--
		}
		return count
	}
	return 0
}
