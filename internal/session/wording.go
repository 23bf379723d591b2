package session

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// wordsOf returns a prompt's first words, in lower case.
func wordsOf(typed string) []string {
	start := strings.ToLower(strings.ReplaceAll(typed[:min(len(typed), 400)], "’", "'"))
	return strings.FieldsFunc(start, func(r rune) bool { return strings.ContainsRune(" \t\r\n.,!?:`", r) })
}

func without(leading text.Words, words []string) []string {
	for len(words) > 0 && leading.Has(words[0]) {
		words = words[1:]
	}
	return words
}

const (
	leadIns        text.Words = "ok okay thanks great good hi hey please so now then next can could would you let's lets i we want need to"
	resumeCommands text.Words = "/coco-resume $coco-resume /coco resume"
)

// carriesNothing recognises greetings, bare assent and coco's own commands,
// which would tell the next context nothing. Words after a resume are an instruction.
func carriesNothing(typed string) bool {
	if len(typed) > 200 {
		return false
	}
	words := wordsOf(typed)
	if start := strings.Join(words, " "); !strings.Contains(start, "resume") &&
		slices.ContainsFunc([]string{"$pod checkpoint", "/coco-", "$coco-", "/coco "}, func(own string) bool { return strings.HasPrefix(start, own) }) {
		return true
	}
	const fillers text.Words = "hi hello hey there morning good thanks thank you ok okay yes yep yeah y sure please continue proceed" +
		" go on ahead keep going carry great nice cool done next do it sounds looks lgtm run coco $pod " + resumeCommands
	return len(without(fillers, words)) == 0
}

// isPreliminary recognises what people type before they come to the task: one
// question that asks for information and not for work, or a short command.
func isPreliminary(typed string) bool {
	words := wordsOf(typed)
	if len(words) == 0 || len(typed) > 300 || strings.Contains(typed, ". ") || strings.ContainsAny(strings.TrimRight(typed, "?"), "?\n") {
		return false
	}
	if (len(words) == 1 && typed[0] == '/') || (len(words) <= 4 && words[0] == "git") {
		return true
	}
	const asking, linking, suggesting, telling text.Words = "what what's why how where where's which who when", "is are was does do did",
		"about don't not", "explain describe tell show"
	if rest := without(leadIns, words); len(rest) > 1 && telling.Has(rest[0]) {
		return true
	}
	if len(words) < 2 || suggesting.Has(words[1]) {
		return false
	}
	if strings.HasSuffix(typed, "?") {
		return asking.Has(words[0]) || linking.Has(words[0])
	}
	return asking.Has(words[0]) && linking.Has(words[1])
}

// isRequest recognises an order for work that makes sense by itself, as "fix
// it" and "add a test too" do not.
func isRequest(typed string) bool {
	const verbs text.Words = "add build create implement fix write rewrite refactor migrate port make update upgrade remove delete rename" +
		" replace convert extract split speed optimize optimise design debug investigate audit review set"
	const pointing, leaning text.Words = "it that this those these them option", "too also well instead you your"
	words := without(leadIns, wordsOf(typed))
	return len(words) >= 3 && verbs.Has(words[0]) && words[1] != "sure" && !pointing.HasAny(words[1:3]) &&
		!slices.ContainsFunc(words[1:3], text.Words("fix change plan").Has) && (len(words) > 12 || !leaning.HasAny(words))
}

// isContinuation recognises "pick up where we left off" and its like.
func isContinuation(typed string) bool {
	words := without(leadIns, wordsOf(typed))
	start := strings.Join(words[:min(len(words), 12)], " ") + " "
	return (len(words) > 0 && ("continue finish $pod " + resumeCommands).Has(words[0])) ||
		slices.ContainsFunc([]string{"pick up ", "carry on ", "keep going ", "left off ", "coco resume ", "were we "}, func(phrase string) bool { return strings.Contains(start, phrase) })
}

// isNextStep recognises a prompt that follows on from earlier work: "now add the header row".
func isNextStep(typed string) bool {
	words := wordsOf(typed)
	return text.Words("now then next").HasAny(words[:min(len(words), 2)])
}
