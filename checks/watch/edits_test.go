package watch

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/workspace"
)

func TestAnEditAfterAnInterruptThatIsFoundLaterCounts(t *testing.T) {
	for changedAfter, want := range map[time.Duration]bool{-time.Second: false, 30 * time.Second: true} {
		ws := &workspace.Workspace{Root: t.TempDir()}
		folder, err := ws.Create()
		if err != nil {
			t.Fatal(err)
		}
		defer folder.Close()
		site, path, stopped := Site{ws, folder, new(session.Record), time.Now()}, ws.Abs("a.txt"), time.Now().Add(-time.Minute)
		put := func(content string, at time.Time) {
			if err := errors.Join(os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, at, at)); err != nil {
				t.Fatal(err)
			}
		}
		put("the agent's", stopped.Add(-time.Minute))
		Observe(site, agent.Event{Kind: agent.AfterTool, Calls: []agent.Call{{Kind: agent.Edit, Outcome: agent.Succeeded, Paths: []string{path}}}})
		put("changed", stopped.Add(changedAfter))
		added := Observe(site, agent.Event{Kind: agent.Interrupt, Time: stopped}).added
		if got := slices.ContainsFunc(added, func(seen Observation) bool { return seen.Type == typeEdit }); got != want {
			t.Errorf("a change %v after the interrupt counted as an edit: %v", changedAfter, got)
		}
	}
}
