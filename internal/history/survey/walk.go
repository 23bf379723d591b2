package survey

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const ignoreFile = ".gitignore"

// place is what a folder inherits from those above it.
type place struct {
	prefix string
	name   string
	closed snapshot.LeftOut
	// recheck is set when what is ignored or tracked may have changed.
	recheck bool
}

func (at place) into(name string) place {
	at.prefix, at.name = at.prefix+name+"/", name
	return at
}

// walk returns a folder as it is now, which is the old one if nothing in it has
// changed. Its files have their present stamps, and still their old versions.
func (s *survey) walk(old *folder, at place) (*folder, error) {
	if err := s.repo.Err(); err != nil {
		return nil, err
	}
	at.recheck = at.recheck || (!s.NoGit && s.rulesChanged(old, at))
	if old == nil || old.found.relist || at.recheck {
		return s.list(old, at)
	}
	at.closed = old.closed
	now := *old
	now.folders = slices.Clone(old.folders)
	for i, child := range old.folders {
		var err error
		if now.folders[i], err = s.walk(child, at.into(child.name)); err != nil {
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

func (s *survey) rulesChanged(old *folder, at place) bool {
	if old == nil {
		return false
	}
	if _, moved := old.found.moved[ignoreFile]; !moved && !old.found.relist {
		return false
	}
	rules, _ := old.file(ignoreFile)
	return rules.stamp.sum != stampAt(s.abs(at.prefix+ignoreFile)).sum
}

// isCrowded recognises an untracked folder with too many files, such as a
// node_modules that nothing ignores.
func (s *survey) isCrowded(count int, at place) bool {
	return count > s.MaxFiles && at.closed == "" && at.prefix != "" && !s.tracks(at.prefix)
}

// tracks reports whether the index has a file, or any file under a prefix.
func (s *survey) tracks(path string) bool {
	index, _ := s.index() // compareAll reports the error
	return index.has(path)
}

// list reads a folder's names from the disk.
func (s *survey) list(old *folder, at place) (*folder, error) {
	now := &folder{name: at.name}
	if old != nil && old.closed == ignored && !at.recheck {
		at.closed = ignored
	}
	if at.closed == ignored && !s.tracks(at.prefix) {
		now.closed = ignored
		return now, nil
	}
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
	if at.prefix != "" {
		at.closed = cmp.Or(at.closed, repositoryIn(items))
	}
	if s.isCrowded(len(items), at) {
		at.closed = TooMany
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
		inner := at.into(item.Name())
		oldChild := old.subfolder(item.Name())
		if isIgnored[item.Name()] {
			inner.closed = ignored
		}
		inner.recheck = at.recheck || (old != nil && old.closed != at.closed)
		child, err := s.walk(oldChild, inner)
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

func repositoryIn(items []fs.DirEntry) snapshot.LeftOut {
	at := slices.IndexFunc(items, func(item fs.DirEntry) bool { return item.Name() == ".git" })
	switch {
	case at < 0:
		return ""
	case items[at].IsDir():
		return snapshot.Repository
	default:
		return linked
	}
}

// unlisted stands for a folder that cannot be listed. Its zero stamp has the next look try again.
func unlisted(at place, err error) *folder {
	if errors.Is(err, fs.ErrNotExist) {
		return &folder{name: at.name}
	}
	return &folder{name: at.name, closed: snapshot.Unreadable}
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

func isPassedOver(name string) bool {
	return name == ".git" || name == ".jj" || strings.HasPrefix(name, workspace.DraftPrefix)
}

func (s *survey) watches(item fs.DirEntry, old *folder, at place) bool {
	name := item.Name()
	path := at.prefix + name
	if item.IsDir() {
		path += "/"
	} else if item.Type()&^fs.ModeSymlink != 0 {
		return false // a pipe, socket or device holds no work
	}
	if isPassedOver(name) || workspace.IsPrivate(path) || path == s.Skip+"/" {
		return false
	}
	if at.closed == "" || s.tracks(path) {
		return true
	}
	// A file that was held before its folder filled up stays held.
	_, known := old.file(name)
	child := old.subfolder(name)
	return at.closed == TooMany && (known || (child != nil && child.count > 0))
}

// sortOut finds which items are ignored. git is asked only about those that are new.
func (s *survey) sortOut(items []fs.DirEntry, old *folder, at place) (map[string]bool, error) {
	isIgnored := map[string]bool{}
	var unknown []string
	for _, item := range items {
		name := item.Name()
		file, isOldFile := old.file(name)
		child := old.subfolder(name)
		switch {
		case at.closed != "":
		case !at.recheck && !item.IsDir() && isOldFile:
			isIgnored[name] = file.Ignored
		case !at.recheck && item.IsDir() && child != nil:
			isIgnored[name] = child.closed == ignored
		case !s.NoGit && (item.IsDir() || !s.tracks(at.prefix+name)):
			unknown = append(unknown, at.prefix+name)
		}
	}
	matches, err := s.ignores.Among(unknown)
	for _, path := range matches {
		isIgnored[path[len(at.prefix):]] = true
	}
	return isIgnored, err
}
