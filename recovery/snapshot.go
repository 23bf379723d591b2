package recovery

import (
	"fmt"
	"slices"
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

	format      int
	sequence    int
	worktreeKey string    // tells it from another worktree of that name
	leftOut     int       // uncommitted files that it does not hold
	during      string    // a merge or the like
	trees       [2]string // of the work tree and of the index
	details     string    // the blob that has the rest of the manifest
	message     string
}

// SkippedPaths names what the snapshot left out.
func (s *Snapshot) SkippedPaths() []string {
	paths := make([]string, len(s.Skipped))
	for i, skip := range s.Skipped {
		paths[i] = skip.Path
	}
	return distinct(paths)
}

// AutoSnapshot takes the snapshot that the auto_snapshot setting asks for.
func (s Site) AutoSnapshot(note string) (*Snapshot, error) {
	tree, err := s.lookToCapture()
	if err != nil {
		return nil, err
	}
	return tree.snapshot(automaticKind, note, nil)
}

func (w *workTree) snapshot(kind Kind, note string, include Include) (*Snapshot, error) {
	c, err := w.capture(include)
	if err != nil {
		return nil, err
	}
	defer c.close()
	return c.save(kind, note)
}

// save stores the capture in the shape of a git stash: a commit of the work
// tree whose parents are HEAD and a commit of the index.
func (c *capture) save(kind Kind, note string) (*Snapshot, error) {
	c.storeCleaned()
	st, site := c.state(), c.site
	saved := c.describe(kind, note, st)
	saved.trees = [2]string{c.pack.AddTree(st.work), c.pack.AddTree(st.staged)}
	if details := writeDetails(st); details != "" {
		saved.details = c.pack.AddText(details)
	}
	if last := c.latest(kind); last != nil && site.standsFor(last, saved) {
		last.Skipped = saved.Skipped
		return last, c.pack.Store() // which mends it, should git have lost any part
	}
	index := c.pack.AddCommit(saved.trees[1], "coco: the index\n", site.Now, c.Head.Commit, c.addKeeper(st, saved.details))
	saved.message = writeMessage(saved)
	saved.Commit = c.pack.AddCommit(saved.trees[0], saved.message, site.Now, c.Head.Commit, index)
	saved.ID = saved.Commit[:idLength]
	saved.Ref = fmt.Sprintf("%s%06d-%s", refPrefix, saved.sequence, saved.ID)
	if err := c.pack.Store(); err != nil {
		return nil, err
	}
	if err := site.git().Unwatched().SetRef(saved.Ref, saved.Commit); err != nil {
		return nil, err
	}
	c.snapshots = site.expire(slices.Insert(c.snapshots, 0, saved))
	return saved, nil
}

// storeCleaned gives the tree what git would commit of the changed files that
// have a filter, so that plain git can read them too. A restore needs none of
// this, so a filter that fails costs nothing. LFS would copy each file into .git.
func (c *capture) storeCleaned() {
	var paths []string
	for path, file := range c.held {
		if file.place != inStateFolder || !file.changed || c.conversions[path] == git.InLFS || c.private[path] {
			continue
		}
		if info := c.Lstat(path); info != nil && info.Mode().IsRegular() && info.Size() <= maxFileBytes {
			paths = append(paths, path)
		}
	}
	ids, err := c.site.git().Unobserved().StoreCleaned(paths)
	if err != nil {
		return
	}
	for i, path := range paths {
		file := c.held[path]
		file.cleaned = ids[i]
		c.held[path] = file
	}
}

func (c *capture) describe(kind Kind, note string, st *state) *Snapshot {
	site := c.site
	saved := &Snapshot{
		Kind: kind, Time: site.Now.Truncate(time.Second), Branch: c.Head.Branch, Head: c.Head.Commit, Worktree: site.worktreeName(),
		Session: site.sessionID(), Note: text.Clip(secret.Mask(text.Line(note)), 200), Skipped: st.skipped,
		format: manifestFormat, sequence: 1, worktreeKey: site.Workspace.Key().Tree, during: c.InProgress,
	}
	if len(c.snapshots) > 0 {
		saved.sequence = c.snapshots[0].sequence + 1
	}
	left := skippedSet(st.skipped)
	for _, path := range pathsOf(site.counted(c.Changes)) {
		if left[path] {
			saved.leftOut++
		} else {
			saved.Files++
		}
	}
	return saved
}

// standsFor reports whether a recent snapshot makes a new one needless. A new
// note from the user gets a snapshot of its own, as does each restore and undo.
func (s Site) standsFor(last, next *Snapshot) bool {
	sameState := last.trees == next.trees && last.details == next.details && last.during == next.during &&
		last.Head == next.Head && last.Branch == next.Branch
	sameNote := next.Note == "" || next.Note == last.Note || next.Kind == automaticKind
	return sameState && sameNote && last.Session == next.Session && !last.Time.Before(s.Tasks().Since()) &&
		next.Kind != beforeRestore && next.Kind != beforeUndo
}

// addKeeper makes a commit of the details and the sides of any conflicts, so
// that gc keeps them. It returns "" if there is nothing to keep.
func (c *capture) addKeeper(st *state, details string) string {
	if details == "" {
		return ""
	}
	blobs := map[string]string{"details": details}
	for path, staging := range st.unusual {
		for _, side := range staging.Entries(path) {
			if side.Stage > 0 && side.Mode != git.Submodule {
				blobs[side.ID] = side.ID
			}
		}
	}
	var files []git.IndexEntry
	for _, name := range sortedKeys(blobs) {
		files = append(files, git.IndexEntry{Entry: git.Entry{Mode: git.Regular, ID: blobs[name]}, Path: name})
	}
	return c.pack.AddCommit(c.pack.AddTree(files), "coco: the details, and the sides of each conflict\n", c.site.Now)
}
