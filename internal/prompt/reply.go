package prompt

import (
	"slices"
	"strings"
	"unicode"

	"coco/internal/text"
)

const (
	assents text.Words = "y yes yep yeah yup ok okay sure continue proceed go next ack acknowledge acknowledged accept accepted" +
		" approve approved agreed lgtm fine good looks sounds right correct sí si vale dale sim oui ja да ок 好 好的 是 是的 对 可以 行 继续 はい 네 응"
	refusals   text.Words = "n no nope nah pause stop wait hold cancel reject non nein não нет 不 不是 不对 いいえ 아니 아니요"
	courtesies text.Words = "please thanks thank you on ahead it to me keep open going"
	greetings  text.Words = "hi hello hey thanks thank thx morning good bye cheers hola gracias hallo danke bonjour salut merci ciao olá oi obrigado" +
		" 你好 您好 谢谢 こんにちは ありがとう 안녕 안녕하세요 привет спасибо"
)

// Reply is what a typed answer amounts to.
type Reply struct {
	Assents  bool // it opens with a yes
	Declines bool // it opens with a no
	Reasoned bool // it says more than that
}

// ReadReply tells a bare yes or no from an answer with something to say.
func ReadReply(typed string) Reply {
	words := strings.FieldsFunc(strings.ToLower(typed), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return Reply{}
	}
	reply := Reply{Declines: refusals.Has(words[0])}
	reply.Reasoned = slices.ContainsFunc(words, func(word string) bool { return !assents.Has(word) && !refusals.Has(word) && !courtesies.Has(word) })
	reply.Assents = assents.Has(words[0]) || (!reply.Reasoned && !reply.Declines)
	return reply
}

// IsGreeting reports whether a word, in lower case, greets or thanks.
func IsGreeting(word string) bool { return greetings.Has(word) }

// Greets reports whether it is a greeting or thanks, and no more.
func (p Prompt) Greets() bool {
	return greetings.HasAny(p.opening) && len(without(greetings+" you there ok okay great nice cool a lot afternoon evening", p.opening)) == 0
}

// Bare reports whether it only says yes, no or go on.
func (p Prompt) Bare() bool {
	return p.Continues() || len(without(assents+" "+refusals+" "+courtesies+" do that let's lets great nice cool done", p.opening)) == 0
}

const goOn phrases = "continue|continues|resume|proceed|go on|carry on|keep going|keep working|pick up|pick it up|left off|were we|" +
	"coco-resume|/coco-resume|$coco-resume|continúa|continua|continuar|sigue|seguir|prossiga|continuez|continuons|reprends|" + //nolint:misspell // French
	"weiter|weitermachen|fortfahren|продолжай|продолжи|продолжить|продолжаем|继续|繼續|接着|続けて|続き|続行|再開|계속|이어서|devam|kontynuuj|tiếp tục|lanjutkan"

// Continues reports whether it only says to go on with the work.
func (p Prompt) Continues() bool {
	const padding text.Words = "ok okay yes hi hey please now let's lets can could would you we i just and so run coco /coco $pod " +
		"continue resume proceed go on carry keep going working pick it up from with where were was left off stopped " +
		"the our your my this that last previous earlier unfinished work task session yesterday finish thanks " +
		"por favor s'il te vous plaît bitte mach пожалуйста работу et"
	if p.Brief {
		return true
	}
	if !goOn.in(p.opening) {
		return false
	}
	rest := slices.DeleteFunc(slices.Clone(p.opening), padding.Has)
	return len(rest) == 0 || goOn.some(func(phrase string) bool { return isOnly(phrase, strings.Join(rest, " ")) })
}

// isOnly reports whether s is the phrase, with at most the politeness that some scripts join to it.
func isOnly(phrase, s string) bool {
	const polite phrases = "|吧|工作|任务|做|执行|ください|下さい|して|をお願いします|をお願い|から|해|해줘|해 줘|해주세요|진행|진행해|진행해줘"
	rest, found := strings.CutPrefix(strings.TrimLeft(s, "请請"), phrase)
	return found && polite.some(func(ending string) bool { return ending == strings.TrimSpace(rest) })
}

// Asks reports whether a message ends by putting a question or a choice.
func Asks(message string) bool {
	const offers phrases = "let me know|if you want|if you'd like|want me to|say the word|tell me which|必要なら|请确认|告诉我"
	lines := strings.Split(strings.TrimSpace(message), "\n")
	ending := strings.Join(lines[max(len(lines)-6, 0):], "\n")
	ending = ending[max(len(ending)-500, 0):]
	return slices.ContainsFunc(sentences(ending), isQuestion) || offers.in(Split(ending))
}

// Echoes reports whether the prompt takes up the words of an agent's message, which shows in any language that it replies to it.
func (p Prompt) Echoes(message string) bool {
	message = strings.ToLower(message)
	terms, shared := 0, 0
	for _, word := range p.opening {
		for _, term := range termsOf(word) {
			terms++
			if strings.Contains(message, term) {
				shared++
			}
		}
	}
	return shared >= 3 && 2*shared > terms
}

// termsOf is a word if it is long enough to tell a subject, and each run of three characters in a script without spaces.
func termsOf(word string) []string {
	letters := []rune(word)
	if !slices.ContainsFunc(letters, isUnspaced) {
		if len(letters) < 6 {
			return nil
		}
		return []string{word}
	}
	var terms []string
	for run := range slices.Chunk(letters, 3) {
		terms = append(terms, string(run))
	}
	return terms
}
