package prompt

import (
	"slices"
	"strings"

	"coco/internal/filename"
	"coco/internal/text"
)

// maxWorkChars is how much of a prompt's prose is searched for a request.
const maxWorkChars = 2000

// sentence is lower-case words, with "," for each break between clauses.
type sentence struct {
	words []string
	asks  bool // it ends in a question mark
}

// sentencesOf cuts the first sentences of a prompt into words.
func sentencesOf(words string) []sentence {
	var found []sentence
	budget := maxWorkChars
	for _, typed := range sentences(words) {
		if budget <= 0 {
			break
		}
		typed = text.Clean(text.Clip(typed, budget))
		budget -= len(typed)
		current := sentence{asks: isQuestion(typed)}
		for field := range strings.FieldsSeq(strings.ToLower(typed)) {
			current.words = append(current.words, wordsIn(field)...)
			end := strings.TrimRight(field, `)"'*`)
			if strings.TrimRight(end, ",:;") != end || end == "-" || end == "—" {
				current.words = append(current.words, ",")
			}
		}
		if len(current.words) > 0 {
			found = append(found, current)
		}
	}
	return found
}

// wordsIn keeps a file name whole, less its line number, and splits other compounds.
func wordsIn(field string) []string {
	isMark := func(r rune) bool { return !text.IsWordPart(r) }
	name, _, _ := strings.Cut(strings.TrimLeft(field, "`\"'(@*"), ":")
	name = strings.TrimRightFunc(name, isMark)
	if filename.Is(name) {
		return []string{name}
	}
	field = strings.ReplaceAll(strings.ReplaceAll(field, "'", ""), "’", "")
	if strings.Contains(field, "/") && !strings.HasPrefix(field, "/") {
		return []string{"path"} // a folder's name says nothing of the request
	}
	return strings.FieldsFunc(strings.Replace(field, "re-", "re", 1), isMark)
}

const (
	// openers come before the verb of a request.
	openers text.Words = ", please pls plz can could would will you u we i id ill im lets let us me want wants like need needs have to help go ahead " +
		"ok okay so now next then also and first finally just quickly hey hi hello thanks great cool alright yes yeah sure the your task job goal is " +
		"time start begin by today were going gonna must kindly actually afterwards completely fully 1 2 3 4 5 6 7 8 9"
	questionWords text.Words = "what whats why how hows where wheres when which who whose is are was were does did do should shall has any anyone " +
		"explain describe tell show summarize summarise compare suppose imagine if maybe"
)

// kind returns the largest thing that the sentence asks for.
func (s sentence) kind() Kind {
	found := Unclear
	if s.asks || (len(s.words) <= 6 && greetings.Has(s.words[0])) {
		found = Talk
	}
	for rest := s.words; len(rest) > 0; {
		end := slices.IndexFunc(rest, text.Words(", and then but").Has)
		if end < 0 {
			end = len(rest)
		}
		clause := rest[:end]
		rest = rest[min(end+1, len(rest)):]
		verb := slices.IndexFunc(clause, func(word string) bool { return !openers.Has(word) })
		if verb < 0 {
			continue
		}
		// "Can you add it?" is a request; "can I add it?" and "how to add it" are not.
		polite := text.Words("you u we please pls lets").HasAny(clause[:verb])
		if questionWords.Has(clause[0]) || questionWords.Has(clause[verb]) || (s.asks && !polite && found.Weight() <= Talk.Weight()) {
			return Heavier(found, Talk)
		}
		if text.Words("dont never not no").Has(clause[verb]) && len(clause) > verb+1 {
			return found // what follows is forbidden too
		}
		found = Heavier(found, requestKind(clause[verb], clause[verb+1:], verb > 0 && clause[verb-1] == "the"))
	}
	return found
}

func (s sentence) saysStartFresh() bool {
	for i := range len(s.words) - 1 {
		const starts text.Words = "start starting"
		first, second := s.words[i], s.words[i+1]
		// In "start fresh containers" the word belongs to what follows.
		ends := i+2 == len(s.words) || openers.Has(s.words[i+2]) || linkWords.Has(s.words[i+2]) || isWorkVerb(s.words[i+2]) || s.words[i+2] == "here"
		if (starts.Has(first) && ends && (second == "fresh" || second == "afresh")) || (first == "fresh" && second == "start") || (first == "clean" && second == "slate") {
			return !text.Words("dont not never no without should whether than").HasAny(s.words[max(i-3, 0):i]) && (!s.asks || !questionWords.Has(s.words[0]))
		}
	}
	return false
}
