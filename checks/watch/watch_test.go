package watch

import (
	"fmt"
	"os"
	"testing"
	"time"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/workspace"
)

// BenchmarkObserve updates a stored session that tracks as many files as it can.
// watch's share of an event is its time less that of "off".
func BenchmarkObserve(b *testing.B) {
	root := b.TempDir()
	ws := &workspace.Workspace{Root: root, MainRoot: root, GitDir: root + "/.git"}
	folder, err := ws.Create()
	if err != nil {
		b.Fatal(err)
	}
	defer folder.Close()
	send := func(event *agent.Event) {
		err := session.NewStore(folder).Update("s1", func(state *session.Record) {
			if event != nil {
				Observe(Site{ws, folder, state, time.Now()}, *event)
			}
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	after := func(kind agent.CallKind, paths ...string) *agent.Event {
		return &agent.Event{Kind: agent.AfterTool, Calls: []agent.Call{{Kind: kind, Paths: paths, Outcome: agent.Succeeded}}}
	}
	var path string
	for i := range maxFiles {
		path = ws.Abs(fmt.Sprintf("some_source_file_%d.go", i))
		if err := os.WriteFile(path, make([]byte, 10<<10), 0o644); err != nil {
			b.Fatal(err)
		}
		send(after(agent.Edit, path))
	}
	for _, test := range []struct {
		name  string
		event *agent.Event
	}{
		{"off", nil}, {"read", after(agent.Read, path)}, {"shell", after(agent.Shell)}, {"edit", after(agent.Edit, path)},
		{"prompt", &agent.Event{Kind: agent.Prompt, Prompt: "Now add the tests"}},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				send(test.event)
			}
		})
	}
}
