package prompt

import (
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"coco/internal/text"
)

// Complaint is what a prompt says is wrong. By itself it proves nothing: people
// report one fault after another in a session that is going well.
type Complaint struct {
	// Reports is set if it says that something is broken, or pastes an error.
	Reports bool `json:"reports,omitempty"`
	// Persists is set if it also says that the trouble has outlasted a fix.
	Persists bool `json:"persists,omitempty"`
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
	maxOwnWords      = 150
)

// SharesError reports whether both paste the same error.
func (c Complaint) SharesError(other Complaint) bool {
	return slices.ContainsFunc(c.Errors, func(key uint32) bool { return slices.Contains(other.Errors, key) })
}

// Complaint reads a prompt as a report of trouble.
func (p Prompt) Complaint() Complaint {
	if p.Plan() != "" || p.OwnCommand() {
		return Complaint{}
	}
	said := sentences(p.Words)
	complaint := Complaint{Errors: pastedErrors(p.Words)}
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
		persists := saysItPersists(words, isQuestion(sentence))
		complaint.Persists = complaint.Persists || persists
		complaint.Reports = complaint.Reports || persists || broken.in(words)
		complaint.Settled = complaint.Settled || settled.in(words) && !isQuestion(sentence) && !reservations.in(words)
	}
	complaint.Settled = complaint.Settled && !complaint.Reports
	return complaint
}

// saysItPersists takes "it is still grey" for a complaint, but not "do we still
// need it?" or "it should still run".
func saysItPersists(words []string, asks bool) bool {
	faulty := broken.in(words)
	switch {
	case hypothetical.in(words):
		return false
	case unchanged.in(words):
		return true
	case innocent.in(words):
		return false
	case still.in(words):
		return faulty || why.in(words) || !asks && !questions.open(words)
	case stillOrElse.in(words):
		return faulty || !asks && (negations.in(words) || symptoms.in(words))
	default:
		return again.in(words) && faulty && !retries.in(words)
	}
}

// Resembles reports whether two prompts have much of their wording in common, in any language.
func Resembles(a, b string) bool {
	pairs, others := wordPairs(a), wordPairs(b)
	shared := 0
	for pair := range pairs {
		if others[pair] {
			shared++
		}
	}
	return shared >= 3 && 4*shared >= min(len(pairs), len(others))
}

// wordPairs takes each character for a word where the script uses no spaces.
func wordPairs(s string) map[[2]string]bool {
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if strings.ContainsFunc(word, isUnspaced) {
			words = append(words, strings.Split(word, "")...)
		} else {
			words = append(words, word)
		}
	}
	pairs := map[[2]string]bool{}
	for i := 1; i < len(words); i++ {
		pairs[[2]string{words[i-1], words[i]}] = true
	}
	return pairs
}

// pastedErrors finds the lines that a program wrote about a failure.
func pastedErrors(words string) []uint32 {
	var keys []uint32
	for line := range strings.Lines(text.ClipMiddle(words, readChars)) {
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
	if containsAny(line, "throw ", "raise ", "except ", "catch ", "console.", "return ") {
		return -1 // source code
	}
	for mark := range strings.SplitSeq(string(errorMarks), "|") {
		if at := strings.Index(line, mark); at >= 0 {
			return at
		}
	}
	return -1
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
