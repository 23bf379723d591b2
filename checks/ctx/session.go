package ctx

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"coco/internal/notes"
	"coco/internal/session"
)

// What a session's prompts have said of its task, and what its writes were last checked against.
const (
	taskSection session.Section[Task]    = "ctx-task"
	seenSection session.Section[written] = "ctx-seen"
)

// SessionTask returns the task as a session's prompts have told it.
func SessionTask(state *session.Record) Task { return *taskSection.Of(state) }

// HearPrompt takes in a prompt, and returns the rules that it gives cause to
// check. The session files are read only if there are any, or for a fresh start.
func HearPrompt(state *session.Record, root, prompt string) (due []string) {
	said, task := readTask(root, prompt), taskSection.Of(state)
	seenSection.Of(state).Stamp = ""
	if said.Fresh {
		task.StartFresh(notes.ReadSessionState(root))
	}
	if said.Brief != "" {
		task.Brief = said.Brief
	}
	// An aside does not end the task at hand, nor does "go on" replace it.
	if aside := said.Kind.weight() <= carryOn.weight(); !aside || task.Kind.weight() < carryOn.weight() {
		task.Kind, task.Minutes = said.Kind, said.Minutes
	} else if said.Minutes > 0 {
		task.Minutes = said.Minutes
	}
	asked := said.Kind
	if asked == carryOn && task.Kind == carryOn {
		asked = slices.MaxFunc([]kind{asked, task.OrRecorded(root, notes.ReadSessionState(root)).Kind}, byWeight)
	}
	switch asked {
	case feature, structural:
		return unsaid(state, staleRule, HypothesisRule, briefRule)
	case carryOn, edit, bugFix: // how large these are shows only in the writes
		return unsaid(state, HypothesisRule)
	default:
		return nil
	}
}

func noticeKey(rule string) string { return "ctx/" + rule }

func unsaid(state *session.Record, ids ...string) []string {
	return slices.DeleteFunc(ids, func(id string) bool { return state.HasSaid(noticeKey(id)) })
}

// written keeps writes cheap: the rules run again only when the stamp changes.
type written struct {
	Stamp   string   `json:"stamp,omitempty"`
	Folders []string `json:"folders,omitempty"` // those already looked at as possible new modules
}

const maxFolders = 20

// SeeWrite takes in the agent's latest write. It returns the session's change
// and the rules that are due, which are none unless SESSION.md or the size of the
// change is different from last time. That costs one stat.
func SeeWrite(state *session.Record, root string) (change Change, due []string) {
	edited := state.Ledger().Edited()
	if due = unsaid(state, staleRule, HypothesisRule, briefRule); len(due) == 0 || len(edited) == 0 {
		return Change{}, nil
	}
	latest := edited[len(edited)-1]
	if !isSource(latest) && latest != notes.SessionFile {
		return Change{}, nil
	}
	change = changeOf(edited)
	stamp := strconv.Itoa(min(len(change.sources), outgrown))
	if info, err := os.Stat(filepath.Join(root, notes.SessionFile)); err == nil {
		stamp += " " + strconv.FormatInt(info.Size(), 36) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36)
	}
	seen := seenSection.Of(state)
	if stamp == seen.Stamp {
		return change, nil
	}
	if seen.Stamp = stamp; len(change.sources) < 2 {
		due = slices.DeleteFunc(due, func(id string) bool { return id != HypothesisRule })
	}
	return change, due
}

// NewFolder returns a folder, around the latest write, that holds nothing but
// the session's own files and so may be a new module; only git can tell for
// sure. It returns each folder once, and "" as a rule.
func (c Change) NewFolder(state *session.Record, root string) string {
	if len(c.sources) < moduleFiles || len(unsaid(state, briefRule)) == 0 {
		return ""
	}
	seen, latest := seenSection.Of(state), c.sources[len(c.sources)-1]
	for folder := path.Dir(latest); folder != "." && len(seen.Folders) < maxFolders; folder = path.Dir(folder) {
		if slices.Contains(seen.Folders, folder) {
			return ""
		}
		inside := slices.DeleteFunc(slices.Clone(c.sources), func(name string) bool { return !isWithin(name, folder) || !isModulePart(name) })
		if len(inside) < moduleFiles {
			continue
		}
		seen.Folders = append(seen.Folders, folder)
		if c.fills(root, folder) {
			return folder
		}
		break
	}
	return ""
}

func (c Change) fills(root, folder string) bool {
	dir, err := os.Open(filepath.Join(root, folder))
	if err != nil {
		return false
	}
	defer dir.Close()
	entries, _ := dir.Readdirnames(len(c.paths) + 1)
	return !slices.ContainsFunc(entries, func(entry string) bool {
		name := folder + "/" + entry
		return entry != "__pycache__" && !slices.ContainsFunc(c.paths, func(own string) bool { return own == name || isWithin(own, name) })
	})
}

func isWithin(name, folder string) bool {
	return len(name) > len(folder) && name[len(folder)] == '/' && strings.HasPrefix(name, folder)
}
