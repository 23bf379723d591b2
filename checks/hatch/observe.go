package hatch

import (
	"path/filepath"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	// Where a client gives a command's duration, the command began that long
	// before the hook did, and up to hookDelay earlier still.
	hookDelay = 1000 // ms
	// A file's time can lag the clock by a tick of the kernel's.
	clockTick = 20
	// No event says when a background command ends. It is taken to run this long.
	backgroundRun = 10 * 60 * 1000
	maxLabelChars = 240
)

// Observe takes in an event that has been applied to the session. It reports
// whether the event could have raised the level, which is too slow to work out on every call.
func (s Subject) Observe(event agent.Event) (eventful bool) {
	if event.Kind != agent.AfterTool && event.Kind != agent.Prompt && event.Kind != agent.Interrupt {
		return false
	}
	t := s.tracker()
	t.noteRuns(event)
	if event.Kind == agent.AfterTool {
		for _, c := range event.Calls {
			t.noteFiles(c, event)
		}
	}
	switch {
	case event.SubAgent:
		t.lastHelper = t.now
		return false
	case event.Kind == agent.Prompt:
		t.lookAtAll(promptBudget)
		t.eventful = true
	default:
		t.lookAtSome()
	}
	t.lastEvent = t.now
	for _, c := range event.Calls {
		if c.Outcome == agent.Succeeded || c.Outcome == agent.Failed {
			s.record(t.trail, c)
			t.eventful = t.eventful || c.Outcome == agent.Failed || t.count == rateFrom || t.repeats(len(t.calls)-1) == repeatLimit ||
				strings.Contains(c.Command, "coco ") // it may have set a scope or recorded a hypothesis
		}
	}
	return t.eventful
}

func (s Subject) tracker() *tracker {
	return &tracker{
		ws: s.Workspace, trail: trailSection.Of(s.Session), files: filesSection.Of(s.Session),
		turn: s.Session.Turns, now: time.Now().UnixMilli(), hasher: hasher{budget: callBudget},
	}
}

// noteRuns records when the agent's own commands were running.
func (t *tracker) noteRuns(event agent.Event) {
	if event.Kind == agent.Interrupt && !event.Refused {
		t.addRun(span{t.lastEvent - clockTick, t.now}) // a command that is cut short fires no hook
	}
	for _, c := range event.Calls {
		if c.Kind == agent.Delegate && t.now-t.lastHelper < c.Duration.Milliseconds() {
			t.lastHelper = 0 // the call waited for its sub-agent, which is now done
		}
		if c.Outcome == agent.Pending || c.Outcome == agent.Refused || !mayWrite(c) {
			continue
		}
		run := span{t.lastEvent - clockTick, t.now}
		if c.Duration > 0 {
			began := t.now - c.Duration.Milliseconds()
			if !c.Time.IsZero() { // it fired no hook, and ended some time ago
				began = min(began, c.Time.Add(-c.Duration).UnixMilli())
			}
			run.from = min(began-clockTick, max(began-hookDelay, run.from))
		}
		if inBackground(c) {
			run.to += backgroundRun
		}
		t.addRun(run)
	}
}

func (t *tracker) addRun(run span) {
	if last := len(t.runs) - 1; last >= 0 && run.from <= t.runs[last].to {
		t.runs[last] = span{min(run.from, t.runs[last].from), max(run.to, t.runs[last].to)}
		return
	}
	t.runs = append(t.runs, run)
}

func (t *tracker) noteFiles(c agent.Call, event agent.Event) {
	if c.Outcome != agent.Succeeded {
		return
	}
	paths := c.Paths
	if c.Kind == agent.Shell {
		paths = nil
		for _, name := range shownBy(c.Command) {
			if !filepath.IsAbs(name) {
				name = filepath.Join(event.Dir, name)
			}
			paths = append(paths, name)
		}
	}
	for _, path := range paths {
		switch name, inside := t.ws.Rel(path); {
		case !inside || strings.HasPrefix(name, ".git/"):
		case workspace.IsBookkeeping(name):
			t.eventful = t.eventful || c.Kind == agent.Edit
		case c.Kind == agent.Edit:
			t.wrote(name, event.SubAgent)
		case !event.SubAgent:
			t.read(name)
		}
	}
}

// record adds one of the main agent's calls to the trail.
func (s Subject) record(t *trail, c agent.Call) {
	entry := call{label: c.Tool, edits: int64(s.Session.Edits) + t.shellEdits, key: digest(c.Tool, ends(c.Input))}
	entry.target = entry.key
	switch {
	case c.Command != "":
		// Not the whole input: a model words its description of a command anew each time.
		entry.label = strings.Join(strings.Fields(strings.ReplaceAll(ends(c.Command), " 2>&1", "")), " ")
		entry.key = digest(entry.label)
		entry.target = entry.key
	case len(c.Paths) > 0:
		name, inside := s.Workspace.Rel(c.Paths[0])
		if !inside {
			name = c.Paths[0]
		}
		entry.label += " " + name
		if c.Kind == agent.Edit {
			entry.target = digest("edit", name)
		}
	}
	switch {
	case c.Outcome == agent.Failed:
		lines := failureLines(c.Output)
		entry.failed, entry.cause = 1, text.Clip(tellingLine(lines), maxLabelChars)
		entry.result = causeOf(c, entry.key, lines, s.Workspace.Root)
	case c.Kind == agent.Read, c.Kind == agent.Shell && !onlyWaits(c.Command), c.Kind == agent.OtherCall && !isPlanning(c):
		entry.result = digest(ends(c.Output))
	case c.Kind == agent.Delegate:
		t.noteDelegation()
		entry.target = delegation
	}
	entry.label = text.Clip(entry.label, maxLabelChars)
	t.calls = latest(append(t.calls, entry), keptCalls)
	t.count++
}

// delegation is the target of a call that started a sub-agent; no digest is negative.
const delegation = -1

func (t *trail) noteDelegation() {
	if len(t.calls) > 0 && t.calls[len(t.calls)-1].target == delegation {
		t.sideBySide++
	}
	t.delegated++
}

// causeOf is equal for failures with one cause.
func causeOf(c agent.Call, key int64, lines []string, root string) int64 {
	switch {
	case len(lines) == 0:
		return key // it failed without a word, so only the same call is the same failure
	case c.Kind == agent.Edit:
		return digest(steady(lines[:1], root)) // the rest quotes the text that did not match
	case c.Kind == agent.Read:
		return digest(steady(lines, root), strings.Join(c.Paths, " ")) // "does not exist" names no file
	default:
		return digest(steady(lines, root))
	}
}
