package session

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Prompt is something that the user typed, word for word.
type Prompt struct {
	Text string `json:"text"`
	// Task marks a prompt that set the task. The first prompt does so unmarked.
	Task bool `json:"task,omitempty"`
	// Opens marks the first prompt of a session that took over an earlier task,
	// where its words do not tell whether it is a new one.
	Opens bool `json:"opens,omitempty"`
	// Taken is set on what was typed in an earlier session.
	Taken bool `json:"taken,omitempty"`
}

// Prompts is the task, with what came before and after it.
type Prompts struct {
	List    []Prompt `json:"list"`
	Dropped int      `json:"dropped,omitempty"`
	// Reopened is set until the user shows whether they go on with a task that was taken over.
	Reopened bool `json:"reopened,omitempty"`
	// Resumed is set if they asked for that task, so that it stays the task.
	Resumed bool `json:"resumed,omitempty"`
}

const (
	promptsSection Section[Prompts] = "prompts"

	maxPromptChars = 4000
	maxPromptBytes = 48 << 10
	maxPrompts     = 100
	// keptOpenings is how many of the latest tasks and opening prompts are never dropped.
	keptOpenings = 3
)

// Prompts returns what the user has asked for.
func (s *Record) Prompts() *Prompts { return promptsSection.Of(s) }

// TaskIndex is where the present task stands in the list.
func (p Prompts) TaskIndex() int {
	for i, prompt := range slices.Backward(p.List) {
		if prompt.Task {
			return i
		}
	}
	return 0
}

// Task is what the user has asked for, or "".
func (p Prompts) Task() string {
	if len(p.List) == 0 {
		return ""
	}
	return p.List[p.TaskIndex()].Text
}

// Recall takes in the prompts from before coco first saw the session, as when
// it was forked, or coco was installed in the middle of it.
func (s *Record) Recall(prompts []string) {
	for _, typed := range prompts {
		s.recordPrompt(typed)
	}
}

// Last is the latest prompt that was kept, or "".
func (p Prompts) Last() string {
	if len(p.List) == 0 {
		return ""
	}
	return p.List[len(p.List)-1].Text
}

func (s *Record) recordPrompt(typed string) {
	typed = strings.TrimSpace(typed)
	if carriesNothing(typed) {
		return
	}
	prompts := s.Prompts()
	prompt := Prompt{Text: text.ClipMiddle(typed, maxPromptChars)}
	if prompt.Text == prompts.Last() {
		return
	}
	switch {
	case s.Edits > 0:
		prompts.Reopened = false
	case prompts.Reopened:
		prompts.Reopened = isPreliminary(typed)
		if prompt.reopen(!prompts.Resumed); prompt.Task {
			s.Work().setTodosAside()
		}
	case !s.Inherited && len(prompts.List) > 0:
		prompt.Task = isRequest(typed) && !slices.ContainsFunc(prompts.List, func(before Prompt) bool { return !isPreliminary(before.Text) })
	}
	prompts.List = append(prompts.List, prompt)
	prompts.shrink()
}

// reopen judges a session's first prompt beside a task that it has taken over.
func (prompt *Prompt) reopen(mayReplace bool) {
	goesOn := isContinuation(prompt.Text)
	prompt.Task = mayReplace && !goesOn && isRequest(prompt.Text) && !isNextStep(prompt.Text)
	prompt.Opens = !goesOn && !prompt.Task && !isPreliminary(prompt.Text)
}

// shrink drops the oldest instructions, but not the first task, the present one or the latest openings.
func (p *Prompts) shrink() {
	size := 0
	var openings []int
	for i, prompt := range p.List {
		if size += len(prompt.Text); prompt.Task || prompt.Opens {
			openings = append(openings, i)
		}
	}
	first := max(slices.IndexFunc(p.List, func(prompt Prompt) bool { return prompt.Task }), 0)
	spared := append(Latest(openings, keptOpenings), first, p.TaskIndex(), len(p.List)-1)
	count, kept := len(p.List), p.List[:0]
	for i, prompt := range p.List {
		if (size > maxPromptBytes || count > maxPrompts) && !slices.Contains(spared, i) {
			size, count, p.Dropped = size-len(prompt.Text), count-1, p.Dropped+1
		} else {
			kept = append(kept, prompt)
		}
	}
	p.List = kept
}
