package hooks

import (
	"cmp"
	"slices"

	"coco/internal/config"
	"coco/internal/workspace"
)

// placeOf returns where an event happened, or nil if coco is not to act there.
// dir is the agent's present folder, and projectDir the one that it was started in, if known.
func placeOf(dir, projectDir string) *workspace.Workspace {
	trees := treesAround(dir, projectDir)
	at := slices.IndexFunc(trees, (*workspace.Workspace).Installed)
	if at >= 0 {
		return trees[at]
	}
	if folder := plainInstall(cmp.Or(projectDir, dir), trees); folder != nil {
		return folder
	}
	folders := []string{dir, projectDir}
	for _, tree := range trees {
		folders = append(folders, tree.MainRoot) // clients put a repository's worktrees anywhere
	}
	if !workspace.UserInstalled() || config.Load(nil).Excludes(folders...) {
		return nil
	}
	if len(trees) == 0 {
		return workspace.Plain(cmp.Or(projectDir, dir))
	}
	// The agent may only have stepped into a submodule or another repository.
	outermost := trees[len(trees)-1]
	if projectDir != "" && outermost.CommonDir != trees[0].CommonDir {
		return outermost
	}
	return trees[0]
}

// plainInstall returns the installed folder around the one that an agent was started in, if that is in no repository.
func plainInstall(start string, trees []*workspace.Workspace) *workspace.Workspace {
	if slices.ContainsFunc(trees, func(tree *workspace.Workspace) bool { return tree.Holds(start) }) {
		return nil
	}
	return workspace.InstalledAround(start)
}

// treesAround lists the work trees that an event may belong to, nearest first.
func treesAround(dir, projectDir string) []*workspace.Workspace {
	var trees []*workspace.Workspace
	for tree, _ := workspace.Find(dir); tree != nil; tree = tree.Superproject() {
		trees = append(trees, tree)
	}
	if projectDir == "" || projectDir == dir {
		return trees
	}
	if project, err := workspace.Find(projectDir); err == nil {
		trees = append(trees, project)
	}
	return trees
}

// installedHere returns the work tree around the present folder, if coco was installed in it.
func installedHere() *workspace.Workspace {
	if ws, err := workspace.Find("."); err == nil && ws.Installed() {
		return ws
	}
	return nil
}
