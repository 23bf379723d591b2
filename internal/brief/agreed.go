package brief

import (
	"coco/internal/prompt"
	"coco/internal/secret"
	"coco/internal/session"
)

// addRules puts what the user said later about a rule in one entry with it, so that neither is shown alone.
func (b *Brief) addRules(l *layout) {
	l.section(prompt.RulesTitle)
	for _, rule := range b.story.Talk.Rules {
		if rule.Amends != "" {
			continue
		}
		entry := item{rank: important, label: "- ", words: rule.Text, short: prompt.MaxRuleChars, cut: onOneLine}
		if rule.Firm {
			entry.rank = vital
		}
		for _, later := range session.Latest(b.story.Talk.AmendmentsOf(rule.Text), 3) {
			entry.words += " (Later they said: " + later.Text + ")"
			entry.short += 2 * prompt.MaxRuleChars
		}
		l.add(entry)
	}
}

// plan returns the latest approved plan, and whether it is from before the task.
func (b *Brief) plan() (plan session.Plan, earlier bool) {
	plans := b.story.Talk.Plans
	if len(plans) == 0 {
		return plan, false
	}
	plan = plans[len(plans)-1]
	return plan, b.task.IsEarlier(plan.Turn, plan.Earlier)
}

// addAgreed adds the approved plan and the answers to the agent's questions.
func (b *Brief) addAgreed(l *layout) {
	plan, earlier := b.plan()
	isRequest := prompt.Read(b.task.Request).Plan() != "" && plan.Path == ""
	switch {
	case earlier:
		l.section("Plan approved before this task")
		l.line(important, plan.Path, 200)
		if b.task.IsFromLastTask(plan.Turn) {
			l.add(item{rank: useful, words: plan.Outline, short: 300, long: 600, cut: prompt.Excerpt})
		} else {
			l.line(useful, Headline(plan.Outline), 120)
		}
	case !isRequest:
		l.section("Approved plan")
		l.add(item{rank: essential, label: "In full: ", words: plan.Path, short: 300, cut: onOneLine})
		l.add(item{rank: vital, words: plan.Outline, short: 800, cut: prompt.Excerpt})
	}
	l.section("The user's answers")
	for _, answer := range b.story.Talk.Answers {
		entry := item{rank: vital, words: answer.Words, short: 250, cut: onOneLine}
		entry.label = "To \"" + onOneLine(secret.Shown(answer.Question), 160) + "\": "
		if answer.Refused != "" {
			entry.label = "On refusing a call of " + onOneLine(answer.Refused, 60) + ": "
		}
		if b.task.IsEarlier(answer.Turn, answer.Earlier) {
			entry.rank, entry.label = useful, "(earlier) "+entry.label
		}
		entry.label = "- " + entry.label
		l.add(entry)
	}
}
