package history

import (
	"testing"
	"time"

	"coco/internal/agent"
	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

func TestWhoseChangeItIs(t *testing.T) {
	// No program can set a file's time of change, so these are made up, hours apart.
	const long = 10 * time.Hour
	now := time.Now()
	version := func(id string) survey.Version {
		return survey.Version{File: snapshot.File{Entry: git.Entry{Mode: git.Regular, ID: id}}, Size: 100}
	}
	for name, test := range map[string]struct {
		command, path string
		// waited is the time from the before-tool hook to the start, and ran from there to the end.
		waited, ran, changedAgo time.Duration
		deleted, isAgents       bool
	}{
		"edited by a script":                 {command: "./generate", path: "a.go", ran: long, isAgents: true},
		"edited while permission was asked":  {command: "./generate", path: "a.go", waited: long, changedAgo: long / 2},
		"deleted while permission was asked": {command: "./generate", path: "a.go", waited: long, changedAgo: long / 2, deleted: true},
		"source edited during long tests":    {command: "go test ./...", path: "a.go", ran: long},
		"a result of long tests":             {command: "go test ./...", path: "testdata/a.golden", ran: long, isAgents: true},
		"source deleted during long tests":   {command: "go test ./...", path: "a.go", ran: long, deleted: true, isAgents: true},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			c := &call{Dir: snapshot.Path(root), Began: now.Add(-test.waited - test.ran), ran: now.Add(-test.ran), shell: shell.Parse(test.command)}
			h := &History{ws: &workspace.Workspace{Root: root}, blobs: new(blobs)}
			b := &blame{History: h, at: occasion{kind: agent.AfterTool, ending: []*call{c}}}
			change := survey.Change{Path: snapshot.Path(test.path), Before: version("old"), After: version("new"), Time: now.Add(-test.changedAgo)}
			if test.deleted {
				change.After = survey.Version{}
			}
			if isAgents := b.owner(change, test.deleted) == c; isAgents != test.isAgents {
				t.Errorf("the agent's: %t, want %t", isAgents, test.isAgents)
			}
		})
	}
}
