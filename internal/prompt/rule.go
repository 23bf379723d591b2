package prompt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"coco/internal/text"
)

const (
	// MaxRuleChars is the length of the longest rule.
	MaxRuleChars = 400
	// longPrompt is the size past which a prompt is mostly pasted.
	longPrompt = 2500
	// longRequest is the number of words past which a "don't" in a sentence is a detail of what it asks for.
	longRequest = 30
)

// Rule is a sentence that binds beyond the work at hand.
type Rule struct {
	Text string
	// Firm is set if it says that it lasts ("never", "from now on"), as a plain "don't" does not.
	Firm bool
}

// Rules returns the rules that the prompt lays down.
//
// A wrong rule is worse than a missed one. So a sentence that does not say that it lasts counts only
// in a prompt that is nothing but rules. Beside a request, a plain "don't" is a detail of that request.
func (p Prompt) Rules() []Rule {
	rules := p.wordedAsRules()
	if p.holdsOnly(rules) {
		return rules
	}
	return slices.DeleteFunc(rules, func(rule Rule) bool { return !rule.Firm })
}

// wordedAsRules returns the sentences that read as rules, and the items of a list under that title.
func (p Prompt) wordedAsRules() []Rule {
	if p.Plan() != "" {
		return nil // the agent wrote it
	}
	var rules []Rule
	lines := Prose(p.Words)
	for at := 0; at < len(lines); at++ {
		var items []string
		if at == 0 || !isListed(lines[at]) {
			items = listAt(lines[at+1:])
		}
		if len(items) > 0 && listTitles.is(Split(strings.TrimLeft(lines[at], "# "))) {
			for _, item := range items {
				rules = append(rules, Rule{text.ClipWords(item, MaxRuleChars), true})
			}
			at += len(items)
			continue
		}
		for _, sentence := range sentencesIn(lines[at]) {
			rule, found := ruleIn(sentence)
			if !found {
				continue
			}
			if strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "：") { // the list says what it is about
				rule.Text = text.ClipWords(strings.TrimSpace(sentence+" "+strings.Join(items, "; ")), MaxRuleChars)
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

// listAt returns the items of the list that the lines open with.
func listAt(lines []string) []string {
	var items []string
	for _, line := range lines {
		if !isListed(line) {
			break
		}
		items = append(items, withoutBullet(line))
	}
	return items
}

func isListed(line string) bool { return withoutBullet(line) != line }

func ruleIn(sentence string) (rule Rule, found bool) {
	if !isStatement(sentence) {
		return rule, false
	}
	own := withoutQuotations(sentence)
	firm := saysItLasts(own)
	return Rule{sentence, firm}, firm || binds(own)
}

func isStatement(sentence string) bool {
	return utf8.RuneCountInString(sentence) <= MaxRuleChars && Length(sentence) >= 3 && !isQuestion(sentence) && !strings.Contains(sentence, "吗")
}

// withoutQuotations puts one word in the place of whatever a sentence quotes.
func withoutQuotations(sentence string) string {
	parts := strings.Split(sentence, `"`)
	for at := 1; at < len(parts); at += 2 {
		parts[at] = "quotation"
	}
	return strings.Join(parts, " ")
}

// OnlyRules reports whether the prompt lays down rules, and asks for nothing.
func (p Prompt) OnlyRules() bool { return p.holdsOnly(p.wordedAsRules()) }

func (p Prompt) holdsOnly(rules []Rule) bool {
	if len(rules) == 0 || len(p.Words) >= longPrompt || p.Requests() {
		return false
	}
	all := slices.DeleteFunc(sentences(p.Words), func(sentence string) bool { return listTitles.is(Split(sentence)) })
	return len(rules) == len(all) && !slices.ContainsFunc(all, opensWithMore)
}

func isClauseBreak(r rune) bool { return strings.ContainsRune(",;:—，；：、", r) }

// opensWithMore reports whether a sentence says something else before it comes to its rule.
func opensWithMore(sentence string) bool {
	const longestLeadIn = 3 // "By the way, never…"
	isMore := func(opening string) bool {
		return !saysItLasts(opening) && !binds(opening) && !wholeProject.in(Split(opening))
	}
	if end := strings.IndexFunc(sentence, isClauseBreak); end > 0 {
		return Length(sentence[:end]) > longestLeadIn && isMore(sentence[:end])
	}
	opening, _, isJoinedOn := strings.Cut(strings.ReplaceAll(sentence, " but ", " and "), " and ")
	return isJoinedOn && isMore(opening)
}

// clauses returns the words of each clause, from where an order's verb would stand.
func clauses(sentence string) [][]string {
	const (
		openers text.Words = "please pls and but so also oh ok okay yes just should important note remember to that por favor bitte пожалуйста"
		bound   phrases    = "we should|you should|we must|you must"
		telling phrases    = "when|if|while|i"
	)
	var found [][]string
	for clause := range strings.FieldsFuncSeq(strings.ToLower(sentence), isClauseBreak) {
		parts := strings.Split(strings.ReplaceAll(clause, " but ", " and "), " and ")
		if telling.open(Split(clause)) {
			parts = parts[:1] // "when I log in and never…" goes on with the same subject
		}
		for _, part := range parts {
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

// saysItLasts looks for an order together with its reach: all later work, the whole project, or the conversation itself.
func saysItLasts(sentence string) bool {
	words := Split(sentence)
	switch {
	case lastingAnywhere.in(words), isPutToMemory(sentence):
		return true
	case wholeProject.in(words) && binds(sentence):
		return true
	case inLanguage.in(words) && talkingInLanguage.in(words):
		return true
	case afterwards.open(without("请 請 那", words)) && everyTime.in(words):
		return true
	default:
		return slices.ContainsFunc(clauses(sentence), opensLastingOrder)
	}
}

// isPutToMemory recognises "remember: …" and "remember this for all my projects: …".
func isPutToMemory(sentence string) bool {
	const longestLabel = 8
	label, rest, _ := strings.Cut(strings.Replace(sentence, "：", ": ", 1), ": ")
	words := without("please and also", Split(label))
	return remembering.open(words) && !recollecting.open(words) && Length(label) <= longestLabel && Length(rest) >= 2
}

func opensLastingOrder(words []string) bool {
	const germanOrders, germanAdverbs text.Words = "ändere lösche benutze verwende bearbeite pushe fasse schreibe", "nie niemals immer"
	switch {
	case words[0] == "ne" || strings.HasPrefix(words[0], "n'"):
		return slices.Contains(words, "jamais")
	case words[0] == "non":
		return slices.Contains(words, "mai")
	case germanOrders.Has(words[0]):
		return germanAdverbs.HasAny(words)
	case talking.open(words):
		return languages.in(words)
	case len(words) > 1 && (words[0] == "never" || words[0] == "always") && isInflected(words[1]):
		return false // "is set but never checked"
	default:
		return words[0] == "记住" || (lastingOpenings.open(words) && !remarks.open(words))
	}
}

// isInflected recognises an English verb that tells what happens or happened, and so gives no order.
func isInflected(verb string) bool {
	endsIn := func(ending string) bool { return strings.HasSuffix(verb, ending) }
	return (endsIn("ed") && !endsIn("eed") && verb != "embed") || (endsIn("s") && !endsIn("ss") && !endsIn("us"))
}

// binds recognises a prohibition or a "must" that names its object and sets itself no end.
func binds(sentence string) bool {
	const musing text.Words = "know think worry see understand like want need care have get mean bother forget wait act miss"
	isJapanese := strings.ContainsFunc(sentence, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) })
	prohibits := func(words []string) bool {
		rest := without("no don't dont do not", words)
		return forbiddingOpenings.open(words) && Length(strings.Join(rest, " ")) >= 2 && !musing.Has(rest[0]) && !pointers.HasAny(first(rest, 2))
	}
	words := Split(sentence)
	switch {
	case passing.in(words), Length(sentence) > longRequest:
		return false
	case bindingAnywhere.in(words), phrases("avoid|please avoid").open(words):
		return true
	default:
		return !isJapanese && slices.ContainsFunc(clauses(sentence), prohibits) // there 不要 is "needless"
	}
}

// IsRuleBy reports whether a prompt that led to no work is a rule by its shape:
// a statement that the agent did no more than acknowledge.
func (p Prompt) IsRuleBy(answer string) bool {
	const (
		noted phrases = "noted|understood|got it|will do|acknowledged|i'll|i will|i won't|okay i'll|ok i'll|sure i'll|entendido|de acuerdo|anotado|" +
			"compris|entendu|c'est noté|verstanden|capito|понял|понятно|принято|好的|明白|了解|收到|知道了|记住了|承知|わかりました|分かりました|알겠"
		reported     phrases = "done|committed|pushed|reverted|fixed|added|already|ready|welcome|problem|hi|hello|error"
		startingWork phrases = "let me launch|let me start|let me check|let me look|让我|我来"
	)
	said := Split(text.Clip(answer, 400))
	switch {
	case !p.couldBeRule() || startingWork.in(said):
		return false
	case noted.open(said):
		return Length(answer) <= 40
	default:
		isFact := strings.ContainsAny(answer, "0123456789/`")
		return len(said) > 0 && Length(answer) <= 6 && !isFact && !Asks(answer) && !reported.in(said) && !p.Answers()
	}
}

// couldBeRule rules out questions, commands, orders for work, and words that mean nothing by themselves.
func (p Prompt) couldBeRule() bool {
	const (
		pausing phrases    = "wait|hold on|one moment|one sec|espera|attends|warte|подожди|等等|等一下|稍等|待って|まって|잠깐|잠시"
		ownPlan phrases    = "i will|i'll|i am going|i'm going"
		asking  text.Words = "what what's why how where which who is are does do did explain describe tell show"
	)
	words := without(leadIns, p.opening)
	switch {
	case len(words) == 0 || !isStatement(p.Words) || p.IsCommand() || strings.ContainsAny(p.Words, "?？") || asking.Has(words[0]):
		return false
	case p.Opening() != text.Line(p.Words):
		return false // some of it was pasted
	case greetings.Has(words[0]) || pausing.in(first(words, 2)) || ownPlan.open(p.opening) || p.Bare() || p.isChore() || p.Requests():
		return false
	default:
		return !pointers.HasAny(first(words, 2)) && !pointers.Has(words[len(words)-1])
	}
}
