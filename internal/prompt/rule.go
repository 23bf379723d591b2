package prompt

import (
	"slices"
	"strings"
	"unicode/utf8"

	"coco/internal/text"
)

const (
	maxRuleChars = 400
	// longPrompt is the size past which a prompt is mostly pasted, and a plain "don't" in it may be anyone's.
	longPrompt = 2500
)

// Rule is a sentence that binds beyond the work at hand.
type Rule struct {
	Text string
	// Firm is set if it says that it lasts ("never", "from now on"), as a plain "don't" does not.
	Firm bool
}

// Rules returns the rules that the prompt words as such.
func (p Prompt) Rules() []Rule {
	if p.Plan() != "" {
		return nil // the agent wrote it
	}
	var rules []Rule
	for _, sentence := range sentences(p.Words) {
		if utf8.RuneCountInString(sentence) > maxRuleChars || isQuestion(sentence) || strings.Contains(sentence, "吗") || Length(sentence) < 3 {
			continue
		}
		firm := saysItLasts(sentence)
		if firm || (len(p.Words) < longPrompt && forbids(sentence)) {
			rules = append(rules, Rule{sentence, firm})
		}
	}
	return rules
}

// OnlyRules reports whether the prompt lays down rules, and asks for nothing.
func (p Prompt) OnlyRules() bool {
	if len(p.Words) >= longPrompt {
		return false
	}
	rules, all := p.Rules(), sentences(p.Words)
	return len(rules) > 0 && len(rules) == len(all) && !p.Requests() && !slices.ContainsFunc(all, opensWithMore)
}

func isClauseBreak(r rune) bool { return strings.ContainsRune(",;:—，；：、", r) }

// opensWithMore reports whether a sentence says something else before it comes to its rule.
func opensWithMore(sentence string) bool {
	end := strings.IndexFunc(sentence, isClauseBreak)
	return end > 0 && Length(sentence[:end]) > 3 && !saysItLasts(sentence[:end]) && !forbids(sentence[:end])
}

// clauses returns the words of each clause, from where an order's verb would stand.
func clauses(sentence string) [][]string {
	const (
		openers text.Words = "please pls and but also oh ok okay yes just should important note remember por favor bitte пожалуйста"
		bound   phrases    = "we should|you should|we must|you must"
	)
	var found [][]string
	for clause := range strings.FieldsFuncSeq(strings.ToLower(sentence), isClauseBreak) {
		for part := range strings.SplitSeq(strings.ReplaceAll(clause, " but ", " and "), " and ") {
			words := without(openers, Split(part))
			if bound.open(words) {
				words = without(openers, words[1:])
			}
			if len(words) > 0 {
				found = append(found, words)
			}
		}
	}
	return found
}

func saysItLasts(sentence string) bool {
	const (
		opening phrases = "never|always|no never|must never|must always|must not|don't ever|do not ever|ask me before|ask before|ask me first|check with me|" +
			"only use|only ever|whenever you|every time you|each time you|before you commit|before committing|before every|after every|after each|" +
			"nunca|siempre|jamás|sempre|jamais|toujours utiliser|niemals|nie|никогда|всегда|禁止|严禁|永远|始终使用|始终用|始终保持|务必|一律|绝不|绝对不|千万不|记住|请记住|必ず|항상|절대|반드시"
		anywhere phrases = "from now on|going forward|from here on|for the rest of|at all times|under no circumstances|as a rule|" +
			"a partir de ahora|de ahora en adelante|a partir de agora|de agora em diante|désormais|dorénavant|à partir de maintenant|" +
			"ab jetzt|ab sofort|von nun an|d'ora in poi|отныне|впредь|以后都|以后不要|以后请|以后每|今后|从现在|永远不要|今後は|これからは|絶対に|常に日本語|앞으로|" +
			"verwende immer|benutze immer|antworte immer|utilise toujours|réponds toujours|usa siempre|responde siempre|usa sempre|use sempre|responda sempre"
		remarks phrases = "never mind|never seen|never saw|never heard|never used|never got|never worked|never works|never happens|never called|" +
			"always the same|always been|always fails|always returns|always shows|always getting"
	)
	return anywhere.in(Split(sentence)) || slices.ContainsFunc(clauses(sentence), func(words []string) bool {
		french := (words[0] == "ne" || strings.HasPrefix(words[0], "n'")) && slices.Contains(words, "jamais")
		german := text.Words("ändere lösche benutze verwende bearbeite pushe fasse").Has(words[0]) && text.Words("nie niemals immer").HasAny(words)
		return french || german || (opening.open(words) && !remarks.open(words))
	})
}

// forbids recognises a prohibition that names its object and sets itself no end.
func forbids(sentence string) bool {
	const (
		opening phrases = "don't|dont|do not|no don't|no do not|avoid|stop using|stop adding|no new dependencies|no toques|no uses|no modifiques|no cambies|no borres|no hagas|no edites|" +
			"não use|não altere|não mexa|não modifique|não faça|ne touche|ne modifie|n'utilise|ne change|ne supprime|non usare|non modificare|non toccare|" +
			"не трогай|не меняй|не используй|не удаляй|не изменяй|不要|请不要|请勿|不许|不准|别改|别动|必须"
		ending  phrases    = "ないで|しないこと|禁止|지 마|지마|지 말"
		passing phrases    = "yet|for now|this time|right now|just|先不要|暂时|まだ|아직"
		musing  text.Words = "know think worry see understand like want need care have get mean bother forget wait act"
	)
	prohibits := func(words []string) bool {
		rest := without("no don't dont do not", words)
		return opening.open(words) && Length(strings.Join(rest, " ")) >= 2 && !musing.Has(rest[0]) && !pointers.HasAny(first(rest, 2))
	}
	words := Split(sentence)
	return (ending.in(words) || slices.ContainsFunc(clauses(sentence), prohibits)) && !passing.in(words)
}

// IsRuleBy reports whether a prompt that led to no work is a rule by its shape:
// a statement that the agent did no more than acknowledge.
func (p Prompt) IsRuleBy(answer string) bool {
	const (
		noted phrases = "noted|understood|got it|will do|acknowledged|i'll|i will|i won't|okay i'll|ok i'll|sure i'll|entendido|de acuerdo|anotado|" +
			"compris|entendu|c'est noté|verstanden|capito|понял|понятно|принято|好的|明白|了解|收到|知道了|记住了|承知|わかりました|分かりました|알겠"
		reported phrases    = "done|committed|pushed|reverted|fixed|added|already|ready|welcome|problem|hi|hello|error"
		pausing  phrases    = "wait|hold on|one moment|one sec|espera|attends|warte|подожди|等等|等一下|稍等|待って|まって|잠깐|잠시"
		asking   text.Words = "what what's why how where which who is are does do did explain describe tell show"
	)
	words, length := without(leadIns, p.opening), Length(p.Words)
	if length < 3 || len([]rune(p.Words)) > maxRuleChars || len(words) == 0 || strings.HasPrefix(p.Words, "/") ||
		strings.ContainsAny(p.Words, "?？") || isQuestion(p.Words) || asking.Has(words[0]) || greetings.Has(words[0]) ||
		pausing.in(first(words, 2)) || p.Bare() || p.isChore() || p.Requests() || pointers.HasAny(first(words, 2)) || pointers.Has(words[len(words)-1]) {
		return false
	}
	said := Split(text.Clip(answer, 400))
	if noted.open(said) {
		return Length(answer) <= 60
	}
	return len(said) > 0 && Length(answer) <= 6 && !Asks(answer) && !reported.in(said) && !p.Answers()
}
