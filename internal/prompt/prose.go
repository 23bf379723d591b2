package prompt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"coco/internal/text"
)

// readChars is how much of a prompt is read. The request is at one end of a long paste.
const readChars = 16000

// Prose returns the lines that the person wrote, without code blocks, quotations and what a program printed.
func Prose(words string) []string {
	var lines []string
	inCode := false
	for line := range strings.Lines(text.ClipMiddle(words, readChars)) {
		if isFence(line) {
			inCode = !inCode
		} else if !inCode && !isPasted(line) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func isFence(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "```") }

func isPasted(line string) bool {
	const logWords text.Words = "ERROR WARN INFO DEBUG FAIL FAILED npm Traceback error:"
	content := strings.TrimSpace(line)
	if content == "" || text.HasAnyPrefix(content, ">", "$", "[", "{", "+", "|", "⎿", "●", "⏺", "//") {
		isLabel := len(content) > 1 && content[0] == '[' && (content[1] == ' ' || content[1] >= utf8.RuneSelf) // a box to tick, or a button's name
		return !isLabel
	}
	indented := line[0] == '\t' || strings.HasPrefix(line, "    ")
	stamped := len(content) > 10 && strings.Trim(content[:4], "0123456789:") == ""
	first, _, _ := strings.Cut(content, " ")
	isLog := stamped || strings.Contains(content, " ... ") || logWords.Has(first)
	return (indented && content[0] != '-') || isLog || isFrame(content) || isDrawing(content)
}

// sentences splits the prose, and keeps each sentence as it was typed.
func sentences(words string) []string {
	var found []string
	for _, line := range Prose(words) {
		found = append(found, sentencesIn(line)...)
	}
	return found
}

func sentencesIn(line string) []string {
	var found []string
	line = withoutBullet(line)
	start := 0
	for at, r := range line {
		end := at + utf8.RuneLen(r)
		if strings.ContainsRune("。！？", r) || (strings.ContainsRune(".!?", r) && endsSentence(line[:end], line[end:])) {
			found = append(found, strings.TrimSpace(line[start:end]))
			start = end
		}
	}
	if rest := strings.TrimSpace(line[start:]); rest != "" {
		found = append(found, rest)
	}
	return found
}

func endsSentence(before, after string) bool {
	return strings.HasPrefix(after, " ") && !strings.HasSuffix(before, "e.g.") && !strings.HasSuffix(before, "i.e.") &&
		!strings.HasSuffix(before, " .") && strings.Count(before, "`")%2 == 0
}

func withoutBullet(line string) string {
	mark, rest, found := strings.Cut(line, " ")
	if found && len(mark) <= 3 && strings.Trim(mark, "0123456789.)-*•") == "" && strings.Trim(mark, "0123456789") != "" {
		return strings.TrimSpace(rest)
	}
	return line
}

// Split returns the words of a text in lower case. Apostrophes, paths and commands stay whole.
func Split(s string) []string {
	s = strings.ToLower(strings.ReplaceAll(s, "’", "'"))
	return strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(".,!?:;`\"()*—…¿¡，。！？：；、（）", r)
	})
}

// Length counts words. In scripts that use no spaces, two characters count as one.
func Length(s string) int {
	halves, inWord := 0, false
	for _, r := range s {
		switch {
		case text.IsUnspaced(r):
			halves++
			inWord = false
		case unicode.IsSpace(r):
			inWord = false
		case !inWord && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			halves += 2
			inWord = true
		}
	}
	return (halves + 1) / 2
}

func without(leading text.Words, words []string) []string {
	at := slices.IndexFunc(words, func(word string) bool { return !leading.Has(word) })
	if at < 0 {
		return nil
	}
	return words[at:]
}

func first(words []string, count int) []string { return words[:min(len(words), count)] }

func isQuestion(sentence string) bool {
	sentence = strings.TrimRight(sentence, " \n*)\"'")
	return slices.ContainsFunc([]string{"?", "？", "؟", "吗", "呢", "すか。", "すか", "しょうか。", "까요"}, func(mark string) bool { return strings.HasSuffix(sentence, mark) })
}
