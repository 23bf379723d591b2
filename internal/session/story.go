package session

import (
	"slices"
	"strconv"

	"coco/internal/prompt"
)

// Story is what a session has to hand on.
type Story struct {
	Talk Talk `json:"talk"`
	Work Work `json:"work"`
}

// Story returns the session's conversation and the state of its work.
// To-dos that the agent has not touched since another task opened are set aside.
func (r *Record) Story() Story {
	story := Story{r.Talk(), r.Work()}
	planned := todosSection.Of(r).Turn
	if planned > 0 && story.Talk.Task().IsEarlier(planned, false) {
		work := &story.Work
		work.Aside = slices.Clone(work.Aside)
		for _, todo := range work.Todos {
			work.Aside = appendLatest(work.Aside, todo.Text, maxTodos)
		}
		work.Todos = nil
	}
	return story
}

// HasWork reports whether the session has gone beyond talk.
func (r *Record) HasWork() bool {
	const fewCalls = 10 // more than a question takes
	if r.Edits > 0 || r.Inherited || r.Noticed || r.Meter.Compactions > 0 {
		return true
	}
	task := r.Talk().Task()
	latest, _ := task.Latest()
	brokeOff := latest.IsCutOff() || (latest.Ending == Unended && latest.Did.Calls > 0 && !r.Cleared)
	return task.Request != "" && (brokeOff || r.Calls > fewCalls || len(r.Work().Todos) > 0)
}

// IsRunning reports whether the session's client is known to be running still.
func (r *Record) IsRunning() bool {
	id, err := strconv.Atoi(r.Process)
	return err == nil && id > 1 && !r.Ended && isProcess(id)
}

// lineageSection lists the sessions whose stories this one has taken over, latest last.
const lineageSection Section[[]string] = "lineage"

// InheritedFrom is the session whose task this one last took over, or "".
func (r *Record) InheritedFrom() string {
	if lineage := *lineageSection.Of(r); len(lineage) > 0 {
		return lineage[len(lineage)-1]
	}
	return ""
}

// Inherit puts another session's story before this one's own, once. A session
// that has edited files keeps its task; one that has not gives up any that it
// had taken over before.
func (r *Record) Inherit(from string, earlier Story) {
	lineage, talk := lineageSection.Of(r), r.talk()
	if from == r.ID || slices.Contains(*lineage, from) {
		return
	}
	talk.settle(r)
	if r.Inherited && r.Edits == 0 {
		talk.forgetTakenOver()
		r.setWork(Work{})
		*lineage = nil
	}
	*lineage = appendLatest(*lineage, from, 10)
	ownTask := talk.inherit(earlier.Talk, r.Edits > 0)
	r.inheritWork(earlier.Work, ownTask)
	r.Inherited = true
}

// takeHanded takes the task from a brief's own text, which is all there is if its session is
// not on this machine. Where it is, that session's whole story then takes its place.
func (r *Record) takeHanded(handed prompt.Handed) {
	if handed.Request == "" || r.Edits > 0 {
		return
	}
	talk := Talk{Turns: []Turn{{Words: prompt.Excerpt(handed.Request, maxWordsChars), Role: Opens, Ending: Unseen}}}
	for _, rule := range Latest(handed.Rules, maxRules) {
		talk.Rules = append(talk.Rules, Rule{Text: keep(rule, prompt.MaxRuleChars), Firm: true})
	}
	r.Resume("", Story{Talk: talk})
}

// Resume is Inherit for a task that was asked for.
func (r *Record) Resume(from string, earlier Story) {
	r.Inherit(from, earlier)
	r.talk().Resumed = true
}

// Fork gives the session a copy of the story of the one that it was forked from.
func (r *Record) Fork(parent *Record) {
	r.setWork(parent.Work())
	*lineageSection.Of(r) = *lineageSection.Of(parent)
	r.Turns, r.Edits, r.Inherited = parent.Turns, parent.Edits, parent.Inherited
	talk := r.talk()
	*talk = parent.Talk()
	talk.Counted = r.tally()
	for at := range talk.Turns {
		talk.Turns[at].PromptID = 0 // the fork numbers its prompts afresh
	}
}

func (t *Talk) forgetTakenOver() {
	t.Turns = t.Own()
	t.Rules = slices.DeleteFunc(t.Rules, func(rule Rule) bool { return rule.Turn == 0 })
	t.Plans = slices.DeleteFunc(t.Plans, func(plan Plan) bool { return plan.Turn == 0 })
	t.Answers = slices.DeleteFunc(t.Answers, func(answer Answer) bool { return answer.Turn == 0 })
	t.Dropped, t.Correction = 0, Correction{}
}

// inherit reports whether the session has a task of its own, which then stays the task.
func (t *Talk) inherit(earlier Talk, hasEdited bool) (ownTask bool) {
	own := *t
	ownTask = own.Task().Request != "" && (hasEdited || own.Task().Corrected || prompt.Read(own.Task().Request).Requests())
	*t = earlier.takenOver()
	t.Counted, t.Resumed = own.Counted, false
	if own.Correction.Task != "" {
		t.Correction = Correction{own.Correction.Task, t.count() + own.Correction.After}
	}
	for _, turn := range own.Turns {
		// "See what the last session was doing" asks for that task, and is not one itself.
		if turn.Role == Opens && !ownTask && earlier.Task().Request != "" {
			turn.Role = Follows
		}
		t.Turns = append(t.Turns, turn)
	}
	for _, rule := range own.Rules {
		t.addRule(rule)
	}
	t.Plans = Latest(append(t.Plans, own.Plans...), 2)
	t.Answers = Latest(append(t.Answers, own.Answers...), maxAnswers)
	t.Dropped += own.Dropped
	t.shrink()
	return ownTask
}

// takenOver is a copy in which nothing belongs to a turn of the present session.
func (t Talk) takenOver() Talk {
	task, taken := t.Task(), Talk{Dropped: t.Dropped, Correction: t.Correction}
	for _, turn := range t.Turns {
		turn.Number, turn.PromptID = 0, 0
		taken.Turns = append(taken.Turns, turn)
	}
	for _, rule := range t.Rules {
		rule.Turn = 0
		taken.Rules = append(taken.Rules, rule)
	}
	for _, plan := range t.Plans {
		plan.Earlier, plan.Turn = task.IsEarlier(plan.Turn, plan.Earlier), 0
		taken.Plans = append(taken.Plans, plan)
	}
	for _, answer := range t.Answers {
		answer.Earlier, answer.Turn = task.IsEarlier(answer.Turn, answer.Earlier), 0
		taken.Answers = append(taken.Answers, answer)
	}
	return taken
}
