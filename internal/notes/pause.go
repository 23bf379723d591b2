package notes

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/text"
)

const (
	pausePhase    = "context-hygiene-pause"
	ruledOutLabel = "Ruled out: "
)

// IsPausePhase reports whether current-phase says that a pause is in progress.
func IsPausePhase(phase string) bool { return strings.HasPrefix(canonicalKey(phase), pausePhase) }

// SincePause counts the hypotheses that came after the last context-hygiene
// pause noted in the decisions. A note that does not say how many there were is
// taken to have come when it was due, after another budget of them.
func SincePause(decisions, hypotheses []string, budget int) (since int, paused bool) {
	covered, named, itemised := 0, "", true
	for _, decision := range decisions {
		words := strings.FieldsFunc(strings.ToLower(decision), func(r rune) bool { return !isWordPart(r) })
		if !notesPause(decision) {
			continue
		}
		paused, covered = true, covered+budget
		for i := 1; i < len(words); i++ {
			if count, err := strconv.Atoi(words[i-1]); err == nil && count < 10000 && isOneOf(words[i], "failed hypotheses entries") {
				covered = count
				break
			}
		}
		_, list, _ := strings.Cut(decision, ruledOutLabel)
		named, itemised = named+identity(list)+"\n", strings.HasPrefix(decision, pausePhase+" completed ") && list != ""
	}
	since = max(len(hypotheses)-covered, 0)
	if paused && itemised { // by name, as the list may have been pruned since
		since = max(since, len(unnamed(hypotheses, named)))
	}
	return since, paused
}

func unnamed(hypotheses []string, named string) []string {
	return slices.DeleteFunc(slices.Clone(hypotheses), func(entry string) bool { return strings.Contains(named, identity(gist(entry))) })
}

// gist is a hypothesis as a pause note names it.
func gist(hypothesis string) string { return text.Clip(leadingPart(hypothesis), 80) }

// notesPause is false for a pause that is only planned, or was skipped.
func notesPause(decision string) bool {
	for clause := range strings.FieldsFuncSeq(strings.ToLower(decision), func(r rune) bool { return strings.ContainsRune(".;,:—(", r) }) {
		words := strings.FieldsFunc(clause, func(r rune) bool { return !isWordPart(r) })
		if at := slices.Index(words, "hygiene"); at < 0 || !slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, "pause paused") }) {
			continue
		}
		const unmade = "no not never without skip skipped skipping need needs needed should will todo due recommended required pending deferred postponed"
		_, verdict, _ := strings.Cut(strings.ToLower(decision), clause+":")
		return !slices.ContainsFunc(append(words, firstWord(verdict)), func(word string) bool { return isOneOf(word, unmade) })
	}
	return false
}
