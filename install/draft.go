package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/userfile"
	"coco/internal/workspace"
)

// file is what lies at a path. The zero file is nothing.
type file struct {
	mode fs.FileMode
	data string // a symlink's target, if it is one
}

func plainFile(data string) file { return file{0o644, data} }
func script(data string) file    { return file{0o755, data} }

func (f file) exists() bool { return f.mode != 0 }
func (f file) isLink() bool { return f.mode&fs.ModeSymlink != 0 }

// text returns the content as UTF-8 with LF line ends, and the way to save new
// content in the file's own form. Mixed line ends are left as they are.
func (f file) text() (content string, save func(string) file) {
	mode := f.mode
	if !f.exists() {
		mode = 0o644
	}
	content, form := userfile.Decode([]byte(f.data))
	if string(form.Encode(content)) == f.data {
		return content, func(edited string) file { return file{mode, string(form.Encode(edited))} }
	}
	content = strings.TrimPrefix(f.data, "\ufeff")
	mark := strings.TrimSuffix(f.data, content)
	return content, func(edited string) file { return file{mode, mark + edited} }
}

func readFile(path string) (file, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return file{}, fmt.Errorf("cannot read %s: permission denied; make its folder readable", path)
	case err != nil:
		return file{}, nil // writing will name whatever is in the way
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return file{fs.ModeSymlink, target}, err
	case !info.Mode().IsRegular():
		return file{}, fmt.Errorf("%s is not a regular file; move it out of the way", path)
	}
	data, err := os.ReadFile(path)
	if err != nil || info.Mode().Perm() == 0 {
		return file{}, fmt.Errorf("cannot read %s; make it readable", path)
	}
	return file{info.Mode().Perm(), string(data)}, nil
}

// resolved follows the symlinks in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// edit is one file before and after a plan.
type edit struct {
	path          string
	before, after file
	purpose       string
}

// draft is the disk as a plan would leave it. It keeps the first fault that
// planning meets, so that the steps need not each pass it up.
type draft struct {
	seen  map[string]*edit
	edits []*edit // in the order in which they must be made
	err   error
}

func (d *draft) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *draft) at(path string) *edit {
	if d.seen[path] == nil {
		found, err := readFile(path)
		d.fail(err)
		if d.seen == nil {
			d.seen = map[string]*edit{}
		}
		d.seen[path] = &edit{path: path, before: found, after: found}
	}
	return d.seen[path]
}

func (d *draft) read(path string) file { return d.at(path).after }

func (d *draft) text(path string) string {
	content, _ := d.read(path).text()
	return content
}

func (d *draft) write(path string, content file, purpose string) {
	e := d.at(path)
	if e.after.exists() && e.after.isLink() == content.isLink() && e.after.data == content.data {
		return // whatever its mode
	}
	e.after, e.purpose = content, purpose
	if !slices.Contains(d.edits, e) {
		d.edits = append(d.edits, e)
	}
}

// changes returns the edits that make a difference.
func (d *draft) changes() []*edit {
	return slices.DeleteFunc(slices.Clone(d.edits), func(e *edit) bool { return e.before == e.after })
}

// apply makes every edit, or takes back those it has made.
func apply(edits []*edit) error {
	folders := missingFolders(edits)
	for i, e := range edits {
		err := replace(e.path, e.before, e.after)
		if err == nil {
			continue
		}
		var undoErr error
		for _, made := range slices.Backward(edits[:i]) {
			undoErr = errors.Join(undoErr, replace(made.path, made.after, made.before))
		}
		for _, folder := range slices.Backward(folders) {
			_ = os.Remove(folder) // it may not have been made yet
		}
		if undoErr != nil {
			return fmt.Errorf("%w; taking back the earlier changes failed too (%w); run `coco uninstall`", err, undoErr)
		}
		return fmt.Errorf("%w; nothing was changed, so put that right and run the command again", err)
	}
	return nil
}

// missingFolders lists the folders that the edits would make, parents first.
func missingFolders(edits []*edit) []string {
	var folders []string
	for _, e := range edits {
		for dir := filepath.Dir(e.path); e.after.exists() && !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func replace(path string, from, to file) error {
	// Agents write to their own settings while they run.
	if now, err := readFile(path); err != nil || now.data != from.data {
		return errors.Join(err, fmt.Errorf("%s changed while coco was at work", path))
	}
	if !to.exists() {
		return os.Remove(path)
	}
	if !from.isLink() && !to.isLink() {
		if err := workspace.ReplaceFile(path, []byte(to.data), to.mode); err != nil {
			return err
		}
		// A new file's mode is the umask's to narrow, but a hook that moves keeps its own.
		if from.mode == to.mode || (!from.exists() && !isChained(path)) {
			return nil
		}
		return os.Chmod(path, to.mode)
	}
	// ReplaceFile would write through a link.
	staged := filepath.Join(filepath.Dir(path), workspace.DraftPrefix+filepath.Base(path))
	_ = os.Remove(staged)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil && to.isLink() {
		err = os.Symlink(to.data, staged)
	} else if err == nil {
		err = workspace.ReplaceFile(staged, []byte(to.data), to.mode)
	}
	if err != nil {
		return err
	}
	return os.Rename(staged, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func within(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}
