package history

import (
	"path/filepath"
	"slices"

	"coco/internal/git"
	"coco/internal/history/gitcopy"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// GitFolders say where a place's repository is.
type GitFolders struct {
	// Key names the repository's share of the state folder, which has the copy of Common.
	Key string `json:"key,omitempty"`
	// Own differs from Common in a linked worktree.
	Own    snapshot.Path `json:"own"`
	Common snapshot.Path `json:"common"`
}

func (g GitFolders) exist() bool { return g.Common != "" }

func (h *History) gitFolders() GitFolders {
	if !h.ws.InGit() {
		return GitFolders{}
	}
	return GitFolders{h.key.Repository, snapshot.Path(h.ws.GitDir), snapshot.Path(h.ws.CommonDir)}
}

func isWholeGitFolder(dir string) bool {
	return workspace.Exists(filepath.Join(dir, "HEAD")) && workspace.Exists(filepath.Join(dir, "objects")) && workspace.Exists(filepath.Join(dir, "refs"))
}

func copyOf(key string) gitcopy.Copy {
	return gitcopy.Copy{Dir: filepath.Join(workspace.Key{Repository: key}.RepositoryDir(), "git")}
}

// copyGit brings the copy of the git folder up to date. What it has no time for is left to a catch-up.
func (h *History) copyGit(mayHaveChanged, isThorough bool) {
	if !h.ws.InGit() || !h.settings.Enabled {
		h.state.IsCopyBehind = false
		return
	}
	if !slices.Contains(h.state.Copies, h.key.Repository) {
		h.state.Copies = append(h.state.Copies, h.key.Repository)
	}
	if !mayHaveChanged && !isThorough {
		return
	}
	ctx, cancel := shareOf(h.ctx, 0.6)
	defer cancel()
	h.state.IsCopyBehind = copyOf(h.key.Repository).Update(ctx, h.repo, isThorough) != nil
}

// hasLostRepository reports whether the place's repository has gone since the last look, or been replaced.
func (h *History) hasLostRepository() bool {
	was := h.state.Git
	return was.exist() && (!h.ws.InGit() || (was.Key != "" && was.Key != h.key.Repository))
}

func (l *looking) noteLostRepository(step *Step) {
	was := l.state.Git
	if step.call != nil && step.call.movesAway(filepath.Join(l.names.root(), ".git")) {
		return
	}
	isReplaced := l.ws.InGit()
	if isReplaced && step.call != nil {
		step.Replacement = l.found.Tree.Head
	}
	step.Unlinked, step.Staging = was, l.last.Unstaging(l.readIndex)
	step.DeletedRepository = l.last.Head.Commit != "" && was.Own == was.Common && (isReplaced || !isWholeGitFolder(string(was.Common)))
}

func (h *History) copyDirs() (dirs []string) {
	for _, key := range slices.Backward(h.state.Copies) {
		if held := copyOf(key); held.Exists() {
			dirs = append(dirs, held.Dir)
		}
	}
	return dirs
}

// objects reads the commits and the committed files that the place has had, whatever git has deleted since.
func (h *History) objects() (repo git.Repo, exist bool) {
	copies := h.copyDirs()
	switch {
	case h.ws.InGit():
		repo = h.repo
	case h.state.Repository != "" && isWholeGitFolder(string(h.state.Repository)): // as for a removed worktree
		repo = git.OpenFolder(string(h.state.Repository))
	case len(copies) > 0:
		repo = git.OpenFolder(copies[0])
	default:
		return repo, false
	}
	return repo.WithContext(h.ctx).Borrowing(copies...), true
}

// borrow copies from git those of some blobs that the history lacks.
func (h *History) borrow(ids []string, maxBytes int64) error {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" || h.blobs.Has(id) })
	if len(ids) == 0 {
		return nil
	}
	objects, exist := h.objects()
	if !exist {
		return nil
	}
	return survey.Copy(objects, ids, maxBytes, h.blobs.Keep)
}
