package session

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/text"
)

// Work is how far the agent has come.
type Work struct {
	Todos  []agent.Todo `json:"todos,omitempty"`  // the open ones
	Closed []string     `json:"closed,omitempty"` // the latest finished ones
	// Aside are open items of an earlier session that this one has not taken up.
	Aside   []string  `json:"aside,omitempty"`
	Failing []Failure `json:"failing,omitempty"` // oldest first
	Edited  []string  `json:"edited,omitempty"`  // work-tree names, latest last
}

// Failure is a command that failed the last time it ran.
type Failure struct {
	Command string `json:"command"`
	Output  string `json:"output"`
	// Edited is set when files were changed after that run.
	Edited bool `json:"edited,omitempty"`
}

const (
	workSection Section[Work] = "work"

	maxTodos        = 40
	maxClosed       = 10
	maxFailures     = 5
	maxEdited       = 60
	maxCommandChars = 400
)

// Work returns the agent's to-do list, failing commands and edited files.
func (s *Record) Work() *Work { return workSection.Of(s) }

func (s *Record) recordWork(event agent.Event, locate Locator) {
	for _, call := range event.Calls {
		switch {
		case call.Kind == agent.Edit && call.Outcome == agent.Succeeded:
			s.recordEdits(call.Paths, locate)
		case event.SubAgent:
		case call.Kind == agent.Shell && call.Outcome == agent.Failed:
			s.Work().fail(call)
		case call.Kind == agent.Shell && call.Outcome == agent.Succeeded && workSection.Mentions(s, `"failing"`):
			s.Work().forget(call.Command)
		case len(call.Todos) > 0 || call.ReplacesTodos:
			s.Work().updateTodos(call)
		}
	}
}

func (s *Record) recordEdits(paths []string, locate Locator) {
	for _, file := range paths {
		name, inside := locate(file)
		if !inside {
			continue
		}
		s.Edits++
		work := s.Work()
		work.Edited = appendLatest(work.Edited, name, maxEdited)
		for i := range work.Failing {
			work.Failing[i].Edited = true
		}
	}
}

func appendLatest(list []string, item string, limit int) []string {
	list = slices.DeleteFunc(list, func(other string) bool { return other == item })
	return Latest(append(list, item), limit)
}

// Latest keeps the last items of a list, which is how a section stays bounded.
func Latest[T any](list []T, limit int) []T { return list[max(len(list)-limit, 0):] }

func (w *Work) fail(call agent.Call) {
	if isLookUp(call.Command) {
		return
	}
	w.forget(call.Command)
	failure := Failure{Command: commandKey(call.Command), Output: gist(call.Output)}
	w.Failing = Latest(append(w.Failing, failure), maxFailures)
}

func (w *Work) forget(command string) {
	key := commandKey(command)
	w.Failing = slices.DeleteFunc(w.Failing, func(failure Failure) bool { return failure.Command == key })
}

func commandKey(command string) string {
	return text.ClipWords(strings.Join(strings.Fields(strings.ReplaceAll(command, " 2>&1", "")), " "), maxCommandChars)
}

// isLookUp recognises commands whose failure is an answer, not unfinished work.
func isLookUp(command string) bool {
	const lookUps text.Words = "ls cat cd head tail grep rg find which type command stat file test [ diff cmp wc pwd pgrep lsof echo"
	const tools, asking text.Words = "git pip pip3 npm", "grep diff log show status ls-files rev-parse check-ignore ls list view"
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return r == '&' || r == ';' || r == '|' || r == '\n' }) {
		words := strings.Fields(part)
		asks := len(words) > 1 && tools.Has(words[0]) && asking.Has(words[1])
		if len(words) > 0 && words[0] != "1" && !asks && !lookUps.Has(path.Base(words[0])) {
			return false
		}
	}
	return true
}

func (w *Work) updateTodos(call agent.Call) {
	if call.ReplacesTodos {
		w.Todos = nil
	}
	for _, change := range call.Todos {
		change.Text = text.Clip(change.Text, 300)
		if change.ID != "" && change.Text != "" {
			w.setTodosAside() // the agent is making a list of its own, perhaps in other words
		}
		w.Aside = slices.DeleteFunc(w.Aside, func(aside string) bool { return aside == change.Text })
		at := slices.IndexFunc(w.Todos, func(todo agent.Todo) bool {
			return (todo.ID != "" && todo.ID == change.ID) || (todo.ID == "" && todo.Text == change.Text)
		})
		if at < 0 {
			w.Todos, at = append(w.Todos, agent.Todo{Status: agent.TodoOpen}), len(w.Todos)
		}
		todo := &w.Todos[at]
		*todo = agent.Todo{ID: change.ID, Text: cmp.Or(change.Text, todo.Text), Status: cmp.Or(change.Status, todo.Status)}
		if todo.Status == agent.TodoClosed && todo.Text != "" {
			w.Closed = appendLatest(w.Closed, todo.Text, maxClosed)
		}
		if todo.Status == agent.TodoClosed || todo.Text == "" {
			w.Todos = slices.Delete(w.Todos, at, at+1)
		}
	}
	w.Todos = w.Todos[:min(len(w.Todos), maxTodos)]
}

// setTodosAside takes the items that have no id in this session off the list.
func (w *Work) setTodosAside() {
	w.Todos = slices.DeleteFunc(w.Todos, func(todo agent.Todo) bool {
		if todo.ID == "" {
			w.Aside = appendLatest(w.Aside, todo.Text, maxTodos)
		}
		return todo.ID == ""
	})
}

func (w *Work) inherit(earlier Work, ownTask bool) {
	todos := slices.Clone(earlier.Todos)
	for i := range todos {
		todos[i].ID = "" // a new session numbers its items from 1 again
	}
	own := w.Todos
	if w.Todos = todos; ownTask {
		w.setTodosAside()
	}
	w.Todos = append(w.Todos, own...)
	w.Closed = Latest(slices.Concat(earlier.Closed, w.Closed), maxClosed)
	w.Failing = Latest(slices.Concat(earlier.Failing, w.Failing), maxFailures)
	w.Edited = Latest(slices.Concat(earlier.Edited, w.Edited), maxEdited)
}
