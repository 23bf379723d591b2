package history

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"coco/internal/agent"
	"coco/internal/disktest"
	"coco/internal/session"
	"coco/internal/workspace"
)

// desk is a person and their agents in one folder. Each hook and command opens the history anew, as a process does.
type desk struct {
	t          *testing.T
	home, root string
	// now dates the steps, and ahead is how far Archive.Clock is past the disk's clock.
	now   time.Time
	ahead time.Duration
	calls int
}

func newDesk(t *testing.T) *desk {
	home := disktest.Home(t)
	d := &desk{t: t, home: home, root: filepath.Join(home, "app"), now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	d.write("notes.txt", lines("note"))
	d.prompt()
	return d
}

func lines(subject string) string {
	var text strings.Builder
	for line := range 30 {
		fmt.Fprintf(&text, "%s%d %[1]sagain%[2]d\n", subject, line)
	}
	return text.String()
}

// deadline is one that never comes, or one that is missed however far it is extended.
type deadline bool

const inTime, missed deadline = false, true

func (deadline) Extend() {}

func (d deadline) Context() context.Context {
	if d == inTime {
		return context.Background()
	}
	ctx, cancel := context.WithDeadline(context.Background(), time.Time{})
	cancel()
	return ctx
}

func (d *desk) archive() *Archive {
	a := NewArchive(d.now)
	a.Clock = func() time.Time { return time.Now().Add(d.ahead) }
	return a
}

func (d *desk) open() *History {
	d.t.Helper()
	h, err := d.archive().Open(workspace.At(d.root))
	disktest.Check(d.t, err)
	d.t.Cleanup(func() { h.folder.Close() })
	return h
}

func (d *desk) hook(due Deadline, event agent.Event) Outcome {
	d.t.Helper()
	event.Dir = d.root
	outcome, err := d.open().Observe(due, ConcernOf(event), "claude")
	disktest.Check(d.t, err)
	return outcome
}

func (d *desk) prompt() {
	d.t.Helper()
	d.hook(inTime, agent.Event{Kind: agent.Prompt, SessionID: "s1"})
}

// begin announces a command, and returns the event that ends it.
func (d *desk) begin(due Deadline, sessionID, command string) (Outcome, agent.Event) {
	d.t.Helper()
	d.calls++
	tool := agent.Call{ID: fmt.Sprint("call", d.calls), Tool: "Bash", Kind: agent.Shell, Command: command}
	outcome := d.hook(due, agent.Event{Kind: agent.BeforeTool, SessionID: sessionID, Calls: []agent.Call{tool}})
	tool.Outcome = agent.Succeeded
	return outcome, agent.Event{Kind: agent.AfterTool, SessionID: sessionID, Calls: []agent.Call{tool}}
}

func (d *desk) run(command string, effect func()) {
	d.t.Helper()
	_, end := d.begin(inTime, "s1", command)
	effect()
	d.hook(inTime, end)
}

func (d *desk) path(name string) string { return filepath.Join(d.root, name) }

func (d *desk) write(name, content string) { disktest.Write(d.t, d.path(name), content) }

func (d *desk) remove(name string) { disktest.Check(d.t, os.RemoveAll(d.path(name))) }

func (d *desk) wantFile(name, want string) {
	d.t.Helper()
	if got, _ := os.ReadFile(d.path(name)); string(got) != want {
		d.t.Errorf("%s has %q, want %q", name, got, want)
	}
}

func (d *desk) project() *Project {
	d.t.Helper()
	p, err := d.open().Project()
	disktest.Check(d.t, err)
	return p
}

func (d *desk) undo(wanted Selection) Undone {
	d.t.Helper()
	undone, err := d.project().Undo(wanted, false)
	disktest.Check(d.t, err)
	return undone
}

// told takes what is waiting for the user of the first session.
func (d *desk) told() (text string) {
	d.t.Helper()
	disktest.Check(d.t, d.open().sessions().Update("s1", func(record *session.Record) {
		for _, message := range record.TakeMail(true, true) {
			text += message.User
		}
	}))
	return text
}

func (d *desk) wantTold(parts ...string) {
	d.t.Helper()
	told := d.told()
	for _, part := range parts {
		if !strings.Contains(told, part) {
			d.t.Errorf("the user was told %q, want %q in it", told, part)
		}
	}
}
