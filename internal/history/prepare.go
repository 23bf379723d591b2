package history

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/disk"
	"coco/internal/history/kind"
	"coco/internal/history/sqlite"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

const swappedLink snapshot.LeftOut = "now lies behind a symbolic link, which undo does not follow; remove the link, and run this again"

// prepare turns a plan into edits, and proves that both what will be written and what it replaces are held.
func (p *plan) prepare() error {
	for name, version := range p.files {
		now, err := p.present(name)
		if err != nil {
			return err
		}
		if version.Same(now) {
			delete(p.files, name)
		}
	}
	wanted, err := p.resolve(p.files)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.missing)) {
		p.leave(name, wanted.missing[name])
	}
	maps.Copy(wanted.files, p.imported.Files)
	if err := p.makeEdits(wanted.files); err != nil {
		return err
	}
	p.leaveOpenFiles()
	p.keepDatabasesWhole()
	p.keepOnlyCopies()
	if err := p.prepareStaging(); err != nil {
		return err
	}
	p.adviseOnLaterStaging()
	leaving := slices.Clone(p.aside)
	for _, move := range p.renames {
		leaving = append(leaving, string(move.From))
	}
	return checkRoom(p.disk(), p.ws.Root, slices.DeleteFunc(slices.Clone(p.edits), func(edit snapshot.Edit) bool { return IsOutside(edit.Path) }), leaving)
}

func (p *plan) makeEdits(wanted map[string]snapshot.File) error {
	var speller disk.Speller
	inside, isRealFolder := p.disk(), map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		now, err := p.present(name)
		if err != nil {
			return err
		}
		path := p.names.path(snapshot.Path(name))
		edit := snapshot.Edit{Path: name, From: now.File, To: wanted[name]}
		var reason snapshot.LeftOut
		switch {
		case IsOutside(name):
			folder := filepath.Dir(path)
			if _, isKnown := isRealFolder[folder]; !isKnown {
				isRealFolder[folder] = isReal(folder)
			}
			if !isRealFolder[folder] {
				reason = swappedLink
			}
		case p.isSetAside(name):
		case !now.Exists() && speller.Respelled(p.names.root(), name) != name:
			// The disk folds names, and what it has there is known by another.
		default:
			if edit.From, reason, err = p.readAgain(inside, name, now); err != nil {
				return err
			}
			p.noteExactBytes(name, now, edit.From)
		}
		switch {
		case now.LeftOut != "":
			p.leave(name, "cannot be saved first, as it "+now.LeftOut)
		case reason != "":
			p.leave(name, reason)
		case !isAlready(edit.From, edit.To):
			edit.InPlace = p.mustStayInPlace(path, edit)
			p.edits = append(p.edits, edit)
		}
	}
	return nil
}

// readAgain takes a file that is about to be replaced from the disk, and stores it if the history's copy is not sound.
func (p *plan) readAgain(reading *snapshot.Reading, name string, now survey.Version) (snapshot.File, snapshot.LeftOut, error) {
	err := reading.Read([]string{name}, func(content snapshot.Content) error {
		if now.ID == "" || p.blobs.Proves(content.File.ID) {
			return nil
		}
		return p.blobs.Put(content)
	})
	file := reading.Files[name]
	switch {
	case reading.Odd[name] != "":
		return file, "cannot be saved first, as it " + reading.Odd[name], err
	case file.ID != now.ID && now.InCommit == "":
		return file, snapshot.ChangedMeanwhile, err
	default:
		return file, "", err
	}
}

// noteExactBytes has the step keep a committed file as it really was, where that is not what git has of it.
func (p *plan) noteExactBytes(name string, now survey.Version, read snapshot.File) {
	if now.InCommit != "" && read.Exists() && read.ID != now.ID {
		p.read[name] = inGitAs(survey.Version{File: read, Size: p.blobs.Size(read.ID), Inode: now.Inode}, now)
	}
}

// isAlready reports whether a file is as wanted. Where git's mode is all that is known, that decides.
func isAlready(file, wanted snapshot.File) bool {
	if wanted.Perm == 0 {
		return file.Entry == wanted.Entry
	}
	return file.ID == wanted.ID && file.Perm == wanted.Perm
}

// mustStayInPlace recognises a file that was written in place and must be written back so, as it has other hard links or a read-only folder.
func (p *plan) mustStayInPlace(path string, edit snapshot.Edit) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || !edit.From.Exists() || edit.To.Perm == 0 {
		return false
	}
	facts := disk.FactsOf(info)
	isFixed := folderMode(filepath.Dir(path))&0o200 == 0 && info.Mode()&0o200 != 0
	return (facts.Links > 1 || isFixed) && facts.Inode == p.files[edit.Path].Inode
}

// isReal reports whether no symlink stands on the way to a folder, as far as that exists.
func isReal(folder string) bool {
	for path := folder; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return false
		}
	}
	return true
}

func nearestExisting(path string) string {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
	}
	return path
}

// dropEdits takes some edits out of the plan, each for the reason that why gives.
func (p *plan) dropEdits(why func(snapshot.Edit) snapshot.LeftOut) {
	p.edits = slices.DeleteFunc(p.edits, func(edit snapshot.Edit) bool {
		reason := why(edit)
		if reason != "" {
			p.leave(edit.Path, reason)
		}
		return reason != ""
	})
}

// leaveOpenFiles spares what a program is writing: it would go on in a file that no name leads to, or over what was put back.
func (p *plan) leaveOpenFiles() {
	partsOf := func(edit snapshot.Edit) []string {
		path := p.names.path(snapshot.Path(edit.Path))
		if kind.IsDatabase(path) {
			return sqlite.Parts(sqlite.Main(path))
		}
		return []string{path}
	}
	var paths []string
	for _, edit := range p.edits {
		if edit.From.Exists() || kind.IsDatabase(edit.Path) {
			paths = append(paths, partsOf(edit)...)
		}
	}
	if len(paths) == 0 {
		return
	}
	writers := disk.Writers(paths)
	p.dropEdits(func(edit snapshot.Edit) snapshot.LeftOut {
		for _, path := range partsOf(edit) {
			if writer := writers[path]; writer != "" {
				return snapshot.LeftOut("is open for writing in " + writer + "; stop that first, and run this again")
			}
		}
		return ""
	})
}

// keepDatabasesWhole leaves all the files of a database if one of them cannot be put back.
func (p *plan) keepDatabasesWhole() {
	broken := map[string]string{}
	for _, failure := range p.done.Failed {
		if kind.IsDatabase(failure.Path) {
			broken[sqlite.Main(failure.Path)] = failure.Path
		}
	}
	p.dropEdits(func(edit snapshot.Edit) snapshot.LeftOut {
		if part := broken[sqlite.Main(edit.Path)]; part != "" {
			return snapshot.LeftOut("is sound only together with " + part)
		}
		return ""
	})
}

// keepOnlyCopies deletes no file while something that it may have been made from cannot be put back.
func (p *plan) keepOnlyCopies() {
	var lost string
	for _, failure := range p.done.Failed {
		if p.vanished[failure.Path] {
			lost = failure.Path
			break
		}
	}
	p.dropEdits(func(edit snapshot.Edit) snapshot.LeftOut {
		if lost == "" || edit.To.Exists() || p.optional[edit.Path] {
			return ""
		}
		return snapshot.LeftOut("may be all that is left of " + Shown(lost))
	})
}

// checkRoom refuses to write where later work stands in a folder's place, or a folder in a file's.
func checkRoom(reading *snapshot.Reading, root string, edits []snapshot.Edit, leaving []string) error {
	var speller disk.Speller
	isDeleted := map[string]bool{}
	for _, edit := range edits {
		isDeleted[edit.Path] = !edit.To.Exists()
	}
	var inTheWay []string
	for _, edit := range edits {
		if !edit.To.Exists() || edit.From.Exists() {
			continue
		}
		for _, obstacle := range reading.Obstacles(edit.Path) {
			obstacle = speller.Respelled(root, obstacle)
			isMoved := slices.ContainsFunc(leaving, func(moved string) bool { return isBelowName(moved, obstacle) })
			if !isDeleted[obstacle] && !isMoved {
				inTheWay = append(inTheWay, obstacle)
			}
		}
	}
	if len(inTheWay) > 0 {
		return fmt.Errorf("other files are in the way (%s), so nothing was changed; move them first", DescribeNames(slices.Compact(inTheWay), 10))
	}
	return nil
}

// folderMode is that of a real folder, or 0 if there is none.
func folderMode(path string) fs.FileMode {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return 0
	}
	return info.Mode()
}
