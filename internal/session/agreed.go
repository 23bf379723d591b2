package session

import (
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/prompt"
	"coco/internal/text"
)

const (
	maxRules         = 40
	maxRulesOfPrompt = 10
	maxAnswers       = 12
	maxAnswerChars   = 500
	maxOutlineChars  = 1500
)

func (t *Talk) addRulesOf(typed prompt.Prompt, turn int) {
	rules := typed.Rules()
	for _, rule := range rules[:min(len(rules), maxRulesOfPrompt)] {
		t.addRule(Rule{Text: rule.Text, Firm: rule.Firm, Turn: turn})
	}
}

// addRule makes room by dropping the oldest rule that is not firm, else one from
// the middle: the first were laid down for the whole effort, and the last are fresh.
func (t *Talk) addRule(rule Rule) {
	if slices.ContainsFunc(t.Rules, func(other Rule) bool { return strings.EqualFold(other.Text, rule.Text) }) {
		return
	}
	t.Rules = append(t.Rules, rule)
	if len(t.Rules) <= maxRules {
		return
	}
	drop := slices.IndexFunc(t.Rules, func(other Rule) bool { return !other.Firm })
	if drop < 0 {
		drop = maxRules / 2
	}
	t.Rules = slices.Delete(t.Rules, drop, drop+1)
}

func (t *Talk) addAnswer(answer Answer) {
	t.addRulesOf(prompt.Read(answer.Words), answer.Turn)
	answer.Question = text.ClipMiddle(answer.Question, maxAnswerChars/2)
	answer.Words = text.ClipMiddle(answer.Words, maxAnswerChars)
	if !slices.Contains(t.Answers, answer) {
		t.Answers = Latest(append(t.Answers, answer), maxAnswers)
	}
}

func (t *Talk) addPlan(approved agent.ApprovedPlan, turn int) {
	outline := prompt.Excerpt(strings.TrimSpace(approved.Text), maxOutlineChars)
	t.Plans = Latest(append(t.Plans, Plan{Path: approved.Path, Outline: outline, Turn: turn}), 2)
}

// IsEarlier reports whether something agreed in a turn belongs to work before the task.
// marked is what the story that it came in said of it.
func (t Task) IsEarlier(turn int, marked bool) bool {
	switch {
	case len(t.Turns) == 0 || t.Corrected:
		return marked
	case turn == 0:
		return marked || !t.isTakenOver()
	default:
		return turn < t.Turns[0].Number
	}
}
