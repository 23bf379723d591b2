package history

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/text"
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
		return !isDeliberate || !isDestruction(change, step) || isLeftBehind(change)
	case isMachineMade(change):
		return !isDeliberate || !change.Before.Exists() || isCache(name)
	case change.Before.Base != "" || change.After.Base != "":
		return false
	case kind.InToolFolder(name) && !isLeftBehind(change): // such as a package that is patched by hand
		return !isDeliberate
	case kind.IsLitter(name):
		return !isDeliberate || !change.IsDeletion() || isCache(name)
	case kind.IsDatabase(name):
		return step == nil || (step.By == ByPerson && !change.IsDeletion()) || (step.Builds && kind.IsForTests(name))
	case !change.IsIgnored(), kind.IsHandWritten(name):
		return false
	case change.IsDeletion():
		return step == nil || (!isDeliberate && kind.IsResult(name))
	case step != nil && step.Builds && isGutted(change): // as when tests are run against real data
		return kind.IsResult(name) || kind.IsForTests(name)
	default:
		return !isDeliberate || change.Doubt == doubtRestless || (step.call != nil && kind.IsBuilt(name))
	}
}

// outputOutside returns the test for a path outside the place that is a build's own: the build has written in its folder.
func (h *History) outputOutside(step *Step) func(snapshot.Path) bool {
	isFilled := map[string]bool{}
	return func(name snapshot.Path) bool {
		if !step.Builds || !IsOutside(string(name)) {
			return false
		}
		folder := h.names.path(name)
		for folderMode(folder) == 0 && filepath.Dir(folder) != folder {
			folder = filepath.Dir(folder)
		}
		if _, isKnown := isFilled[folder]; !isKnown {
			isFilled[folder] = !text.PathWithin(folder, h.names.root()) && hasFileSince(folder, step.call.Began)
		}
		return isFilled[folder]
	}
}

// hasFileSince reports whether one of the first files below a folder has been written since a moment.
func hasFileSince(folder string, moment time.Time) (found bool) {
	const maxVisited = 100
	visited := 0
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		found = err == nil && !entry.IsDir() && wasWrittenSince(path, moment)
		if visited++; found || visited > maxVisited {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// isDestruction tells a loss from the usual rewriting of a file.
func isDestruction(change survey.Change, step *Step) bool {
	return change.IsDeletion() || (change.Before.Exists() && step.call != nil && step.call.shell.Destroys)
}

// isLeftBehind goes by a file's own name, where kind.IsLitter also goes by its folders.
func isLeftBehind(change survey.Change) bool {
	name := string(change.Path)
	isLitter := !change.Before.IsFolder() && kind.IsLitter(path.Base(name))
	return isLitter || isCache(name) || strings.Contains(name, "/"+workspace.FolderName+"/")
}

func isCocos(change survey.Change) bool {
	name := string(change.Path)
	return strings.HasPrefix(name, workspace.FolderName+"/") || (change.Before.Ignored && strings.Contains(name, "/skills/coco-"))
}

// isPassing recognises what lies outside any project and is meant to go, or is a client's own.
func isPassing(name string) bool {
	return kind.IsTemporary(filepath.FromSlash(name)) || session.IsClientNotes(name)
}

func isLasting(name string) bool { return !IsOutside(name) || !isPassing(name) }

// isCache recognises one tool's cache, which comes back by itself. Packages have to be
// installed, and a plain .cache may hold downloads or results that were costly.
func isCache(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part != ".cache" && strings.Contains(part, "cache") && kind.InToolFolder(part)
	})
}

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
