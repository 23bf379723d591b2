package ctx

import (
	"slices"
	"strings"
	"unicode"

	"coco/internal/prompt"
	"coco/internal/text"
)

// maxPromptChars is how much of a prompt is read. The request is at one end of a long paste.
const maxPromptChars = 2000

// sentence is lower-case words, with "," for each break between clauses.
type sentence struct {
	words []string
	asks  bool // it ends in a question mark
}

// sentencesOf leaves out code blocks, quotations and lines that a program printed.
func sentencesOf(words string) []sentence {
	var sentences []sentence
	var current sentence
	finish := func(asks bool) {
		if len(current.words) > 0 {
			sentences = append(sentences, sentence{current.words, asks})
		}
		current = sentence{}
	}
	budget := maxPromptChars
	for _, line := range prompt.Prose(words) {
		if budget <= 0 {
			break
		}
		line = text.Clean(text.Clip(line, budget))
		budget -= len(line)
		for field := range strings.FieldsSeq(strings.ToLower(line)) {
			current.words = append(current.words, wordsIn(field)...)
			end := strings.TrimRight(field, `)"'*`)
			switch {
			case strings.HasSuffix(end, "?"), strings.HasSuffix(end, "？"):
				finish(true)
			case strings.HasSuffix(end, ".") && end != "e.g." && end != "i.e.", strings.HasSuffix(end, "!"):
				finish(false)
			case strings.HasSuffix(end, ","), strings.HasSuffix(end, ":"), strings.HasSuffix(end, ";"), end == "-", end == "—":
				current.words = append(current.words, ",")
			}
		}
		finish(false)
	}
	return sentences
}

// wordsIn keeps a file name whole, less its line number, and splits other compounds.
func wordsIn(field string) []string {
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	name, _, _ := strings.Cut(strings.TrimLeft(field, "`\"'(@*"), ":")
	if name = strings.TrimRightFunc(name, isMark); isFileName(name) {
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
	openers wordList = ", please pls plz can could would will you u we i id ill im lets let us me want wants like need needs have to help go ahead " +
		"ok okay so now next then also and first finally just quickly hey hi hello thanks great cool alright yes yeah sure the your task job goal is " +
		"time start begin by today were going gonna must kindly actually afterwards completely fully 1 2 3 4 5 6 7 8 9"
	questionWords wordList = "what whats why how hows where wheres when which who whose is are was were does did do should shall has any anyone " +
		"explain describe tell show summarize summarise compare suppose imagine if maybe"
)

// kind returns the largest thing that the sentence asks for.
func (s sentence) kind() kind {
	found := unclear
	if s.asks || (len(s.words) <= 6 && prompt.IsGreeting(s.words[0])) {
		found = talk
	}
	for rest := s.words; len(rest) > 0; {
		end := slices.IndexFunc(rest, wordList(", and then but").Has)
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
		polite := wordList("you u we please pls lets").HasAny(clause[:verb])
		if questionWords.Has(clause[0]) || questionWords.Has(clause[verb]) || (s.asks && !polite && found.weight() <= talk.weight()) {
			return slices.MaxFunc([]kind{found, talk}, byWeight)
		}
		if wordList("dont never not no").Has(clause[verb]) && len(clause) > verb+1 {
			return found // what follows is forbidden too
		}
		found = slices.MaxFunc([]kind{found, requestKind(clause[verb], clause[verb+1:], verb > 0 && clause[verb-1] == "the")}, byWeight)
	}
	return found
}

func byWeight(a, b kind) int { return a.weight() - b.weight() }

func (s sentence) saysStartFresh() bool {
	for i := range len(s.words) - 1 {
		const starts wordList = "start starting"
		first, second := s.words[i], s.words[i+1]
		// In "start fresh containers" the word belongs to what follows.
		ends := i+2 == len(s.words) || openers.Has(s.words[i+2]) || linkWords.Has(s.words[i+2]) || isWorkVerb(s.words[i+2]) || s.words[i+2] == "here"
		if (starts.Has(first) && ends && (second == "fresh" || second == "afresh")) || (first == "fresh" && second == "start") || (first == "clean" && second == "slate") {
			return !wordList("dont not never no without should whether than").HasAny(s.words[max(i-3, 0):i]) && (!s.asks || !questionWords.Has(s.words[0]))
		}
	}
	return false
}
