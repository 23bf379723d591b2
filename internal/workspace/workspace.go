// Package workspace finds the repository around a folder without starting git,
// and owns every write to coco's folder in it and to the user's state folder.
//
// Find gives a Workspace. Open or Create gives its Folder, through which no
// write can follow a symlink out of .cocoplus. Private gives its share of the
// state folder, for all that git must never see and `git clean` must not take.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ErrNoRepository means that no git work tree holds the folder.
var ErrNoRepository = errors.New("not inside a git repository")

// Workspace is one work tree of a repository.
type Workspace struct {
	Root      string // top of this work tree
	GitDir    string // this work tree's git folder
	CommonDir string // the git folder that all work trees share
	MainRoot  string // top of the main checkout; Root unless this is a linked worktree
}

// Find returns the work tree that holds dir.
func Find(dir string) (*Workspace, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(start); err == nil {
		start = resolved
	}
	for root := start; ; root = filepath.Dir(root) {
		if ws := at(root); ws != nil {
			if err := ws.checkClaim(start); err != nil {
				return nil, err
			}
			return ws, nil
		}
		if root == filepath.Dir(root) {
			return nil, fmt.Errorf("%s is %w; change to one, or run `git init` first", start, ErrNoRepository)
		}
	}
}

func at(root string) *Workspace {
	dotGit := filepath.Join(root, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return nil
	}
	ws := &Workspace{Root: root, GitDir: dotGit, CommonDir: dotGit, MainRoot: root}
	if info.Mode().IsRegular() {
		ws.GitDir = readPointer(dotGit, "gitdir:")
		ws.CommonDir = ws.GitDir
		if common := readPointer(filepath.Join(ws.GitDir, "commondir"), ""); common != "" {
			ws.CommonDir = common
			if filepath.Base(common) == ".git" {
				ws.MainRoot = filepath.Dir(common)
			}
		}
	}
	if ws.GitDir == "" || !Exists(filepath.Join(ws.GitDir, "HEAD")) {
		return nil
	}
	return ws
}

// readPointer follows one of git's one-line files that name another folder.
func readPointer(file, prefix string) string {
	data, err := os.ReadFile(file)
	target, found := strings.CutPrefix(string(data), prefix)
	if err != nil || !found {
		return ""
	}
	target = filepath.FromSlash(strings.TrimSpace(target))
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}

// Linked reports whether this is a linked worktree of a main checkout.
func (w *Workspace) Linked() bool { return w.MainRoot != w.Root }

// Main returns the main checkout's workspace.
func (w *Workspace) Main() *Workspace {
	if !w.Linked() {
		return w
	}
	return &Workspace{Root: w.MainRoot, GitDir: w.CommonDir, CommonDir: w.CommonDir, MainRoot: w.MainRoot}
}

// SettingsRoot is the checkout whose settings apply here.
func (w *Workspace) SettingsRoot() string {
	if w.Linked() && (Exists(w.Main().Path(ConfigFile)) || !Exists(w.Path(ConfigFile))) {
		return w.MainRoot
	}
	return w.Root
}

// Path returns the absolute path of a name in coco's folder.
func (w *Workspace) Path(name string) string {
	return filepath.Join(w.Root, FolderName, filepath.FromSlash(name))
}

// Abs returns the absolute path of a name in the work tree.
func (w *Workspace) Abs(name string) string {
	return filepath.Join(w.Root, filepath.FromSlash(name))
}

// Rel returns an absolute path as git would name it, if it lies in the work tree.
func (w *Workspace) Rel(path string) (name string, inside bool) {
	if name, inside = w.lexicalRel(path); inside {
		return name, true
	}
	// The agent may reach the repository through a symlink, as with /tmp on macOS.
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", false
	}
	return w.lexicalRel(filepath.Join(dir, filepath.Base(path)))
}

// Holds reports whether a folder is the work tree's top or lies below it.
func (w *Workspace) Holds(dir string) bool {
	_, inside := w.Rel(filepath.Join(dir, "any"))
	return inside && dir != ""
}

func (w *Workspace) lexicalRel(path string) (string, bool) {
	name, err := filepath.Rel(w.Root, path)
	if err != nil || !filepath.IsLocal(name) {
		return "", false
	}
	return filepath.ToSlash(name), true
}

// Exists reports whether anything has that path, a broken link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
