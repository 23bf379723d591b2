package session

import (
	"slices"
	"strings"
	"sync"
	"time"

	"coco/internal/agent"
	"coco/internal/shell"
	"coco/internal/workspace"
)

const (
	// A call that only looks checks the files used last and a slice of the rest.
	recentFiles = 4
	sliceFiles  = 20

	// The bytes that one event may hash, each file costing at least leastCost.
	callBudget = 2 << 20
	fullBudget = 16 << 20
	leastCost  = 32 << 10

	// Within a tick of its last change, another could leave a file's size and times as they are.
	clockTick = 20 * time.Millisecond
)

// look brings the ledger up to date for one event.
type look struct {
	*tracking
	record *Record
	world  World
	disk   Disk
	event  agent.Event

	causes   []cause
	named    []string // the files that the event's commands plainly write
	gitMoved func() bool
	budget   int64
	echoed   bool            // this event has counted towards Echoes
	done     map[string]bool // files that this event has dealt with
	changes  []Change
}

// track takes in what an event did to files, and returns the changes that it found.
func (r *Record) track(event agent.Event, calls []Judged, world World) []Change {
	l := &look{tracking: trackingSection.Of(r), record: r, world: world, disk: world.Disk(), event: event, budget: callBudget, done: map[string]bool{}}
	l.gitMoved = sync.OnceValue(func() bool { return l.GitMark != "" && l.disk.GitMovedFiles(l.GitMark) })
	for _, call := range calls {
		l.noteCall(call)
	}
	if l.disk == nil {
		l.noteUntracked(l.named)
		return l.changes
	}
	l.causes = l.follow(event, calls, world.Now(), l.disk.Clock())
	mayWrite := slices.ContainsFunc(calls, func(call Judged) bool { return call.Effect != shell.Looks })
	switch {
	case event.Kind == agent.PermissionAsked:
	case mayWrite || endsTurn(event):
		l.checkAll()
	case event.Kind == agent.AfterTool && !event.SubAgent:
		l.checkSome()
	}
	if event.SubAgent {
		l.HelperSeen = world.Now()
	}
	return l.changes
}

// Recheck compares every file that the agent relies on with the disk, as the next prompt would.
func (r *Record) Recheck(world World) []Change {
	return r.track(agent.Event{Kind: agent.Prompt}, nil, world)
}

// noteCall takes in the files that a call names.
func (l *look) noteCall(call Judged) {
	if call.Outcome != agent.Succeeded {
		return
	}
	l.named = append(l.named, l.names(call, call.Shell.Writes)...)
	read := l.names(call, call.Paths)
	if call.Kind == agent.Edit {
		for _, name := range read {
			l.edited(name)
		}
		return
	}
	if call.Effect == shell.Looks {
		read = append(read, l.names(call, call.Shell.Shows)...)
	}
	for _, name := range read {
		if l.isTracked(name) && !l.event.SubAgent {
			l.learn(name, false)
		}
	}
}

func (l *look) names(call Judged, paths []string) (names []string) {
	for _, path := range paths {
		for _, whole := range agent.Absolute(call.RunsIn(l.event.Dir), path) {
			name, inside := l.world.Name(whole)
			if inside && name != "." && len(name) <= maxNameBytes && !strings.HasPrefix(name, ".git/") {
				names = append(names, name)
			}
		}
	}
	return names
}

func (l *look) isTracked(name string) bool { return l.disk != nil && !workspace.IsBookkeeping(name) }

// edited records a change of the agent's to a file whose content it now knows.
func (l *look) edited(name string) {
	l.countEdit(name)
	if l.isTracked(name) {
		l.learn(name, true)
	}
}

func (l *look) countEdit(name string) {
	l.record.Edits++
	l.changed(name, ByAgent)
	editsSection.Of(l.record).add(Edit{Name: name, Turn: l.record.Turns, Count: 1, Revision: l.record.Revision})
}

func (l *look) changed(name string, author Author) {
	gone := l.disk != nil && !l.disk.Stat(name).Exists()
	l.changes, l.done[name] = append(l.changes, Change{name, author, gone}), true
	if !workspace.IsBookkeeping(name) {
		l.record.Revision++
	}
}

// learn takes a file's present content as what the agent knows.
func (l *look) learn(name string, written bool) {
	table, file, state := filesSection.Of(l.record), File{Name: name}, l.disk.Stat(name)
	at := table.find(name)
	if at >= 0 {
		file = table.get(at)
	}
	if !state.Exists() && !written {
		return
	}
	before := file.Sum
	if state.Stamp != file.Stamp || l.staleAt(name) >= 0 || slices.Contains(l.Suspects, name) {
		file.Sum = l.sum(name, state)
	}
	if at < 0 || !written {
		file.ReadTurn = l.record.Turns
	}
	if written && !l.event.SubAgent {
		file.Written, file.WrittenAt = true, state.Modified.UnixMilli()
		editsSection.Of(l.record).addVersion(name, before, file.Sum, l.record.Calls)
	}
	l.refresh(name)
	l.stamp(&file, state)
	table.use(at, file)
	l.done[name] = true
}

// sum is 0 once the budget is spent.
func (l *look) sum(name string, state FileState) uint32 {
	if l.budget <= 0 {
		return 0
	}
	l.budget -= leastCost + min(state.Size, 1<<20)
	return l.disk.Sum(name, state)
}

func (l *look) stamp(file *File, state FileState) {
	file.Stamp = state.Stamp
	l.Suspects = slices.DeleteFunc(l.Suspects, func(name string) bool { return name == file.Name })
	if state.Size <= 2*leastCost && l.disk.Clock().Sub(state.Changed).Abs() < clockTick {
		l.suspect(file.Name)
	}
}
