package history

import (
	"path/filepath"
	"strings"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/workspace"
)

// isIncidental decides survey.Change.Incidental for a change in a step, which is nil if nothing is known of it.
func isIncidental(change survey.Change, step *Step) bool {
	name := string(change.Path)
	// What an agent sets out to do counts for more than what happens on the way.
	isDeliberate := step != nil && step.By != ByPerson && !step.Builds
	switch {
	case isCocos(change):
		return true
	case IsOutside(name) && isPassing(name):
		// People do keep work in a temporary folder. Its loss brings no notice, but a plain undo must not pass over it.
		return !isDeliberate || !change.IsDeletion() || kind.IsLitter(name) || kind.IsCached(name) || session.IsClientNotes(name)
	case change.Before.LeftOut == survey.Rebuildable, change.After.LeftOut == survey.Rebuildable:
		return !isDeliberate || !change.IsDeletion() || isCache(name)
	case change.Before.Base != "" || change.After.Base != "":
		return false
	case kind.IsLitter(name):
		return !isDeliberate || !change.IsDeletion() || isCache(name)
	case kind.IsDatabase(name):
		return step == nil || (step.By == ByPerson && !change.IsDeletion()) || (step.Builds && kind.IsForTests(name))
	case !change.IsIgnored(), kind.IsHandWritten(name):
		return false
	case change.IsDeletion():
		return step == nil || (!isDeliberate && kind.IsResult(name))
	default:
		return !isDeliberate || change.Doubt == doubtRestless || (step.call != nil && kind.IsBuilt(name))
	}
}

func isCocos(change survey.Change) bool {
	name := string(change.Path)
	return strings.HasPrefix(name, workspace.FolderName+"/") || (change.Before.Ignored && strings.Contains(name, "/skills/coco-"))
}

// isPassing recognises what lies outside any project and is meant to go, or is a client's own.
func isPassing(name string) bool {
	return kind.IsTemporary(filepath.FromSlash(name)) || session.IsClientNotes(name)
}

// isCache recognises what comes back by itself, unlike packages, which someone has to install.
func isCache(name string) bool { return strings.Contains(name, "cache") && kind.InToolFolder(name) }

// isMachineMade recognises a folder that only a tool makes.
func isMachineMade(change survey.Change) bool {
	return change.Before.LeftOut == survey.Rebuildable || change.After.LeftOut == survey.Rebuildable
}

// isOwnFolder reports whether a change to a folder is one that someone would mind.
func isOwnFolder(change survey.FolderChange) bool {
	name := string(change.Path)
	if IsOutside(name) && isPassing(name) {
		return false
	}
	return !kind.InToolFolder(name) && !isBelowName(workspace.FolderName, name)
}
