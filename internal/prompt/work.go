package prompt

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/filename"
	"coco/internal/text"
)

// Kind is what sort of work some words ask for.
type Kind string

// The kinds, lightest first.
const (
	Unclear       Kind = ""
	Talk          Kind = "talk" // a question, a greeting, or an errand such as a commit
	TestRun       Kind = "test-run"
	Formatting    Kind = "formatting"
	Documentation Kind = "documentation"
	SingleFile    Kind = "single-file"
	Edit          Kind = "edit" // of a size that the words do not tell
	BugFix        Kind = "bug-fix"
	Feature       Kind = "feature" // non-trivial implementation or review
	Structural    Kind = "structural"
)

// Weight ranks kinds, as a prompt that asks for several things is its largest.
func (k Kind) Weight() int {
	return slices.Index([]Kind{Unclear, Talk, TestRun, Formatting, Documentation, SingleFile, Edit, BugFix, Feature, Structural}, k)
}

// Heavier returns the larger of two kinds.
func Heavier(a, b Kind) Kind {
	if b.Weight() > a.Weight() {
		return b
	}
	return a
}

// Work is what a prompt says of the work that it asks for.
type Work struct {
	Kind    Kind
	Minutes int  // 0 if no length was given
	Fresh   bool // it says to start fresh
	// Mapped is set if it speaks of a plan, a brief or the relevant files.
	Mapped bool
}

// Work goes by English verbs and their objects, and leaves Unclear what it
// cannot tell: a false alarm costs more than a miss.
func (p Prompt) Work() Work {
	const mapWords text.Words = "brief scout discovery relevant plan"
	var work Work
	var all []string
	for _, sentence := range sentencesOf(p.Words) {
		all = append(all, sentence.words...)
		work.Kind = Heavier(work.Kind, sentence.kind())
		work.Fresh = work.Fresh || sentence.saysStartFresh()
		work.Minutes = max(work.Minutes, minutesIn(sentence.words))
	}
	if p.Plan() != "" { // carrying out a plan is not writing one
		work.Kind = Heavier(work.Kind, Feature)
	}
	if work.Kind.Weight() > SingleFile.Weight() && isAboutOneFile(all, work.Kind) {
		work.Kind = SingleFile
	}
	work.Mapped = mapWords.HasAny(all)
	return work
}

func isAboutOneFile(words []string, asked Kind) bool {
	var files []string
	inside := false
	for i, word := range words {
		if i > 0 && word == "file" && text.Words("single one this").Has(words[i-1]) && (asked != Structural || words[i-1] != "this") {
			return true
		}
		if filename.Is(word) && !filename.IsDocument(word) && !slices.Contains(files, word) {
			files, inside = append(files, word), i > 0 && text.Words("in to").Has(words[i-1])
		}
	}
	const wide text.Words = "all every everywhere across whole entire callers usages codebase throughout into like similar following"
	return len(files) == 1 && !wide.HasAny(words) && (asked != Structural || (inside && !text.Words("service microservice").HasAny(words)))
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
		const scoping, work text.Words = "spend take timebox timeboxed scoped quick", "task job fix change max tops work"
		if !text.Words("min mins minute minutes").Has(unit) || (!scoping.HasAny(before) && !work.HasAny(after[:min(len(after), 2)])) {
			continue
		}
		if count > 1 && text.Words("under less").HasAny(before) {
			count--
		}
		return count
	}
	return 0
}
