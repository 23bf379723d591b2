package session

import (
	"cmp"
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
	var standing []string
	for _, rule := range t.Rules {
		if rule.Amends == "" {
			standing = append(standing, rule.Text)
		}
	}
	for _, amendment := range typed.Amendments(standing) {
		t.addRule(Rule{Text: amendment.Text, Turn: turn, Amends: standing[amendment.Rule]})
	}
	rules := typed.Rules()
	for _, rule := range rules[:min(len(rules), maxRulesOfPrompt)] {
		t.addRule(Rule{Text: rule.Text, Firm: rule.Firm, Turn: turn})
	}
}

// addRule leaves out words that are there already, unless they bring back a rule that was amended since.
func (t *Talk) addRule(rule Rule) {
	isSame := func(other Rule) bool { return strings.EqualFold(other.Text, rule.Text) }
	if at := slices.IndexFunc(t.Rules, isSame); at >= 0 {
		rule.Amends = cmp.Or(t.Rules[at].Amends, t.Rules[at].Text)
		amendments := t.AmendmentsOf(rule.Amends)
		if len(amendments) == 0 || isSame(amendments[len(amendments)-1]) {
			return
		}
	}
	t.Rules = append(t.Rules, rule)
	if len(t.Rules) > maxRules {
		t.dropRule()
	}
}

// dropRule lets go of the oldest rule that is not firm, else of one from the middle: the first
// were laid down for the whole effort, and the last are fresh. An amendment goes only with its rule.
func (t *Talk) dropRule() {
	at := slices.IndexFunc(t.Rules, func(rule Rule) bool { return !rule.Firm && rule.Amends == "" })
	if at < 0 {
		at = maxRules / 2
	}
	dropped := cmp.Or(t.Rules[at].Amends, t.Rules[at].Text)
	t.Rules = slices.DeleteFunc(t.Rules, func(rule Rule) bool { return rule.Text == dropped || rule.Amends == dropped })
}

// AmendmentsOf returns what the person said later about a rule, oldest first.
func (t Talk) AmendmentsOf(rule string) []Rule {
	return slices.DeleteFunc(slices.Clone(t.Rules), func(later Rule) bool { return later.Amends != rule })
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

// IsFromLastTask reports whether no other task was opened between a turn and this task.
func (t Task) IsFromLastTask(turn int) bool {
	return !slices.ContainsFunc(t.Before, func(later Turn) bool { return later.Role == Opens && later.Number > turn })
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
