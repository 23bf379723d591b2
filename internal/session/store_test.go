package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"coco/internal/agent"
	"coco/internal/workspace"
)

func scratchStore(t testing.TB) Store {
	t.Setenv(workspace.StateVariable, t.TempDir())
	store := NewStore(workspace.Plain(t.TempDir()))
	t.Cleanup(func() { // Windows does not remove a folder that is open
		if folder, err := store.Folder(); err == nil {
			folder.Close()
		}
	})
	return store
}

func statePath(id string) string {
	return filepath.Join(os.Getenv(workspace.StateVariable), FileName(id, stateSuffix))
}

func TestStateStaysBoundedAndKeepsTheTask(t *testing.T) {
	store := scratchStore(t)
	long := strings.Repeat("日本<語>", 2000)
	for round := range 20 {
		err := store.Update("s", func(state *Record) {
			for i := round * 1000; i < (round+1)*1000; i++ {
				name := fmt.Sprint("item ", i)
				event := agent.Event{Kind: agent.AfterTool, Usage: agent.Usage{Tokens: 1000 + i}, Calls: []agent.Call{
					{Kind: agent.Edit, Outcome: agent.Succeeded, Paths: []string{name}}, {Todos: []agent.Todo{{ID: name, Text: name}}},
				}}
				if i%100 == 0 {
					state.Apply(agent.Event{Kind: agent.Prompt, Prompt: name + long}, nowhere{})
					event.Calls = append(event.Calls, agent.Call{Kind: agent.Shell, Outcome: agent.Failed, Command: name + long, Output: long})
					state.Once(name)
				}
				state.Apply(event, nowhere{})
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	state, err := store.Load("s")
	info, statErr := os.Stat(statePath("s"))
	if err != nil || statErr != nil || info.Size() > 1<<20 {
		t.Fatal(err, statErr, info)
	}
	talk := state.Talk()
	if state.Task() == "" || !strings.HasPrefix(talk.LastWords(), "item 19900") || len(state.Work().Failing) != maxFailures {
		t.Errorf("lost the task, the last instruction or the failures: %.20q, %d turns", state.Task(), len(talk.Turns))
	}
}

func TestAnOversizedSectionCostsOnlyItself(t *testing.T) {
	const greedy, unknown Section[string] = "greedy", "from-a-later-release"
	store := scratchStore(t)
	for _, change := range []func(*Record){
		func(state *Record) { *unknown.Of(state) = "kept" },
		func(state *Record) { *greedy.Of(state) = strings.Repeat("x", maxBody) },
	} {
		if err := store.Update("s", change); err != nil {
			t.Fatal(err)
		}
	}
	if state, err := store.Load("s"); err != nil || *greedy.Of(state) != "" || *unknown.Of(state) != "kept" {
		t.Errorf("got %+v, %v", state, err)
	}
}

func FuzzStateFile(f *testing.F) {
	store := scratchStore(f)
	path := statePath("s")
	if err := store.Update("s", func(state *Record) {
		state.Apply(agent.Event{Kind: agent.Prompt, Prompt: "A task"}, nowhere{})
	}); err != nil {
		f.Fatal(err)
	}
	whole, _ := os.ReadFile(path)
	f.Add(whole)
	f.Add(whole[:len(whole)/2])
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := store.Update("s", func(state *Record) { state.Turns = 7 }); errors.Is(err, errNewer) {
			return
		}
		if state, err := store.Load("s"); err != nil || state == nil || state.Turns != 7 {
			t.Errorf("%q was not rebuilt: %v", content, err)
		}
	})
}
