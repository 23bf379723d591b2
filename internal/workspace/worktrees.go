package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WorkTrees returns the main checkout, this work tree, and every other linked
// worktree that still exists.
func (w *Workspace) WorkTrees() []*Workspace {
	trees := slices.Compact([]*Workspace{w.Main(), w})
	if !w.InGit() {
		return trees
	}
	linked, _ := os.ReadDir(filepath.Join(w.CommonDir, "worktrees"))
	for _, entry := range linked {
		gitDir := filepath.Join(w.CommonDir, "worktrees", entry.Name())
		pointer, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		root := filepath.Dir(strings.TrimSpace(string(pointer)))
		if !filepath.IsAbs(root) {
			root = filepath.Join(gitDir, root)
		}
		tree, err := Find(root)
		if err == nil && sameFolder(tree.GitDir, gitDir) && tree.Root != w.Root {
			trees = append(trees, tree)
		}
	}
	return trees
}

func sameFolder(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Superproject returns the work tree of which this one is a submodule, or nil.
func (w *Workspace) Superproject() *Workspace {
	if !strings.Contains(filepath.ToSlash(w.GitDir), "/modules/") {
		return nil
	}
	above, err := Find(filepath.Dir(w.Root))
	if err != nil || !strings.HasPrefix(w.GitDir, above.CommonDir+string(filepath.Separator)) {
		return nil
	}
	return above
}

// Plain stands in for a work tree in a folder that is in no repository.
func Plain(dir string) *Workspace {
	root, err := filepath.Abs(dir)
	if err != nil {
		root = dir
	}
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	return &Workspace{Root: root, MainRoot: root}
}

// Around returns the work tree that holds a folder, or else the folder.
func Around(dir string) *Workspace {
	if tree, err := Find(dir); err == nil && filepath.IsAbs(dir) {
		return tree
	}
	return At(dir)
}

// At returns the work tree whose top is root. Where there is none, or it is gone, that is a plain folder.
func At(root string) *Workspace {
	if tree, err := Find(root); err == nil && tree.Root == root {
		return tree
	}
	return &Workspace{Root: root, MainRoot: root}
}

// InGit is false for a Plain folder.
func (w *Workspace) InGit() bool { return w.GitDir != "" }
