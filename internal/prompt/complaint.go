package prompt

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Complaint is what a prompt says is wrong. By itself it proves nothing: people
// report one fault after another in a session that is going well.
type Complaint struct {
	// Reports is set if it says that something is broken, or pastes an error.
	Reports bool
	// Persists is set if it also says that the trouble has outlasted a fix.
	Persists bool
	// Settled is set if it says that the last piece of work has succeeded. It may go on to report other trouble.
	Settled bool
	// Errors stand for the error lines in it, whatever their numbers.
	Errors []uint32
}

const (
	maxErrors = 8
	// A complaint comes at one end of a prompt, and in a short sentence. In the
	// middle of a long text the same words describe, specify or review.
	openingSentences = 3
	maxSentenceChars = 240
	maxOwnWords      = 150
)

// Complaint reads a prompt as a report of trouble.
func (p Prompt) Complaint() Complaint {
	if p.Plan() != "" || p.OwnCommand() || isDocument(p.Words) {
		return Complaint{}
	}
	typed := text.ClipMiddle(p.Words, readChars)
	complaint := Complaint{Errors: pastedErrors(typed)}
	complaint.Reports = len(complaint.Errors) > 0 || slices.ContainsFunc(strings.Split(typed, "\n"), isFrame)
	for at, sentence := range tellingSentences(withoutPassages(typed)) {
		said := personTags(sentence)
		if at == 0 && said.has(reviews) {
			return Complaint{}
		}
		if said.has(works) && !said.has(doubts|fault) && !isQuestion(sentence) {
			complaint.Settled = true
		}
		complaint.Persists = complaint.Persists || said.has(persists)
		complaint.Reports = complaint.Reports || said.has(persists|fault)
	}
	complaint.Settled = complaint.Settled && !complaint.Persists
	return complaint
}

// tellingSentences are the first few and the last, or only the first of a long prompt.
func tellingSentences(typed string) []string {
	all := sentences(typed)
	switch {
	case Length(strings.Join(all, " ")) > maxOwnWords:
		return first(all, 1)
	case len(all) > openingSentences:
		return append(all[:openingSentences], all[len(all)-1])
	default:
		return all
	}
}

// personTags takes "it is still grey" for a fix that did not help, but not "it should still run".
func personTags(sentence string) tags {
	var all tags
	for _, clause := range clausesIn(text.Clip(sentence, maxSentenceChars)) {
		said := tagsOf(personRows, clause)
		if said.has(supposes) {
			said &^= still | fault | works
		}
		if said.has(still) || said.has(again) && said.has(fault) {
			said |= persists
		}
		all |= said
	}
	return all
}

// withoutPassages drops long quotations, which are someone else's words. A short one is likely to be a label or a message.
func withoutPassages(words string) string {
	const labelWords = 14
	parts := strings.Split(words, `"`)
	for at := 1; at < len(parts)-1; at += 2 {
		if Length(parts[at]) > labelWords {
			parts[at] = ""
		}
	}
	return strings.Join(parts, `"`)
}

// isDocument recognises a specification, or the long template of a command, which speaks of errors that nobody has seen.
func isDocument(words string) bool {
	prose := "\n" + strings.Join(Prose(words), "\n")
	return strings.Count(prose, "\n#") >= 2 && Length(prose) > maxOwnWords
}

// pastedErrors finds the lines that a program wrote about a failure.
func pastedErrors(words string) []uint32 {
	const leastWords, mostWords = 3, 12
	var keys []uint32
	for line := range strings.Lines(words) {
		message := text.Letters(errorIn(line))
		if len(message) < leastWords {
			continue
		}
		if key := text.Fingerprint(first(message, mostWords)); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		if len(keys) == maxErrors {
			break
		}
	}
	return keys
}

// errorIn is a line from where a program's error begins, or "".
func errorIn(line string) string {
	if text.ContainsAny(line, "throw ", "raise ", "except ", "catch ", "console.", "return ", "Error handling", "Error Handling") {
		return "" // source code, or a specification
	}
	for mark := range strings.SplitSeq(string(errorMarks), "|") {
		if at := strings.Index(line, mark); at >= 0 {
			return line[at:]
		}
	}
	return ""
}
