package survey

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"coco/internal/disk"
	"coco/internal/history/kind"
	"coco/internal/history/sqlite"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const ignoreFile = ".gitignore"

// spot is a folder's place in the walk, with what it inherits from those above it.
type spot struct {
	prefix  string
	name    string
	closed  snapshot.LeftOut
	ignored bool
	// recheck is set when what is ignored, tracked or left out may have changed.
	recheck bool
}

func (at spot) into(name string) spot {
	at.prefix, at.name = at.prefix+name+"/", name
	return at
}

// walk returns a folder as it is now, which is the old one if nothing in it has
// changed. Its files have their present stamps, and still their old versions.
func (s *survey) walk(old *folder, at spot) (*folder, error) {
	if err := s.repo.Err(); err != nil {
		return nil, err
	}
	at.recheck = at.recheck || (s.inGit && s.rulesChanged(old, at))
	if old == nil || old.found.relist || at.recheck {
		return s.list(old, at)
	}
	at.closed, at.ignored = old.closed, old.ignored
	now := *old
	now.folders = slices.Clone(old.folders)
	for i, child := range old.folders {
		inner := at.into(child.name)
		inner.ignored = child.ignored
		var err error
		if now.folders[i], err = s.walk(child, inner); err != nil {
			return nil, err
		}
		now.count += now.folders[i].count - child.count
	}
	if len(old.found.moved) == 0 && slices.Equal(now.folders, old.folders) {
		return old, nil
	}
	if now.count > old.count && s.isCrowded(now.count, at) {
		at.closed = TooMany
		return s.list(old, at)
	}
	if len(old.found.moved) > 0 {
		now.rows, now.decoded = "", slices.Clone(old.files())
		for i, file := range now.decoded {
			if moved, found := old.found.moved[file.name]; found {
				now.decoded[i].stamp = moved.asOf(s.began)
			}
		}
	}
	return &now, nil
}

func (s *survey) rulesChanged(old *folder, at spot) bool {
	if old == nil || old.ignored {
		return false
	}
	if _, moved := old.found.moved[ignoreFile]; !moved && !old.found.relist {
		return false
	}
	rules, _ := old.file(ignoreFile)
	return rules.stamp.sum != stampAt(s.abs(at.prefix+ignoreFile)).sum
}

// isCrowded recognises a folder that git does not track, and that has too many files to look at round every call.
func (s *survey) isCrowded(count int, at spot) bool {
	if count <= s.MaxFiles || at.closed != "" || s.Includes(at.prefix) {
		return false
	}
	if at.prefix == "" {
		return !s.inGit
	}
	return !s.tracks(at.prefix)
}

// tracks reports whether the index has a file, or any file under a prefix.
func (s *survey) tracks(path string) bool {
	index, _ := s.index() // compareAll reports the error
	return index.has(path)
}

// list reads a folder's names from the disk.
func (s *survey) list(old *folder, at spot) (*folder, error) {
	if s.isShut(at) {
		return s.shut(at), nil
	}
	now := &folder{name: at.name, ignored: at.ignored}
	dir, err := openDir(s.abs(at.prefix))
	if err != nil {
		return unlisted(at, err), nil
	}
	defer dir.close()
	now.stamp = dir.own().asOf(s.began)
	items, err := os.ReadDir(s.abs(at.prefix))
	if err != nil {
		return unlisted(at, err), nil
	}
	if at.closed = cmp.Or(at.closed, s.whyClosed(items, at)); s.isShut(at) {
		return s.shut(at), nil
	}
	now.closed = at.closed
	items = slices.DeleteFunc(items, func(item fs.DirEntry) bool { return !s.watches(item, old, at) })
	isIgnored, err := s.sortOut(items, old, at)
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		if !item.IsDir() {
			now.addFile(s.fileIn(dir, old, item.Name()), isIgnored[item.Name()])
			continue
		}
		child, err := s.enter(old, item.Name(), isIgnored[item.Name()], at)
		if err != nil {
			return nil, err
		}
		now.folders = append(now.folders, child)
		now.count += child.count
		if s.isCrowded(now.count, at) {
			at.closed = TooMany
			return s.list(old, at)
		}
	}
	return now, nil
}

// enter walks a subfolder of one that is being listed.
func (s *survey) enter(parent *folder, name string, isIgnored bool, at spot) (*folder, error) {
	old, inner := parent.subfolder(name), at.into(name)
	inner.ignored = isIgnored
	inner.recheck = at.recheck || (parent != nil && parent.closed != at.closed)
	if old.isShut() && !inner.recheck {
		// It is not probed, and so this is where another of its name shows.
		inner.recheck = stampAt(s.abs(inner.prefix)).inode != old.stamp.inode
	}
	if old == nil || old.found.relist || inner.recheck {
		inner.closed = cmp.Or(inner.closed, s.whyClosedByName(inner))
	}
	return s.walk(old, inner)
}

func (s *survey) whyClosedByName(at spot) snapshot.LeftOut {
	switch {
	case s.Excludes(at.prefix):
		return Excluded
	case s.mayBeRebuilt(at) && kind.IsRebuildable(s.abs(at.prefix), at.ignored || !s.inGit):
		return Rebuildable
	default:
		return ""
	}
}

// mayBeRebuilt is false for a folder that the settings ask for, or that the project commits.
func (s *survey) mayBeRebuilt(at spot) bool {
	if at.prefix == "" || s.Includes(at.prefix) {
		return false
	}
	return at.ignored || !s.tracks(at.prefix)
}

// whyClosed goes by what a folder holds.
func (s *survey) whyClosed(items []fs.DirEntry, at spot) snapshot.LeftOut {
	for _, item := range items {
		if item.Name() == ".git" && at.prefix != "" && workspace.At(s.abs(at.prefix)).InGit() {
			if item.IsDir() {
				return snapshot.Repository
			}
			return Linked
		}
	}
	if kind.IsMarkedRebuildable(items) && s.mayBeRebuilt(at) {
		return Rebuildable
	}
	if s.isCrowded(len(items), at) {
		return TooMany
	}
	return ""
}

// isShut reports whether nothing in a folder is watched, not even its own stamp.
func (s *survey) isShut(at spot) bool {
	return at.closed == Excluded || (at.closed == Rebuildable && !s.tracks(at.prefix))
}

func (s *survey) shut(at spot) *folder {
	return &folder{name: at.name, closed: at.closed, ignored: at.ignored, stamp: stamp{inode: stampAt(s.abs(at.prefix)).inode}}
}

// unlisted stands for a folder that cannot be listed. Its zero stamp has the next look try again.
func unlisted(at spot, err error) *folder {
	if errors.Is(err, fs.ErrNotExist) {
		return &folder{name: at.name}
	}
	return &folder{name: at.name, closed: snapshot.Unreadable, ignored: at.ignored}
}

func (f *folder) addFile(file entry, isIgnored bool) {
	if file.stamp.sum != 0 {
		file.Ignored = isIgnored
		f.decoded = append(f.decoded, file)
		f.count++
	}
}

func (s *survey) fileIn(dir dir, old *folder, name string) entry {
	file, known := old.file(name)
	file.name = name
	if !known || !old.found.probed {
		file.stamp = dir.stamp(name).asOf(s.began)
	} else if moved, found := old.found.moved[name]; found {
		file.stamp = moved.asOf(s.began)
	}
	return file
}

// IsPassedOver recognises the names that no look takes in.
func IsPassedOver(name string) bool {
	return name == ".git" || name == ".jj" || strings.HasPrefix(name, workspace.DraftPrefix) || IsDatabaseIndex(name)
}

// IsDatabaseIndex recognises the file that SQLite shares between programs, which holds nothing and is never put back.
func IsDatabaseIndex(path string) bool {
	return strings.HasSuffix(path, sqlite.Index) && kind.IsDatabase(path)
}

func (s *survey) watches(item fs.DirEntry, old *folder, at spot) bool {
	name := item.Name()
	path := at.prefix + name
	if item.IsDir() {
		path += "/"
	}
	switch {
	case disk.IsSpecial(item.Type()), IsPassedOver(name), workspace.IsPrivate(path), path == s.Skip+"/":
		return false
	case at.closed == "", s.tracks(path):
		return true
	case at.closed != TooMany:
		return false
	}
	// A file that was held before its folder filled up stays held.
	_, known := old.file(name)
	child := old.subfolder(name)
	return known || (child != nil && child.count > 0)
}

// sortOut finds which items are ignored. git is asked only about those that are new.
func (s *survey) sortOut(items []fs.DirEntry, old *folder, at spot) (map[string]bool, error) {
	isIgnored := map[string]bool{}
	var unknown []string
	for _, item := range items {
		name := item.Name()
		file, isOldFile := old.file(name)
		child := old.subfolder(name)
		switch {
		case !item.IsDir() && isOldFile && (!at.recheck || !s.inGit):
			isIgnored[name] = file.Ignored
		case item.IsDir() && child != nil && (!at.recheck || !s.inGit):
			isIgnored[name] = child.ignored
		case !s.inGit, at.closed != "", !item.IsDir() && s.tracks(at.prefix+name):
		case at.ignored:
			isIgnored[name] = true
		default:
			unknown = append(unknown, at.prefix+name)
		}
	}
	matches, err := s.ignores.Among(unknown)
	for _, path := range matches {
		isIgnored[path[len(at.prefix):]] = true
	}
	return isIgnored, err
}
