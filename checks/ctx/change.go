package ctx

import (
	"maps"
	"path"
	"slices"
	"sync"

	"coco/internal/filename"
	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Change is the work that has been done so far. The zero Change is none.
type Change struct {
	paths         []string // without the files that only record a session
	sources       []string // of those, what is neither a document nor a test
	documentsOnly bool
	staged        bool
	structure     string        // says what new module or reorganisation it shows; "" if none
	formatting    func() string // says that it is formatting only; nil where it cannot be, as asking starts git
}

const (
	// moduleFiles is how many files make a new folder a module.
	moduleFiles = 2
	// reorganisedFiles is how many must move for a change to be structural.
	reorganisedFiles = 5
)

func changeOf(names []string) Change {
	change := Change{documentsOnly: true}
	for _, name := range names {
		if workspace.IsBookkeeping(name) {
			continue
		}
		change.paths = append(change.paths, name)
		change.documentsOnly = change.documentsOnly && filename.IsDocument(name)
		if filename.IsSource(name) {
			change.sources = append(change.sources, name)
		}
	}
	return change
}

// IsEmpty reports whether the change holds no work.
func (c Change) IsEmpty() bool { return len(c.paths) == 0 }

// ReadChange describes the uncommitted work: all of it, or only what is staged.
// It also returns what git listed, which includes files that are not work.
func ReadChange(ws *workspace.Workspace, repo git.Repo, staged bool) (Change, []git.Difference, error) {
	head, err := repo.Head()
	if err != nil {
		return Change{}, nil, err
	}
	listed, err := listChange(repo, head.Commit, staged)
	if err != nil {
		return Change{}, nil, err
	}
	asInstalled := ws.AsInstalled()
	var names, added, deleted []string
	onlyEdits := true
	for _, file := range listed {
		if workspace.IsBookkeeping(file.Path) || asInstalled(file.Path) {
			continue
		}
		names, onlyEdits = append(names, file.Path), onlyEdits && file.Status == 'M'
		switch {
		case file.Status == 'A' && filename.IsSource(file.Path) && filename.IsModulePart(file.Path):
			added = append(added, file.Path)
		case file.Status == 'D':
			deleted = append(deleted, file.Path)
		}
	}
	change := changeOf(names)
	change.staged = staged
	if head.Commit == "" {
		return change, listed, nil // a first commit has no codebase to map
	}
	if onlyEdits && len(names) > 0 {
		change.formatting = sync.OnceValue(func() string { return formattingOnly(repo, head.Commit, change) })
	}
	moved := countMoved(added, deleted)
	if moved >= reorganisedFiles {
		change.structure = "The change moves " + text.Count(moved, "file")
		return change, listed, nil
	}
	modules, err := repo.Lacking(head.Commit, crowdedFolders(added))
	if len(modules) > 0 {
		change.structure = newModule(modules[0])
	}
	return change, listed, err
}

func newModule(folder string) string { return "The change adds the module " + text.Path(folder+"/") }

func listChange(repo git.Repo, commit string, staged bool) ([]git.Difference, error) {
	if staged {
		return repo.Staged(commit)
	}
	status, err := repo.Status()
	listed := make([]git.Difference, len(status))
	for i, file := range status {
		listed[i] = git.Difference{Path: file.Path, Status: 'M'}
		if file.IsNew() {
			listed[i].Status = 'A'
		} else if file.Staged == 'D' || file.Unstaged == 'D' {
			listed[i].Status = 'D'
		}
	}
	return listed, err
}

func countMoved(added, deleted []string) (moved int) {
	gone := map[string]int{}
	for _, name := range deleted {
		gone[path.Base(name)]++
	}
	for _, name := range added {
		gone[path.Base(name)]--
		if gone[path.Base(name)] >= 0 {
			moved++
		}
	}
	return moved
}

// crowdedFolders returns the folders that hold enough of the files to be a
// module, each before those inside it.
func crowdedFolders(files []string) []string {
	counts := map[string]int{}
	for _, name := range files {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			counts[folder]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < moduleFiles })
	return slices.Sorted(maps.Keys(counts))
}
