package history

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"coco/internal/history/kind"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const (
	// reachedDir has a file for each other place and each session that changed it: the two, quoted, on a line each.
	reachedDir = "reached"
	// A hook looks at no more places than this. Past it, a repository is looked at when a call names it.
	maxPlaces = 16
)

// reach is another place that was looked at for this one's sake. Its session is "" if none has changed it.
type reach struct{ root, session string }

func (r reach) name() string { return reachedDir + "/" + digest(r.root) + "-" + digest(r.session) }

// noteReach records that a session of this place has come to another, where it is then listed too.
func (h *History) noteReach(other *History, sessionID string) error {
	r := reach{other.ws.Root, sessionID}
	if _, err := h.folder.Stat(r.name()); err == nil {
		return nil
	}
	err := h.folder.WriteFile(r.name(), []byte(strconv.Quote(r.root)+"\n"+strconv.Quote(r.session)))
	if err != nil || sessionID == "" || other.Abandoned() {
		return err
	}
	return session.ListIn(other.ws, sessionID, h.now)
}

func (h *History) reaches() (found []reach) {
	for _, name := range namesAfter(h.folder, reachedDir, "") {
		content, _ := h.folder.ReadFile(reachedDir + "/" + name) // one that is damaged has no root
		quotedRoot, quotedSession, _ := strings.Cut(string(content), "\n")
		root, err := strconv.Unquote(quotedRoot)
		if sessionID, sessionErr := strconv.Unquote(quotedSession); err == nil && sessionErr == nil {
			found = append(found, reach{root, sessionID})
		}
	}
	return found
}

func (h *History) hasReached(root string) bool {
	return len(namesAfter(h.folder, reachedDir, digest(root))) > 0
}

// inner lists the repositories that stand inside the place, as of its last look.
func (h *History) inner() (trees []*workspace.Workspace) {
	if h.tree == nil {
		return nil
	}
	for _, name := range h.tree.Repositories() {
		if tree := workspace.At(h.ws.Abs(name)); tree.InGit() && !h.currentRules().excludes(name+"/") {
			trees = append(trees, tree)
		}
	}
	return trees
}

// innerOnEveryLook are those that are few enough to be looked at with the place itself.
func (h *History) innerOnEveryLook() []*workspace.Workspace {
	if h.tree == nil || len(h.tree.Repositories()) >= maxPlaces {
		return nil
	}
	return h.inner()
}

// treesNear lists the repositories inside a place that a call may change. Another
// worktree has sessions of its own, and counts only if the call says so.
func (h *History) treesNear(c *call) (trees []*workspace.Workspace) {
	if !c.Spelled {
		trees = slices.DeleteFunc(h.innerOnEveryLook(), func(tree *workspace.Workspace) bool { return tree.CommonDir == h.ws.CommonDir })
	}
	if !c.isKnownToDestroy() {
		return trees
	}
	for _, tree := range slices.Concat(h.inner(), h.ws.WorkTrees()) {
		isWorktree := tree.CommonDir == h.ws.CommonDir
		if c.aims(tree.Root, shell.Removed) || (!isWorktree && c.aims(tree.Root, shell.Written)) {
			trees = append(trees, tree)
		}
	}
	return trees
}

// treesNamedBy lists the repositories in which a call runs, or has a target.
func (a *Archive) treesNamedBy(c *call, home *History) (trees []*workspace.Workspace) {
	seen := map[string]bool{}
	for _, t := range append([]target{{Path: c.Dir, Use: shell.Written}}, c.Targets...) {
		for _, path := range [...]string{string(t.Path), string(t.To)} {
			if path == "" {
				continue
			}
			info, err := os.Lstat(path)
			isFolder := err == nil && info.IsDir()
			if !isFolder {
				path = filepath.Dir(path)
			}
			// A file that is merely passed to a program is no reason to copy the repository round it.
			leadsThere := t.Use != shell.Mentioned || (isFolder && isWorthAGlance(path))
			if seen[path] || !leadsThere {
				continue
			}
			seen[path] = true
			if tree := a.treeOf(path, home); tree != nil {
				trees = append(trees, tree)
			}
		}
	}
	return trees
}

// treeOf is the repository that has a real folder, unless that is the agent's own place, or one round it, or not to be covered.
func (a *Archive) treeOf(folder string, home *History) *workspace.Workspace {
	if home.isPlainlyInside(filepath.Join(folder, "any")) {
		return nil
	}
	tree, err := workspace.Find(folder)
	if err != nil || tree.Key() == home.key || tree.IsHome() {
		return nil
	}
	if name, inside := home.names.below(tree.Root); inside {
		if name == "." || kind.InToolFolder(name) || home.currentRules().excludes(name+"/") {
			return nil
		}
		return tree
	}
	isPassing := kind.IsTemporary(tree.Root) && !workspace.Exists(tree.PrivateDir()) && tree.CommonDir != home.ws.CommonDir
	if isPassing || kind.InToolFolder(filepath.ToSlash(tree.Root)) || a.isExcluded()(tree.Root) {
		return nil
	}
	return tree
}

// openBeside opens another place for a session of this one.
func (h *History) openBeside(tree *workspace.Workspace) (*History, error) {
	other, err := h.archive.Open(tree)
	if err != nil {
		return nil, err
	}
	other.host = h
	other.within(h.ctx)
	return other, nil
}

// findAt opens the history of a place that may have gone since, or lost its repository.
func (a *Archive) findAt(root string) (*History, error) {
	tree := workspace.At(root)
	if tree.InGit() {
		return a.Find(tree)
	}
	h, err := a.Find(tree)
	if err != nil {
		return nil, err
	}
	if last, hasLooked := peek(h.dir); hasLooked && !workspace.Exists(root) {
		h.settings.Enabled = h.settings.Enabled && last.Keeping // its own settings have gone with it
	}
	return h, nil
}

// findBeside is findAt for a session of this place. It returns nil if there is no history.
func (h *History) findBeside(root string) (*History, error) {
	other, err := h.archive.findAt(root)
	if errors.Is(err, ErrNone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	other.host = h
	other.within(h.ctx)
	return other, nil
}

// isPlainlyInside reports whether a real path is in the place, with no other repository on the way.
func (h *History) isPlainlyInside(path string) bool {
	name, inside := h.names.below(path)
	return inside && !slices.ContainsFunc(snapshot.Parents(name), func(folder string) bool { return workspace.Exists(h.ws.Abs(folder + "/.git")) })
}
