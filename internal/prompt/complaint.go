package prompt

import (
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"coco/internal/text"
)

// Complaint is what a prompt says is wrong. By itself it proves nothing: people
// report one fault after another in a session that is going well.
type Complaint struct {
	// Reports is set if it says that something is broken, or pastes an error.
	Reports bool `json:"reports,omitempty"`
	// Persists is set if it also says that the trouble has outlasted a fix.
	Persists bool `json:"persists,omitempty"`
	// Objects is set if it only says no, or that something is not so. Straight
	// after a report that is likely to be another; by itself it is nothing.
	Objects bool `json:"-"`
	// Settled is set if it says instead that things work now.
	Settled bool `json:"-"`
	// Errors stand for the error lines in it, whatever their numbers.
	Errors []uint32 `json:"errors,omitempty"`
}

const (
	maxErrors = 8
	// A complaint comes at one end of a prompt, and in a short sentence. In the
	// middle of a long text the same words describe, specify or review.
	openingSentences = 3
	maxSentenceWords = 30
	maxQuestionWords = 14
	maxOwnWords      = 150
	findingWords     = 12
)

// SharesError reports whether both paste the same error.
func (c Complaint) SharesError(other Complaint) bool {
	return slices.ContainsFunc(c.Errors, func(key uint32) bool { return slices.Contains(other.Errors, key) })
}

// Complaint reads a prompt as a report of trouble.
func (p Prompt) Complaint() Complaint {
	if p.Plan() != "" || p.OwnCommand() || isDocument(p.Words) || findings.in(first(p.opening, findingWords)) {
		return Complaint{}
	}
	typed := text.ClipMiddle(p.Words, readChars)
	said := sentences(strings.Map(simplify, withoutPassages(typed)))
	complaint := Complaint{Errors: pastedErrors(typed)}
	complaint.Reports = len(complaint.Errors) > 0
	switch {
	case Length(strings.Join(said, " ")) > maxOwnWords:
		said = first(said, 1)
	case len(said) > openingSentences:
		said = append(said[:openingSentences], said[len(said)-1])
	}
	for _, sentence := range said {
		words := first(Split(sentence), maxSentenceWords)
		if supposing.open(without("ok okay and but so also now then please hmm wait", words)) {
			continue
		}
		persists := saysItPersists(sentence) || saysItPersists(statement(sentence))
		complaint.Persists = complaint.Persists || persists
		complaint.Reports = complaint.Reports || persists || isFault(words)
		complaint.Settled = complaint.Settled || settled.in(words) && !isQuestion(sentence) && !reservations.in(words)
	}
	complaint.Settled = complaint.Settled && !complaint.Reports
	complaint.Objects = !complaint.Settled && Length(typed) <= maxSentenceWords && slices.ContainsFunc(first(said, 2), objects)
	return complaint
}

// isDocument recognises a specification, or the long template of a command, which speaks of errors that nobody has seen.
func isDocument(words string) bool {
	prose := "\n" + strings.Join(Prose(words), "\n")
	return strings.Count(prose, "\n#") >= 2 && Length(prose) > maxOwnWords
}

// withoutPassages drops long quotations, which are someone else's words. A short one is likely to be a label or a message.
func withoutPassages(words string) string {
	parts := strings.Split(words, `"`)
	for at := 1; at < len(parts)-1; at += 2 {
		if Length(parts[at]) > maxQuestionWords {
			parts[at] = ""
		}
	}
	return strings.Join(parts, `"`)
}

func simplify(letter rune) rune {
	if at := strings.IndexRune(traditional, letter); at >= 0 {
		letter, _ = utf8.DecodeRuneInString(simplified[at:])
	}
	return letter
}

// statement is what a sentence says before it goes on to ask or propose something.
func statement(sentence string) string {
	opening, _, _ := strings.Cut(strings.Replace(sentence, " - ", ", ", 1), ", ")
	if words := Split(opening); len(words) > maxQuestionWords || questions.open(words) {
		return ""
	}
	return opening
}

// isFault reports whether a sentence says that something is broken, or does not do what it should.
func isFault(words []string) bool { return broken.in(words) || denies(effects, words) }

// denies reports whether a denial stands beside one of the stems, and gives no order.
func denies(stems phrases, words []string) bool {
	for at, word := range words {
		near := words[max(at-1, 0):min(at+3, len(words))] // some languages put the denial after the verb
		if strings.ContainsFunc(word, isUnspaced) {
			near = []string{word} // it is a whole clause
		}
		if denials.in(words[at:at+1]) && stems.stemIn(near) && !forbidding.in(first(near, 3)) {
			return true
		}
	}
	return false
}

func objects(sentence string) bool {
	words := first(Split(sentence), maxSentenceWords)
	return !isQuestion(sentence) && !supposing.open(words) && !forbidding.in(words) && (negations.in(words) || objections.in(words) || buts.open(words))
}

// saysItPersists takes "it is still grey" for a complaint, but not "do we still
// need it?" or "it should still run".
func saysItPersists(sentence string) bool {
	words, asks := first(Split(sentence), maxSentenceWords), isQuestion(sentence)
	faulty := isFault(words)
	switch {
	case hypothetical.in(words), asks && len(words) > maxQuestionWords && questions.open(words):
		return false
	case unchanged.in(words), denies(mendings, words):
		return true
	case innocent.in(words), asks && len(words) > maxQuestionWords:
		return false
	case still.in(words):
		return faulty || still.open(words) || why.in(words) || !asks && !questions.open(words)
	case stillOrElse.in(words):
		return faulty || !asks && (negations.in(words) || symptoms.in(words))
	default:
		return again.in(words) && faulty && !retries.in(words)
	}
}

// pastedErrors finds the lines that a program wrote about a failure.
func pastedErrors(words string) []uint32 {
	var keys []uint32
	for line := range strings.Lines(words) {
		at := errorAt(line)
		if at < 0 {
			continue
		}
		message := strings.FieldsFunc(line[at:], func(r rune) bool { return !unicode.IsLetter(r) })
		if len(message) < 3 {
			continue
		}
		key := crc32.ChecksumIEEE([]byte(strings.Join(first(message, 12), " ")))
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		if len(keys) == maxErrors {
			break
		}
	}
	return keys
}

// errorAt is where in a line a program's error begins, or -1.
func errorAt(line string) int {
	if text.ContainsAny(line, "throw ", "raise ", "except ", "catch ", "console.", "return ") {
		return -1 // source code
	}
	for mark := range strings.SplitSeq(string(errorMarks), "|") {
		at := strings.Index(line, mark)
		if at >= 0 {
			return at
		}
	}
	return -1
}
