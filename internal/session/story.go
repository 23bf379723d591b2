package session

import "slices"

// Story is what a session has to hand on.
type Story struct {
	Prompts Prompts `json:"prompts"`
	Work    Work    `json:"work"`
}

// Story returns the session's task and the state of its work.
func (s *Record) Story() Story { return Story{*s.Prompts(), *s.Work()} }

// lineageSection lists the sessions whose stories this one has taken over, latest last.
const lineageSection Section[[]string] = "lineage"

// InheritedFrom is the session whose task this one last took over, or "".
func (s *Record) InheritedFrom() string {
	if lineage := *lineageSection.Of(s); len(lineage) > 0 {
		return lineage[len(lineage)-1]
	}
	return ""
}

// Inherit puts another session's story before this one's own, once. A session
// that has edited files keeps its task; one that has not gives up any that it
// had taken over before.
func (s *Record) Inherit(from string, earlier Story) {
	lineage := lineageSection.Of(s)
	if from == s.ID || slices.Contains(*lineage, from) {
		return
	}
	if s.Inherited && s.Edits == 0 {
		s.Prompts().List = slices.DeleteFunc(s.Prompts().List, func(prompt Prompt) bool { return prompt.Taken })
		*s.Work(), *lineage = Work{}, nil
	}
	*lineage = appendLatest(*lineage, from, 10)
	ownTask := s.Prompts().inherit(earlier.Prompts, s.Edits > 0)
	s.Work().inherit(earlier.Work, ownTask)
	s.Inherited = true
}

// Resume is Inherit for a task that was asked for.
func (s *Record) Resume(from string, earlier Story) {
	s.Inherit(from, earlier)
	s.Prompts().Resumed = true
}

// inherit reports whether the session has a task of its own, which then stays the task.
func (p *Prompts) inherit(earlier Prompts, hasEdited bool) (ownTask bool) {
	if len(earlier.List) == 0 {
		return false
	}
	taken := slices.Clone(earlier.List)
	for i := range taken {
		taken[i].Taken = true
	}
	taken[earlier.TaskIndex()].Task = true
	own := slices.DeleteFunc(p.List, func(prompt Prompt) bool {
		return slices.ContainsFunc(taken, func(other Prompt) bool { return other.Text == prompt.Text })
	})
	if len(own) > 0 {
		first := &own[Prompts{List: own}.TaskIndex()]
		first.reopen(true)
		first.Task = first.Task || (hasEdited && !isContinuation(first.Text))
		ownTask = first.Task
	}
	*p = Prompts{List: append(taken, own...), Dropped: earlier.Dropped + p.Dropped, Reopened: len(own) == 0}
	p.shrink()
	return ownTask
}

// Fork gives the session a copy of the story of the one that it was forked from.
func (s *Record) Fork(parent *Record) {
	*s.Prompts(), *s.Work(), *lineageSection.Of(s) = *parent.Prompts(), *parent.Work(), *lineageSection.Of(parent)
	s.Edits, s.Inherited = parent.Edits, parent.Inherited
}
