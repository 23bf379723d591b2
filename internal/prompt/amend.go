package prompt

import (
	"slices"
	"strings"
	"unicode"

	"coco/internal/text"
)

// Amendment is a sentence that may lift or replace an earlier rule. Whether it does is for its reader to say.
type Amendment struct {
	Text string
	Rule int // the index of the rule that it speaks of
}

// Amendments finds the sentences that allow or take back something, and speak of one of the rules.
func (p Prompt) Amendments(rules []string) []Amendment {
	if len(rules) == 0 || len(p.Words) >= longPrompt || p.Plan() != "" {
		return nil
	}
	var found []Amendment
	for _, sentence := range sentences(p.Words) {
		words := Split(sentence)
		if !isStatement(sentence) || !lifting.in(words) {
			continue
		}
		closest := closestRule(sentence, rules)
		if closest < 0 && ruleNames.in(words) {
			closest = len(rules) - 1
		}
		if closest >= 0 {
			found = append(found, Amendment{sentence, closest})
		}
	}
	return found
}

// closestRule is the latest of the rules with which a sentence has most in common, or -1 if that is too little.
func closestRule(sentence string, rules []string) int {
	said := subjectsOf(sentence)
	closest, most := -1, 1
	for at, rule := range rules {
		subjects, shared := subjectsOf(rule), 0
		for _, subject := range subjects {
			if slices.Contains(said, subject) {
				shared++
			}
		}
		// One word is enough only where either has few.
		if shared >= most && 3*shared >= min(len(said), len(subjects)) {
			closest, most = at, shared
		}
	}
	return closest
}

// subjectsOf returns the stems of the words that tell what a sentence is about.
// In a script without spaces, each pair of characters stands for a word.
func subjectsOf(sentence string) []string {
	const (
		stemLetters            = 5
		common      text.Words = "the and but for with from that this those these you your can may not don dont never always ever now any anything" +
			" all are was use using under into when before after please just also only should must will need longer anymore instead" +
			" forget ignore about said rule fine okay feel free ahead file files code make"
	)
	var subjects []string
	for _, word := range strings.FieldsFunc(strings.ToLower(sentence), func(r rune) bool { return !text.IsWordPart(r) || unicode.Is(unicode.Hiragana, r) }) {
		letters := []rune(word)
		switch {
		case slices.ContainsFunc(letters, text.IsJoined):
			for at := 2; at <= len(letters); at++ {
				subjects = append(subjects, string(letters[at-2:at]))
			}
		case len(letters) >= 3 && !common.Has(word):
			subjects = append(subjects, strings.TrimSuffix(string(letters[:min(len(letters), stemLetters)]), "s"))
		}
	}
	slices.Sort(subjects)
	return slices.Compact(subjects)
}
