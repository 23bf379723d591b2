package session

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Prompt is something that the user typed, word for word.
type Prompt struct {
	Text string `json:"text"`
	// Opens marks the first prompt of a session that took over an earlier
	// task. It may be a new task, so it is kept as carefully as the first.
	Opens bool `json:"opens,omitempty"`
	// Task marks the request that followed a session's opening questions.
	Task bool `json:"task,omitempty"`
}

// Prompts is the task and the instructions that followed it.
type Prompts struct {
	List    []Prompt `json:"list"`
	Dropped int      `json:"dropped,omitempty"`
	// Reopened is set while every prompt is one taken over from an earlier session.
	Reopened bool `json:"reopened,omitempty"`
}

const (
	promptsSection Section[Prompts] = "prompts"

	maxPromptChars = 4000
	maxPromptBytes = 48 << 10
	maxPrompts     = 100
)

// Prompts returns what the user has asked for.
func (s *State) Prompts() *Prompts { return promptsSection.Of(s) }

// TaskIndex is where the task stands in the list. Only questions come before it.
func (p Prompts) TaskIndex() int {
	return max(slices.IndexFunc(p.List, func(prompt Prompt) bool { return prompt.Task }), 0)
}

// Task is the first thing that the user asked for, or "".
func (p Prompts) Task() string {
	if len(p.List) == 0 {
		return ""
	}
	return p.List[p.TaskIndex()].Text
}

// Recall takes in the prompts from before coco first saw the session, as when
// it was forked, or coco was installed in the middle of it.
func (s *State) Recall(prompts []string) {
	for _, typed := range prompts {
		s.recordPrompt(typed)
	}
}

func (s *State) recordPrompt(typed string) {
	typed = strings.TrimSpace(typed)
	if carriesNothing(typed) {
		return
	}
	prompts := s.Prompts()
	prompt := Prompt{Text: text.ClipMiddle(typed, maxPromptChars), Opens: prompts.Reopened}
	if last := len(prompts.List) - 1; last >= 0 && prompts.List[last].Text == prompt.Text {
		return
	}
	prompt.Task = s.Edits == 0 && !s.Inherited && areQuestions(prompts.List) && standsAlone(typed)
	prompts.List, prompts.Reopened = append(prompts.List, prompt), false
	prompts.shrink()
}

// shrink drops the oldest instructions, but never the task or the latest opening prompt.
func (p *Prompts) shrink() {
	size := 0
	for _, prompt := range p.List {
		size += len(prompt.Text)
	}
	for (size > maxPromptBytes || len(p.List) > maxPrompts) && len(p.List) > 3 {
		oldest := 0
		for oldest == p.TaskIndex() || oldest == p.LastOpening() {
			oldest++
		}
		size -= len(p.List[oldest].Text)
		p.List = slices.Delete(p.List, oldest, oldest+1)
		p.Dropped++
	}
}

// LastOpening is the index of the latest prompt that opened a later session, or 0.
func (p Prompts) LastOpening() int {
	for i, prompt := range slices.Backward(p.List) {
		if prompt.Opens {
			return i
		}
	}
	return 0
}

// Story is what a session has to hand on.
type Story struct {
	Prompts Prompts `json:"prompts"`
	Work    Work    `json:"work"`
}

// Story returns the session's task and the state of its work.
func (s *State) Story() Story { return Story{*s.Prompts(), *s.Work()} }

// lineageSection lists the sessions whose stories this one has taken over, latest last.
const lineageSection Section[[]string] = "lineage"

// InheritedFrom is the session whose task this one last took over, or "".
func (s *State) InheritedFrom() string {
	if lineage := *lineageSection.Of(s); len(lineage) > 0 {
		return lineage[len(lineage)-1]
	}
	return ""
}

// Inherit puts another session's story before this one's own, once.
func (s *State) Inherit(from string, earlier Story) {
	lineage := lineageSection.Of(s)
	if from == s.ID || slices.Contains(*lineage, from) {
		return
	}
	*lineage = appendLatest(*lineage, from, 10)
	prompts := s.Prompts()
	own := slices.DeleteFunc(prompts.List, func(prompt Prompt) bool { return slices.Contains(earlier.Prompts.List, prompt) })
	if len(own) > 0 && len(earlier.Prompts.List) > 0 {
		first := &own[Prompts{List: own}.TaskIndex()]
		first.Opens, first.Task = true, false
	}
	*prompts = Prompts{
		List:     slices.Concat(earlier.Prompts.List, own),
		Dropped:  earlier.Prompts.Dropped + prompts.Dropped,
		Reopened: len(own) == 0 && len(earlier.Prompts.List) > 0,
	}
	prompts.shrink()
	s.Work().inherit(earlier.Work)
	s.Inherited = true
}
