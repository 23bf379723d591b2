package session

import (
	"cmp"
	"slices"

	"coco/internal/agent"
)

// todos is the agent's own list.
type todos struct {
	Todos  []agent.Todo `json:"todos,omitempty"`
	Closed []string     `json:"closed,omitempty"`
	Aside  []string     `json:"aside,omitempty"`
	Turn   int          `json:"turn,omitempty"` // in which the agent last changed it
}

const (
	todosSection Section[todos] = "todos"

	maxTodos  = 40
	maxClosed = 10
)

func (w *todos) updateTodos(call agent.Call, turn int) {
	w.Turn = turn
	if call.ReplacesTodos {
		w.Todos = nil
	}
	for _, change := range call.Todos {
		change.Text = keep(change.Text, 300)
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
func (w *todos) setTodosAside() {
	w.Todos = slices.DeleteFunc(w.Todos, func(todo agent.Todo) bool {
		if todo.ID == "" {
			w.Aside = appendLatest(w.Aside, todo.Text, maxTodos)
		}
		return todo.ID == ""
	})
}
