package notes

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"coco/internal/clock"
	"coco/internal/markdown"
	"coco/internal/text"
)

const (
	pausePhase     = "context-hygiene-pause"
	pauseOpening   = pausePhase + " completed "
	ruledOutLabel  = "Ruled out: "
	confirmedLabel = " Confirmed: "
)

// IsPausePhase reports whether current-phase says that a pause is in progress.
func IsPausePhase(phase string) bool {
	return strings.HasPrefix(markdown.CanonicalKey(phase), pausePhase)
}

// SincePause counts the hypotheses that came after the last context-hygiene
// pause noted in the decisions. A note that does not say how many there were is
// taken to have come when it was due, after another budget of them.
func SincePause(decisions, hypotheses []string, budget int) (since int, paused bool) {
	covered, itemised := 0, false
	for _, decision := range decisions {
		if !notesPause(decision) {
			continue
		}
		words := wordsOf(decision)
		paused, covered = true, covered+budget
		for i := 1; i < len(words); i++ {
			count, err := strconv.Atoi(words[i-1])
			if err == nil && count < 10000 && text.Words("failed hypotheses entries").Has(words[i]) {
				covered = count
				break
			}
		}
		itemised = strings.HasPrefix(decision, pauseOpening) && strings.Contains(decision, ruledOutLabel)
	}
	since = max(len(hypotheses)-covered, 0)
	if itemised { // by name, as the list may have been pruned since
		since = max(since, len(unnamed(hypotheses, decisions)))
	}
	return since, paused
}

// unnamed returns the hypotheses that no pause note lists.
func unnamed(hypotheses, decisions []string) []string {
	named := map[string]bool{}
	for _, decision := range decisions {
		_, list, found := strings.Cut(decision, ruledOutLabel)
		if found && strings.HasPrefix(decision, pauseOpening) {
			list, _, _ = strings.Cut(list, confirmedLabel)
			for name := range strings.SplitSeq(list, ";") {
				named[identity(name)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(hypotheses), func(entry string) bool { return named[identity(gist(entry))] })
}

// pauseNote sums up what has been ruled out since the last pause.
func pauseNote(record Record, confirmed string, now time.Time) string {
	note := pauseOpening + clock.Stamp(now) + " after " + strconv.Itoa(len(record.FailedHypotheses)) + " failed hypotheses."
	var gists []string
	for _, hypothesis := range unnamed(record.FailedHypotheses, record.Decisions) {
		gists = append(gists, gist(hypothesis))
	}
	if len(gists) > 0 {
		note += " " + ruledOutLabel + strings.Join(gists, "; ") + "."
	}
	if confirmed != "" {
		note += confirmedLabel + confirmed
	}
	return note
}

// gist is a hypothesis as a pause note names it.
func gist(hypothesis string) string {
	return strings.TrimRight(text.Clip(strings.ReplaceAll(leadingPart(hypothesis), ";", ","), 80), ".")
}

// notesPause is false for a pause that is only planned, or was skipped.
func notesPause(decision string) bool {
	for clause := range strings.FieldsFuncSeq(strings.ToLower(decision), func(r rune) bool { return strings.ContainsRune(".;,:—(", r) }) {
		words := wordsOf(clause)
		at := slices.Index(words, "hygiene")
		if at < 0 || !text.Words("pause paused").HasAny(words) {
			continue
		}
		_, verdict, _ := strings.Cut(strings.ToLower(decision), clause+":")
		return !isUndone(append(words, firstWord(verdict)))
	}
	return false
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !text.IsWordPart(r) })
}

// isUndone reports whether words say that something has not been done.
func isUndone(words []string) bool {
	const undone text.Words = "no not t never none without skip skipped skipping need needs needed should will todo due recommended required " +
		"pending deferred postponed missing unavailable planned later"
	return undone.HasAny(words)
}
