package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"coco/internal/text"
)

// term is one thing to look for, in lower case.
type term struct {
	text string
	// isWord is set if it must begin a word, and ending is how many more letters that word may have.
	isWord bool
	ending int
	// share is how much of a word it stands for.
	share float64
}

// termSet has a bit for each term of a query.
type termSet uint64

const maxTerms = 64

func (s termSet) has(index int) bool { return s&(1<<index) != 0 }

// terms are a query, read.
type terms struct {
	list []term
	// foldsWide is set if one has letters beyond ASCII that have capitals, which are slower to match.
	foldsWide bool
}

// termsOf reads the words of a query. What has several parts, such as a path or a
// phrase in quotes, is looked for both whole and in parts, and so ranks first where it stands whole.
func termsOf(arguments []string) *terms {
	var telling, common []term
	for _, argument := range arguments {
		argument = strings.ToLower(text.Line(argument))
		words := strings.Fields(argument)
		if len(words) > 1 {
			telling = append(telling, term{text: argument, share: 1})
		}
		for _, word := range words {
			word = strings.Trim(word, "\"'`“”‘’()[]<>,.;:!?¿¡，。；：！？、「」")
			if isCommon(word) {
				common = append(common, term{text: word, isWord: true, share: 1})
			} else {
				telling = append(telling, termsOfWord(word)...)
			}
		}
	}
	if len(telling) == 0 {
		telling = common
	}
	found := new(terms)
	for _, next := range telling {
		isNew := !slices.ContainsFunc(found.list, func(known term) bool { return known.text == next.text })
		if isNew && len(found.list) < maxTerms {
			found.list = append(found.list, next)
			found.foldsWide = found.foldsWide || strings.ContainsFunc(next.text, isWideLower)
		}
	}
	return found
}

func isWideLower(r rune) bool { return r > unicode.MaxASCII && unicode.IsLower(r) }

// isCommon knows the words with which a question is put. In other languages their rarity alone weighs them.
func isCommon(word string) bool {
	const common text.Words = "a about an and are as at be by did do does for from had has have how i in is it its of on or our that the their" +
		" there this to was we were what when where which who why with you"
	return common.Has(word)
}

func termsOfWord(word string) (found []term) {
	parts := partsOf(word)
	if len(parts) == 1 && parts[0] == word {
		return termsOfPart(word)
	}
	if word != "" {
		found = []term{{text: word, share: 1}}
	}
	for _, part := range parts {
		if len(part) == 1 || isCommon(part) {
			continue
		}
		for _, piece := range termsOfPart(part) {
			piece.share *= 0.7
			found = append(found, piece)
		}
	}
	return found
}

// partsOf splits at punctuation, and where a script with spaces meets one without.
func partsOf(word string) (parts []string) {
	for field := range strings.FieldsFuncSeq(word, func(r rune) bool { return !isInWord(r) }) {
		for field != "" {
			first, _ := utf8.DecodeRuneInString(field)
			end := strings.IndexFunc(field, func(r rune) bool { return text.IsJoined(r) != text.IsJoined(first) })
			if end < 0 {
				end = len(field)
			}
			parts, field = append(parts, field[:end]), field[end:]
		}
	}
	return parts
}

func isInWord(r rune) bool { return text.IsWordPart(r) || unicode.IsMark(r) }

// termsOfPart takes each pair of characters for a word where no spaces say what the words are.
func termsOfPart(part string) []term {
	letters := []rune(part)
	if !text.IsJoined(letters[0]) {
		return []term{stemOf(part)}
	}
	found := []term{{text: part, share: 1}}
	for at := 2; at <= len(letters); at++ {
		isGrammar := unicode.Is(unicode.Hiragana, letters[at-2]) && unicode.Is(unicode.Hiragana, letters[at-1])
		if !isGrammar {
			found = append(found, term{text: string(letters[at-2 : at]), share: 0.6})
		}
	}
	return found
}

// stemOf lets "migrations" find "migrated". A short word takes only a plural's ending, and a number none.
func stemOf(word string) term {
	const shortest = 4
	letters := []rune(word)
	switch {
	case text.IsDigit(letters[len(letters)-1]):
		return term{text: word, isWord: true, share: 1}
	case len(letters) < shortest:
		return term{text: word, isWord: true, ending: 1, share: 1}
	case len(letters) < len(word) && len(letters) > shortest: // its endings are not English ones
		word = string(letters[:max(len(letters)-2, shortest)])
	}
	for _, suffix := range [...]string{"ions", "ion", "ing", "ies", "ied", "ed", "es", "e", "s", "y"} {
		if stem, found := strings.CutSuffix(word, suffix); found && len(stem) >= shortest {
			word = stem
			break
		}
	}
	return term{text: word, isWord: true, ending: 5, share: 1}
}
