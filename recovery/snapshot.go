package recovery

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/text"
)

// Kind says why a snapshot was taken.
type Kind string

// The kinds. Each is kept apart, so that none can evict another.
const (
	checkpointKind Kind = "checkpoint"
	automaticKind  Kind = "automatic"
	beforeCommit   Kind = "before-commit"
	beforeRestore  Kind = "before-restore"
	beforeUndo     Kind = "before-undo"
)

// Snapshot describes one saved state of a work tree.
type Snapshot struct {
	ID       string
	Ref      string
	Commit   string
	Kind     Kind
	Time     time.Time
	Branch   string
	Head     string
	Worktree string // "" for the main checkout
	Session  string
	Note     string
	Files    int // uncommitted files at the time
	Skipped  []Skipped

	sequence int
	message  string
}

// SkippedPaths names what the snapshot left out.
func (s *Snapshot) SkippedPaths() []string { return sortedKeys(skippedSet(s.Skipped)) }

var errGitReadOnly = errors.New("git's folder cannot be written")

// scratch makes a temporary folder inside git's, where a kill leaves nothing in
// the work tree, and clears those that kills have left.
func (s Site) scratch() (dir string, remove func(), err error) {
	parent := filepath.Join(s.Workspace.GitStateDir(), "tmp")
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	if err = os.MkdirAll(parent, 0o755); err == nil {
		dir, err = os.MkdirTemp(parent, "")
	}
	if err != nil {
		return "", nil, fmt.Errorf("%w (%w)", errGitReadOnly, errors.Unwrap(err))
	}
	return dir, func() { _ = os.RemoveAll(dir) }, nil
}

// capture is a picture whose blobs are stored, with the copy of the index that
// it was taken from. Saving it makes a snapshot.
type capture struct {
	*picture
	site    Site
	repo    git.Repo
	scratch string
	taken   time.Time // by the real clock, to compare with files' times
	close   func()
}

func (s Site) capture(include Include) (*capture, error) {
	dir, remove, err := s.scratch()
	if err != nil {
		return nil, err
	}
	c := &capture{site: s, scratch: dir, close: remove}
	// A file that vanishes under git, as a build's do, fails one attempt.
	for range 3 {
		c.taken = time.Now()
		if c.repo, err = s.git().Unobserved().CopyIndex(filepath.Join(dir, "index")); err == nil {
			c.picture, err = s.survey(c.repo, include, true)
		}
		if failure, ok := errors.AsType[*git.Error](err); !ok || failure.Command != "hash-object" {
			break
		}
	}
	if err != nil {
		remove()
		return nil, err
	}
	return c, nil
}

// AutoSnapshot takes the snapshot that the auto_snapshot setting asks for.
func (s Site) AutoSnapshot(note string) (*Snapshot, error) {
	return s.snapshot(automaticKind, note, nil)
}

func (s Site) snapshot(kind Kind, note string, include Include) (*Snapshot, error) {
	c, err := s.capture(include)
	if err != nil {
		return nil, err
	}
	defer c.close()
	return c.save(kind, note)
}

// save stores the capture in the shape of a git stash: a commit of the work
// tree whose parents are HEAD and a commit of the index.
func (c *capture) save(kind Kind, note string) (*Snapshot, error) {
	site := c.site
	indexCommit, workTree, err := c.storeTrees()
	if err != nil {
		return nil, err
	}
	all, err := site.Snapshots()
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{
		Kind: kind, Time: site.Now.Truncate(time.Second), Branch: c.head.Branch, Head: c.head.Commit, Worktree: site.worktreeName(),
		Session: site.sessionID(), Note: text.Clip(secret.Mask(text.Line(note)), 200), Files: c.changed, Skipped: c.skipped, sequence: 1,
	}
	if len(all) > 0 {
		snapshot.sequence = all[0].sequence + 1
	}
	snapshot.message = writeManifest(snapshot, c.picture)
	if snapshot.Commit, err = c.repo.CommitTree(workTree, snapshot.message, site.Now, c.head.Commit, indexCommit); err != nil {
		return nil, err
	}
	snapshot.ID = snapshot.Commit[:idLength]
	snapshot.Ref = fmt.Sprintf("%s%06d-%s", refPrefix, snapshot.sequence, snapshot.ID)
	if err := c.repo.SetRef(snapshot.Ref, snapshot.Commit); err != nil {
		return nil, err
	}
	// Old snapshots that cannot be removed now will be next time.
	_ = c.repo.RemoveRefs(expired(append([]*Snapshot{snapshot}, all...), snapshot, site.undoPoint()))
	return snapshot, nil
}

func (c *capture) storeTrees() (indexCommit, workTree string, err error) {
	// A tree cannot hold a conflict or an intent to add; the manifest lists those.
	var sides []string
	unstorable := sortedKeys(c.withheld)
	staged := make(map[string]git.Entry, len(c.index))
	for path, at := range c.index {
		for _, entry := range at.entries(path) {
			if entry.Stage > 0 && entry.Mode != git.Submodule {
				sides = append(sides, entry.ID)
			}
		}
		if at.conflicted() {
			unstorable = append(unstorable, path)
		} else if at.Intent == "" {
			staged[path] = at.Stages[0]
		}
	}
	if err := c.repo.SetIndex(unstorable, nil); err != nil {
		return "", "", err
	}
	// write-tree takes the empty tree for granted, but fsck in a SHA-256 repository does not.
	if len(staged) == 0 || len(c.work) == 0 {
		if _, err := c.repo.MakeTree(nil); err != nil {
			return "", "", err
		}
	}
	indexTree, err := c.repo.WriteTree()
	if err != nil {
		return "", "", err
	}
	if indexCommit, err = c.storeIndexCommit(indexTree, sides); err != nil {
		return "", "", err
	}
	changed := differences(staged, c.work)
	var added []git.IndexEntry
	for _, path := range sortedKeys(changed) {
		added = append(added, stagedAs(changed[path]).entries(path)...)
	}
	if err := c.repo.SetIndex(sortedKeys(changed), added); err != nil {
		return "", "", err
	}
	workTree, err = c.repo.WriteTree()
	return indexCommit, workTree, err
}

// storeIndexCommit hangs the sides of any conflicts from a second parent, so that gc keeps them.
func (c *capture) storeIndexCommit(tree string, sides []string) (string, error) {
	var keeper string
	if len(sides) > 0 {
		sidesTree, err := c.repo.MakeTree(sides)
		if err == nil {
			keeper, err = c.repo.CommitTree(sidesTree, "coco: the sides of each conflict\n", c.site.Now)
		}
		if err != nil {
			return "", err
		}
	}
	return c.repo.CommitTree(tree, "coco: the index\n", c.site.Now, c.head.Commit, keeper)
}

func (s Site) worktreeName() string {
	if s.Workspace.GitDir == s.Workspace.CommonDir {
		return ""
	}
	return strings.ToValidUTF8(filepath.Base(s.Workspace.GitDir), "?")
}
