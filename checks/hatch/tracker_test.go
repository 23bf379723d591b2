package hatch

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"coco/internal/agent"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/workspace"
)

type played struct {
	Subject
	t *testing.T
}

func play(t *testing.T) played {
	return played{Subject{Workspace: &workspace.Workspace{Root: t.TempDir()}, Session: new(session.Record), Settings: config.Defaults().Hatch}, t}
}

func (p played) put(name, content string) {
	if err := os.WriteFile(p.Workspace.Abs(name), []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

// call returns what the model is told after it.
func (p played) call(c agent.Call) (told string) {
	c.Outcome = agent.Succeeded
	return p.event(agent.Event{Kind: agent.AfterTool, Calls: []agent.Call{c}})
}

func (p played) event(event agent.Event) (told string) {
	p.Observe(event)
	for _, notice := range p.DueNotices() {
		told += notice().Model
	}
	return told
}

func (p played) readMany(count int, content string) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("%d.txt", i))
		p.put(names[i], content)
		p.call(agent.Call{Kind: agent.Read, Input: names[i], Paths: []string{p.Workspace.Abs(names[i])}})
	}
	return names
}

func TestBranchSwitchIsToldAtTheNextEvent(t *testing.T) {
	for command, want := range map[string]bool{"ls": true, "git switch other": false} {
		p := play(t)
		names := p.readMany(200, "main")
		for _, name := range []string{names[0], names[100]} {
			p.put(name, "the other branch")
		}
		MarkStale(p.Session, []string{names[0], names[100], names[1], "untracked.txt"})
		told := p.call(agent.Call{Kind: agent.Shell, Command: command})
		if strings.HasPrefix(told, "coco: 100.txt, 0.txt changed") != want || (!want && told != "") {
			t.Errorf("after %s the model was told %q", command, told)
		}
		if again := p.call(agent.Call{}); again != "" {
			t.Errorf("after %s it was then told %q", command, again)
		}
	}
}

func TestHashingPastTheBudgetWaitsAndKeepsItsAuthor(t *testing.T) {
	p := play(t)
	names := p.readMany(8, strings.Repeat("a", wholeUpTo))
	for _, name := range names {
		p.put(name, strings.Repeat("b", wholeUpTo-1))
	}
	told := p.call(agent.Call{Kind: agent.Shell, Command: "make generate"})
	if waiting := len(filesSection.Of(p.Session).with(deferred)); waiting != 6 {
		t.Errorf("%d files wait, want the 6 that the budget does not cover", waiting)
	}
	for range 3 {
		told += p.call(agent.Call{Kind: agent.Question})
	}
	if left := filesSection.Of(p.Session).with(deferred | outdated); told != "" || len(left) > 0 {
		t.Errorf("told %q, with %v left", told, left)
	}
}

func TestAChangeAfterAnInterruptIsThePersons(t *testing.T) {
	p := play(t)
	name := p.readMany(1, "before")[0]
	trailSection.Of(p.Session).lastEvent -= time.Minute.Milliseconds()
	p.put(name, "the person's")
	if told := p.event(agent.Event{Kind: agent.Interrupt, Time: time.Now().Add(-30 * time.Second)}); !strings.Contains(told, name+" changed") {
		t.Errorf("the model was told %q", told)
	}
}

func TestAChangeThatKeepsSizeAndTimesIsSeen(t *testing.T) {
	p := play(t)
	name := p.readMany(1, "one")[0]
	p.put(name, "two")
	// As if the second write had come within the same tick as the first.
	tracker, seen := p.tracker(), sight(p.Workspace.Abs(name))
	f := tracker.files.get(0)
	tracker.now, f.marks = seen.changed.UnixMilli()+1, 0
	tracker.stamp(&f, seen)
	tracker.files.set(0, f)
	if told := p.call(agent.Call{}); !strings.Contains(told, name+" changed") {
		t.Errorf("the model was told %q", told)
	}
}

func TestStoredFormsSurviveAnyText(t *testing.T) {
	names := []string{"plain.go", "tab\there", "line\nbreak", `"quoted"`, "bad\xffbyte\t"}
	var files, filesAgain table
	var calls, callsAgain trail
	for i, name := range names {
		files.use(-1, file{name: name, marks: written | told, readTurn: 70_000, stamp: 0xffffffff, sum: uint32(i)})
		calls.calls = append(calls.calls, call{key: 1 << 32, target: delegation, label: name})
		calls.versions = append(calls.versions, version{name: name})
		calls.runs = append(calls.runs, span{-clockTick, 1 << 41})
		calls.testRuns, calls.eventful = append(calls.testRuns, span{1, 2}), true
	}
	line := files.AppendLine(nil)
	if err := filesAgain.ParseLine(line); err != nil || bytes.Contains(line, []byte("\n")) || !slices.Equal(filesAgain.with(written), files.with(written)) {
		t.Errorf("the table came back as %v, %v", filesAgain.with(written), err)
	}
	if at := filesAgain.find(names[2]); at < 0 || filesAgain.get(at).name != names[2] {
		t.Errorf("%q was not found again", names[2])
	}
	line = calls.AppendLine(nil)
	if err := callsAgain.ParseLine(line); err != nil || bytes.Contains(line, []byte("\n")) || !reflect.DeepEqual(callsAgain, calls) {
		t.Errorf("the trail came back as %v, %v", callsAgain, err)
	}
}

func TestTableDropsTheFilesUsedLongestAgo(t *testing.T) {
	var files table
	for i := range 2 * maxFiles {
		files.use(-1, file{name: fmt.Sprintf("%0200d", i)})
	}
	if size := len(files.AppendLine(nil)); size > maxTableBytes+1 || files.find(fmt.Sprintf("%0200d", 2*maxFiles-1)) != 0 {
		t.Errorf("the table takes %d bytes, or lost its newest file", size)
	}
}
