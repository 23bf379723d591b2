package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// A failure's cause is known by the lines at its two ends.
const (
	firstLines = 40
	lastLines  = 80
)

// steady is a failure's text without what varies from run to run: timings,
// addresses and temporary paths. Counts, values and line numbers stay, as a
// change in those is progress.
func steady(lines []string, root string) string {
	if len(lines) > firstLines+lastLines {
		lines = slices.Concat(lines[:firstLines], lines[len(lines)-lastLines:])
	}
	whole := text.Clean(strings.Join(lines, "\n"))
	if root != "" {
		whole = strings.ReplaceAll(whole, root, ".") // the work tree may itself lie in a temporary folder
	}
	words := strings.FieldsFunc(strings.ToLower(whole), func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("()[]{}<>'\"`,;=|", r)
	})
	var out strings.Builder
	for i, word := range words {
		var before, after string
		if i > 0 {
			before = words[i-1]
		}
		if i+1 < len(words) {
			after = words[i+1]
		}
		word = steadyWord(before, strings.TrimRight(word, ".:"), after)
		if word != "" {
			out.WriteString(word)
			out.WriteByte(' ')
		}
	}
	return out.String()
}

func steadyWord(before, word, after string) string {
	if strings.ContainsAny(word, `/\`) && containsAny(word, `/tmp/ /var/folders/ \temp\ /temp/ /dev/shm/`) {
		return "tmp"
	}
	if !strings.ContainsAny(word, "0123456789") {
		if isTimeUnit(word) {
			return ""
		}
		return word
	}
	form := shape(word)
	number := form == "9" || form == "9.9"
	switch {
	case number && isTimeUnit(strings.TrimRight(after, ".:")), isDuration(form):
		return ""
	case number && among(strings.TrimRight(before, ":"), "pid pgid process port goroutine thread seed duration duration_ms elapsed time took"):
		return ""
	case strings.Contains(word, "0x"):
		word, _, _ = strings.Cut(word, "0x")
		return word
	case isIdentifier(word):
		return ""
	case containsAny(form, "9:9:9 9-9-9 9/9/9 9.9.9.9 localhost:9 ::9") || form == "9:9.9" || form == ":9" || form == "node:9":
		return form
	default:
		return word
	}
}

// shape folds each run of digits into one 9.
func shape(word string) string {
	form := make([]byte, 0, len(word))
	for i := range len(word) {
		switch {
		case word[i] < '0' || word[i] > '9':
			form = append(form, word[i])
		case len(form) == 0 || form[len(form)-1] != '9':
			form = append(form, '9')
		}
	}
	return string(form)
}

func isTimeUnit(word string) bool {
	return among(word, "ns us µs ms s m h sec secs second seconds millisecond milliseconds min mins minute minutes")
}

// isDuration recognises shapes such as 9.9s and 9m9s.
func isDuration(form string) bool {
	if form[0] != '9' || form[len(form)-1] == '9' {
		return false
	}
	for unit := range strings.FieldsFuncSeq(form, func(r rune) bool { return r == '9' || r == '.' }) {
		if !isTimeUnit(unit) {
			return false
		}
	}
	return true
}

// isIdentifier recognises bare addresses, UUIDs and Unix times.
func isIdentifier(word string) bool {
	word = word[strings.LastIndexByte(word, '@')+1:]
	if strings.Trim(word, "0123456789") == "" {
		return len(word) >= 10
	}
	return len(word) >= 7 && strings.Trim(word, "0123456789abcdef-") == ""
}
