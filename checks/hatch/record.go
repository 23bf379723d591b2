package hatch

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
)

const maxLabelChars = 240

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
		if c.Kind == agent.Shell && isPending(lines) {
			break
		}
		entry.failed, entry.cause = true, text.Clip(tellingLine(lines), maxLabelChars)
		entry.result = causeOf(c, entry.key, lines, s.Workspace.Root)
	case c.Kind == agent.Read, c.Kind == agent.Shell && !onlyWaits(c.Command), c.Kind == agent.OtherCall && !isPlanning(c):
		entry.result = digest(ends(c.Output))
	case c.Kind == agent.Delegate:
		t.noteDelegation()
		entry.target = delegation
	}
	entry.label = text.Clip(entry.label, maxLabelChars)
	t.calls = session.Latest(append(t.calls, entry), keptCalls)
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
