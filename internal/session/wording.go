package session

import (
	"slices"
	"strings"

	"coco/internal/text"
)

func wordsOf(typed string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(typed, "’", "'")), func(r rune) bool { return strings.ContainsRune(" \t\r\n.,!`", r) })
}

// carriesNothing recognises greetings, bare assent and coco's own commands,
// which would tell the next context nothing.
func carriesNothing(typed string) bool {
	if len(typed) > 200 {
		return false
	}
	for _, own := range [...]string{"$pod checkpoint", "$pod resume", "/coco-", "$coco-", "/coco:"} {
		if strings.HasPrefix(strings.ToLower(typed), own) {
			return true
		}
	}
	const fillers text.Words = "hi hello hey there morning good thanks thank you ok okay yes yep yeah y sure please continue proceed" +
		" go on ahead keep going carry great nice cool done next do it sounds looks lgtm run coco resume"
	return !slices.ContainsFunc(wordsOf(typed), func(word string) bool { return !fillers.Has(word) })
}

func areQuestions(prompts []Prompt) bool {
	return len(prompts) > 0 && !slices.ContainsFunc(prompts, func(prompt Prompt) bool { return !isQuestion(prompt.Text) })
}

// isQuestion recognises one sentence that asks for information, and not for work as "can you" does.
func isQuestion(typed string) bool {
	if len(typed) > 300 || strings.Contains(typed, "\n") || strings.Contains(typed, ". ") {
		return false
	}
	const asking, suggesting text.Words = "what what's why how where where's which who when is are was does do did", "about don't not"
	words := wordsOf(typed)
	return len(words) > 1 && (words[0] == "explain" ||
		(asking.Has(words[0]) && !suggesting.Has(words[1]) && strings.IndexByte(typed, '?') == len(typed)-1))
}

// standsAlone is false of a prompt that makes sense only beside the one before,
// such as "fix it" or "don't touch the schema".
func standsAlone(typed string) bool {
	const leadIns, amending, pointing text.Words = "ok okay thanks great good yes now please then so",
		"don't dont never no not but and also only keep", "it that this those these them"
	words := wordsOf(typed[:min(len(typed), 400)])
	for len(words) > 0 && leadIns.Has(words[0]) {
		words = words[1:]
	}
	return len(words) >= 4 && !isQuestion(typed) && !amending.Has(words[0]) && words[1] != "not" && !pointing.HasAny(words[:3])
}
