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

// Greets reports whether it is a greeting or thanks, and no more.
func (p Prompt) Greets() bool {
	return greetings.HasAny(p.opening) && len(without(greetings+" you there ok okay great nice cool a lot afternoon evening", p.opening)) == 0
}

// Bare reports whether it only says yes, no or go on.
func (p Prompt) Bare() bool {
	return p.Continues() || len(without(assents+" "+refusals+" "+courtesies+" do that let's lets great nice cool done", p.opening)) == 0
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
	if !slices.ContainsFunc(letters, text.IsUnspaced) {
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
