package history

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"coco/internal/disk"
	"coco/internal/history/hold"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const usualFolderMode = fs.ModeDir | 0o755

// predict fills in what the plan would do.
func (p *plan) predict() {
	done := snapshot.Predict(p.edits)
	p.done.Written, p.done.Deleted = done.Written, done.Deleted
	for _, move := range p.renames {
		p.noteRenamed(move)
	}
	for name, mode := range p.folders {
		if now := folderMode(p.names.path(snapshot.Path(name))); now.Perm() != mode.Perm() && len(p.edits) == 0 {
			p.done.Folders = append(p.done.Folders, name)
		}
	}
	slices.Sort(p.done.Folders)
	p.predictGit()
}

// writeFiles carries out the plan's renames, edits and folders. What fails is named, and does not stop the rest.
// Deletions come before the folders, and those before the writes, since one may take another's name.
func (p *plan) writeFiles() {
	names := slices.Sorted(maps.Keys(p.folders))
	var deletions, writes []snapshot.Edit
	for _, edit := range p.edits {
		if edit.To.Exists() {
			writes = append(writes, edit)
		} else {
			deletions = append(deletions, edit)
		}
	}
	was := map[string]fs.FileMode{}
	for _, name := range names {
		was[name] = folderMode(p.names.path(snapshot.Path(name)))
		if was[name] != 0 && was[name].Perm()&0o700 != 0o700 {
			p.setFolder(name, was[name]|0o700)
		}
	}
	p.rewrite(deletions)
	for _, move := range p.renames {
		for _, name := range slices.Backward(names) { // a folder that is to go may have taken the name since
			if p.folders[name] == 0 && isBelowName(string(move.To), name) {
				p.removeFolder(name, was[name])
			}
		}
		p.rename(move)
	}
	for _, name := range slices.Backward(names) {
		if p.folders[name] == 0 {
			p.removeFolder(name, was[name])
		}
	}
	p.makeFolders(names, len(writes) > 0)
	p.rewrite(writes)
	for _, name := range slices.Backward(names) {
		p.finishFolder(name, was[name])
		if now := folderMode(p.names.path(snapshot.Path(name))); IsOutside(name) && now != was[name] {
			p.outsideFolders = append(p.outsideFolders, survey.FolderChange{Path: snapshot.Path(name), Before: was[name], After: now})
		}
	}
	slices.Sort(p.done.Folders)
	slices.Sort(p.done.Written)
	slices.Sort(p.done.Deleted)
}

// makeFolders makes the wanted folders, open to their owner until all is written. Those round the place come first.
func (p *plan) makeFolders(names []string, needsRoot bool) {
	for _, isOutside := range [...]bool{true, false} {
		for _, name := range names {
			if mode := p.folders[name]; mode != 0 && IsOutside(name) == isOutside {
				p.setFolder(name, mode|0o700)
			}
		}
		if isOutside && needsRoot {
			p.makeRoot()
		}
	}
}

func (h *History) makeRoot() {
	if workspace.Exists(h.ws.Root) {
		return
	}
	// A failure shows in each file.
	if os.MkdirAll(h.ws.Root, 0o777) == nil && h.state.RootMode != 0 {
		_ = os.Chmod(h.ws.Root, h.state.RootMode|0o700)
	}
}

// setFolder makes a folder if need be, and gives it a mode. finishFolder names one that this fails for.
func (p *plan) setFolder(name string, mode fs.FileMode) {
	path := p.names.path(snapshot.Path(name))
	if !IsOutside(name) {
		p.makeRoot()
	}
	if isReal(path) && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = os.Mkdir(path, 0o700)
		if folderMode(path) != 0 {
			_ = os.Chmod(path, mode)
		}
	}
}

// removeFolder leaves one that has later work in it, and the one that the user's shell stands in.
func (p *plan) removeFolder(name string, was fs.FileMode) {
	path := p.names.path(snapshot.Path(name))
	here, _ := os.Stat(".")
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() || !isReal(path) {
		return
	}
	if !os.SameFile(here, info) && syscall.Rmdir(path) == nil {
		p.done.Folders = append(p.done.Folders, name)
	} else if info.Mode() != was {
		_ = os.Chmod(path, was) // it was opened to empty it
	}
}

func (p *plan) finishFolder(name string, was fs.FileMode) {
	mode, path := p.folders[name], p.names.path(snapshot.Path(name))
	if mode == 0 {
		return
	}
	p.setFolder(name, mode)
	switch now := folderMode(path); {
	case now == 0 || (disk.HasChangeTime && now.Perm() != mode.Perm() && p.tree.Conventions.FileMode):
		if isOwnFolder(survey.FolderChange{Path: snapshot.Path(name)}) {
			p.done.fail(name+"/", "is a folder that cannot be put back as it was")
		}
	case now != was:
		p.done.Folders = append(p.done.Folders, name)
	}
}

func (p *plan) rename(move survey.Move) {
	from, to := p.names.path(move.From), p.names.path(move.To)
	err := error(swappedLink)
	if isReal(filepath.Dir(from)) && isReal(filepath.Dir(to)) {
		if err = os.MkdirAll(filepath.Dir(to), 0o777); err == nil {
			err = snapshot.MoveToFreeName(from, to)
		}
	}
	switch {
	case err == nil:
		p.noteRenamed(move)
		p.own.Moves = append(p.own.Moves, move)
	case errors.Is(err, fs.ErrExist):
		p.done.fail(string(move.To), snapshot.LeftOut("has something newer in its place, and is still at "+Shown(string(move.From))))
	default:
		p.done.fail(string(move.To), snapshot.LeftOut("cannot be moved back from "+Shown(string(move.From))+": "+err.Error()))
	}
}

func (p *plan) noteRenamed(move survey.Move) {
	p.done.Moved = append(p.done.Moved, Moved{string(move.From), string(move.To)})
}

// rewrite carries out edits. Those outside the place are confined each to the nearest folder that exists.
func (p *plan) rewrite(edits []snapshot.Edit) {
	source := p.imported.Source
	if source == nil {
		source = p.source()
	}
	byFolder, bases := map[string][]snapshot.Edit{}, map[string]string{}
	for _, edit := range edits {
		base := ""
		if IsOutside(edit.Path) {
			folder := filepath.Dir(filepath.FromSlash(edit.Path))
			if bases[folder] == "" {
				bases[folder] = strings.TrimSuffix(filepath.ToSlash(nearestExisting(folder)), "/") + "/"
			}
			base, edit.Path = bases[folder], edit.Path[len(bases[folder]):]
		}
		byFolder[base] = append(byFolder[base], edit)
	}
	for _, base := range slices.Sorted(maps.Keys(byFolder)) {
		reading := p.disk()
		if base != "" {
			reading = snapshot.InFolder(filepath.FromSlash(base), outsideConventions(p.tree.Conventions))
			reading.KeepsFolders, reading.MayWriteGit = true, true
		}
		p.noteRewritten(base, reading.Rewrite(byFolder[base], source, p.scratch))
	}
}

func (p *plan) noteRewritten(base string, done snapshot.Rewritten) {
	for _, name := range done.Written {
		p.done.Written = append(p.done.Written, base+name)
	}
	for _, name := range done.Deleted {
		p.done.Deleted = append(p.done.Deleted, base+name)
	}
	for _, failure := range done.Failed {
		p.leave(base+failure.Path, snapshot.LeftOut(failure.Reason))
	}
}

// unwatchedChanges is the part of what the plan has written that a look would miss, or not know the earlier side of.
func (p *plan) unwatchedChanges(written []string) (outcome hold.Outcome) {
	isWritten := setOf(written)
	outcome.Folders = p.outsideFolders
	for _, edit := range p.edits {
		before, isRead := p.read[edit.Path]
		if isRead && isWritten[edit.Path] {
			after := p.files[edit.Path]
			after.File = edit.To
			outcome.Files = append(outcome.Files, survey.Change{Path: snapshot.Path(edit.Path), Before: before, After: after})
		}
	}
	return outcome
}
