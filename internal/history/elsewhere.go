package history

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// observeElsewhere passes a destroying call's event on to the other worktrees and the
// submodules that it may reach, as `git worktree remove --force` does.
func (h *History) observeElsewhere(ctx context.Context, c *call, concern *Concern, agentName string) (err error) {
	var others []*History
	if c.Ended {
		others = h.reachedAtEnd(c)
	} else {
		others = h.reachedAtStart(c)
	}
	for _, other := range others {
		if ctx.Err() != nil {
			break
		}
		other.host = h
		_, failure := other.Observe(ctx, concern, agentName)
		err = errors.Join(err, failure)
	}
	return err
}

// reachedAtStart opens the histories of the work trees that a call names, and notes them in it.
func (h *History) reachedAtStart(c *call) (others []*History) {
	trees := h.ws.WorkTrees()
	for _, folder := range h.tree.Linked() {
		trees = append(trees, workspace.At(h.ws.Abs(folder)))
	}
	trees = slices.DeleteFunc(trees, func(tree *workspace.Workspace) bool { return tree.Root == h.ws.Root || !tree.InGit() })
	named := slices.DeleteFunc(slices.Clone(trees), func(tree *workspace.Workspace) bool { return !h.reaches(c, tree) })
	if len(named) == 0 && (c.shell.Name == "git worktree" || c.shell.Name == "git submodule") {
		named = trees // it may go through them all
	}
	for _, tree := range named {
		other, err := Open(tree, h.settings, h.now)
		if err == nil && !slices.Contains(c.Reaches, snapshot.Path(other.dir)) {
			others = append(others, other)
			c.Reaches = append(c.Reaches, snapshot.Path(other.dir))
		}
	}
	return others
}

// reaches reports whether a call spells out another work tree, removes a folder above it, or runs in it.
func (h *History) reaches(c *call, tree *workspace.Workspace) bool {
	relative, err := filepath.Rel(string(c.Dir), tree.Root)
	if err != nil {
		return false
	}
	if tree.Holds(h.ws.Root) { // as a main checkout may, and then every path in this one begins with it
		return hasName(strings.ReplaceAll(c.Command, h.ws.Root, ""), tree.Root)
	}
	name, isInside := h.ws.Rel(tree.Root)
	return hasName(c.Command, tree.Root) || hasName(c.Command, filepath.ToSlash(relative)) || tree.Holds(string(c.Dir)) ||
		(isInside && h.covers(c, c.shell.Removes, snapshot.Path(name)))
}

// reachedAtEnd opens them again, although their work trees may be gone.
func (h *History) reachedAtEnd(c *call) (others []*History) {
	if len(c.Reaches) == 0 {
		return nil
	}
	return openStored(func(other stored) bool { return slices.Contains(c.Reaches, snapshot.Path(other.dir)) }, h.settings, h.now)
}
