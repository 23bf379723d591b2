package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Mode is the kind of a tree or index entry.
type Mode string

// The modes that git knows.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Submodule  Mode = "160000"
)

// Entry is what git holds at a path. The zero Entry is nothing.
type Entry struct {
	Mode Mode   `json:"mode,omitempty"`
	ID   string `json:"id,omitempty"`
}

// IndexEntry is one line of the index. Stages 1 to 3 are the sides of a conflict.
type IndexEntry struct {
	Entry
	Path  string
	Stage int
	// With either flag set, `git status` does not look at the file.
	AssumeUnchanged, SkipWorktree bool
}

// IndexEntries lists the index.
func (r Repo) IndexEntries() ([]IndexEntry, error) {
	if info, err := os.Stat(filepath.Join(r.ws.GitDir, "index")); err == nil {
		r.outputHint = int(info.Size())
	}
	output, err := r.Run("ls-files", "-z", "--stage", "-v")
	if err != nil {
		return nil, err
	}
	lines := records(output)
	entries := make([]IndexEntry, 0, len(lines))
	for _, line := range lines {
		// "H 100644 <id> 0\t<path>"
		tab := strings.IndexByte(line, '\t')
		if tab < 12 {
			return nil, fmt.Errorf("git ls-files printed %q", line)
		}
		entries = append(entries, IndexEntry{
			Entry: Entry{Mode(line[2:8]), line[9 : tab-2]}, Path: line[tab+1:], Stage: int(line[tab-1] - '0'),
			AssumeUnchanged: line[0] >= 'a', SkipWorktree: line[0] == 'S' || line[0] == 's',
		})
	}
	return entries, nil
}

// SetIndex removes every stage of some paths and then adds entries, in one
// change of the index.
func (r Repo) SetIndex(remove []string, add []IndexEntry) error {
	if len(add) == 0 {
		return r.unstage(remove)
	}
	lines := make([]string, 0, len(remove)+len(add))
	for _, path := range remove {
		lines = append(lines, "0 "+strings.Repeat("0", len(add[0].ID))+"\t"+path)
	}
	for _, entry := range add {
		lines = append(lines, fmt.Sprintf("%s %s %d\t%s", entry.Mode, entry.ID, entry.Stage, entry.Path))
	}
	_, err := r.Feed(nulList(lines), "update-index", "-z", "--index-info")
	return err
}

// Stage puts the files' present content in the index as `git add` would, filters
// and all, and drops the paths in gone.
func (r Repo) Stage(present, gone []string) error {
	if err := r.unstage(gone); err != nil {
		return err
	}
	_, err := r.Feed(nulList(present), "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	return err
}

func (r Repo) unstage(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := r.Feed(nulList(paths), "update-index", "--force-remove", "-z", "--stdin")
	return err
}

// IntendToAdd marks paths as `git add -N` does. That command wants the files to
// exist, so it is shown empty stand-ins under scratch.
func (r Repo) IntendToAdd(paths map[string]Mode, scratch string) error {
	var names []string
	for name, mode := range paths {
		standIn := filepath.Join(scratch, filepath.FromSlash(name))
		err := os.MkdirAll(filepath.Dir(standIn), 0o700)
		switch {
		case err != nil:
		case mode == Symlink:
			err = os.Symlink("target", standIn)
		case mode == Executable:
			err = os.WriteFile(standIn, nil, 0o700)
		default:
			err = os.WriteFile(standIn, nil, 0o600)
		}
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil
	}
	_, err := r.withEnv("GIT_DIR="+r.ws.GitDir, "GIT_WORK_TREE="+scratch).Feed(nulList(names), "-C", scratch, "-c", "core.sparseCheckout=false",
		"--literal-pathspecs", "add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

// Intents returns the paths that were added with `git add -N`. They are those
// of the index that a first commit would leave out.
func (r Repo) Intents() (map[string]bool, error) {
	nothing, err := r.orEmptyTree("")
	if err != nil {
		return nil, err
	}
	all, err := r.differences("diff-index", "--cached", "--ita-visible-in-index", "--ignore-submodules=none", nothing)
	if err != nil {
		return nil, err
	}
	intents := map[string]bool{}
	for _, difference := range all {
		intents[difference.Path] = true
	}
	staged, err := r.Staged(nothing)
	for _, difference := range staged {
		delete(intents, difference.Path)
	}
	return intents, err
}

// Flag sets the assume-unchanged and skip-worktree flags of paths in the index.
func (r Repo) Flag(assumeUnchanged, skipWorktree []string) error {
	for option, paths := range map[string][]string{"--assume-unchanged": assumeUnchanged, "--skip-worktree": skipWorktree} {
		if len(paths) == 0 {
			continue
		}
		if _, err := r.Feed(nulList(paths), "update-index", option, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// RefreshIndex updates the index's record of the files' times, so that the next
// status need not read them. It is only an optimisation.
func (r Repo) RefreshIndex() {
	if r.IndexLock() != "" {
		return
	}
	_, err := r.Run("update-index", "-q", "--unmerged", "--refresh")
	if ExitedWith(err, -1) {
		_ = os.Remove(r.IndexLock()) // it died holding the lock, which would block the user's git
	}
}

// IndexLock returns the path of the index's lock file if it is held, or "".
func (r Repo) IndexLock() string {
	lock := filepath.Join(r.ws.GitDir, "index.lock")
	if _, err := os.Lstat(lock); err != nil {
		return ""
	}
	return lock
}

// CheckIndexFree is for a caller that is about to change the index, and has changed nothing yet.
func (r Repo) CheckIndexFree() error {
	if lock := r.IndexLock(); lock != "" {
		return fmt.Errorf("the staging cannot be changed while %s exists, so nothing was; wait for the git that holds it, or delete it if none is running", lock)
	}
	return nil
}

// CopyIndex copies the index to a new file and returns a Repo that uses it.
func (r Repo) CopyIndex(to string) (Repo, error) {
	// Splitting the copy could expire the shared part that the real index needs.
	copied := r.WithIndex(to).withConfig("core.splitIndex=false")
	from, err := os.Open(filepath.Join(r.ws.GitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return copied, nil
	} else if err != nil {
		return r, err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return r, err
	}
	file, err := os.Create(to)
	if err != nil {
		return r, err
	}
	_, err = file.ReadFrom(from)
	// git re-reads any file as new as the index. With a later time on the copy
	// it would miss a same-size edit made in the index's own second.
	return copied, errors.Join(err, file.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
