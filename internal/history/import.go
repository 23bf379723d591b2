package history

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Import is how a snapshot, which may come from another machine, wants a work tree to be.
type Import struct {
	// Summary is the command, and Source the snapshot's id.
	Summary, Source string
	// Files has the zero File for a path that is to go.
	Files   map[string]snapshot.File
	Bytes   snapshot.Source
	Staging map[string]snapshot.Staging
	// Head is where HEAD is to be, and is zero if it stays.
	Head git.Head

	// MayReplace reports whether a snapshot can hold what is at a path now. Any other file is
	// not deleted, and stops the import if it is in the way. With Force it is moved aside.
	MayReplace func(name string) bool
	Force      bool
	DryRun     bool
	Ahead      Ahead
	// Resumes is the interrupted operation that this finishes, or nil.
	Resumes *Operation
}

// InTheWayError lists what an Import would destroy.
type InTheWayError struct{ Names []string }

func (e InTheWayError) Error() string {
	return fmt.Sprintf("restoring would overwrite what no snapshot holds (%s); move it away, or pass --force to have it moved aside", text.Paths(e.Names, 10))
}

// AsidePath is where a forced restore moves a file. In git's folder, no `git clean` reaches it.
func AsidePath(ws *workspace.Workspace, snapshotID, name string) string {
	return filepath.Join(ws.DisplacedDir(), snapshotID, filepath.FromSlash(name))
}

// Import carries one out as a restore, and also returns what it moved aside.
func (h *History) Import(wanted Import) (done Rewritten, aside []string, err error) {
	a := application{author: Author{By: ByRestore, Summary: wanted.Summary}, dryRun: wanted.DryRun, places: []*History{h}, ahead: wanted.Ahead}
	if wanted.Resumes != nil {
		a.group, a.isOwed = wanted.Resumes.Latest.Group, true
	}
	a.makePlan = func(p *plan) error {
		p.own.Source, p.savesAll = wanted.Source, true
		p.staging = maps.Clone(wanted.Staging)
		p.imported = snapshot.Export{Files: maps.Clone(wanted.Files), Source: wanted.Bytes}
		maps.DeleteFunc(p.imported.Files, func(name string, file snapshot.File) bool { return !file.Exists() && !wanted.MayReplace(name) })
		if wanted.Head != (git.Head{}) {
			p.git.head = &wanted.Head
		}
		p.planEmptiedFolders()
		inTheWay, err := p.findInTheWay(wanted)
		if err == nil && len(inTheWay) > 0 && !wanted.Force {
			return InTheWayError{inTheWay}
		}
		p.aside, aside = inTheWay, inTheWay
		return err
	}
	done, err = a.apply()
	return done, aside, err
}

// planEmptiedFolders has a folder go with its last file, as git does. A snapshot knows no empty ones.
func (p *plan) planEmptiedFolders() {
	isNeeded := map[string]bool{}
	for name, file := range p.imported.Files {
		for _, folder := range snapshot.Parents(name) {
			isNeeded[folder] = isNeeded[folder] || file.Exists()
		}
	}
	for folder, needed := range isNeeded {
		if !needed {
			p.folders[folder] = 0
		}
	}
}

func (p *plan) findInTheWay(wanted Import) (inTheWay []string, err error) {
	var speller disk.Speller
	reading := p.disk()
	for _, name := range slices.Sorted(maps.Keys(p.imported.Files)) {
		file := p.imported.Files[name]
		if !file.Exists() {
			continue
		}
		for _, obstacle := range reading.Obstacles(name) {
			obstacle = speller.Respelled(p.names.root(), obstacle)
			if other, isPlanned := p.imported.Files[obstacle]; (isPlanned && !other.Exists()) || p.ws.IsStandIn(obstacle) {
				continue
			}
			isPassed, err := p.mayPass(obstacle, name, wanted)
			if err != nil {
				return nil, err
			}
			if !isPassed {
				inTheWay = append(inTheWay, obstacle)
			}
		}
	}
	slices.Sort(inTheWay)
	return slices.Compact(inTheWay), nil
}

// mayPass reports whether something that stands in a file's way need not be moved aside.
func (p *plan) mayPass(obstacle, name string, wanted Import) (bool, error) {
	if obstacle != name || folderMode(p.names.path(snapshot.Path(name))) != 0 {
		return false, nil
	}
	now, err := survey.Read(p.disk(), name, nil)
	switch {
	case now.LeftOut != "":
		return !wanted.Force, err // the rest goes on without it
	case isAlready(now.File, wanted.Files[name]):
		return true, err
	default:
		return wanted.MayReplace(name), err
	}
}

// isSetAside reports whether a file will have been moved away by the time that the plan is carried out.
func (p *plan) isSetAside(name string) bool {
	return slices.ContainsFunc(p.aside, func(moved string) bool { return isBelowName(moved, name) })
}

func (p *plan) headToBe() git.Head { return *cmp.Or(p.git.head, &p.tree.Head) }
