package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/agent/registry"
	"coco/internal/workspace"
)

// UninstallOptions choose what Uninstall does.
type UninstallOptions struct {
	Purge  bool // also delete the history, sessions, logs, checkpoints and snapshots
	DryRun bool
}

// Uninstall takes out all that Install wrote, and keeps edits made since.
func Uninstall(ws *workspace.Workspace, options UninstallOptions) (Outcome, error) {
	p := newPlanner(ws)
	trees := ws.WorkTrees()
	paths := p.record.paths()
	for _, tree := range trees {
		paths = append(paths, p.placesIn(tree)...)
	}
	paths = p.withoutUserInstall(paths)
	// The exclude file goes last: until then it hides files that hold coco's path.
	if exclude := excludeFile(ws); ws.InGit() {
		paths = append(slices.DeleteFunc(paths, func(path string) bool { return path == exclude }), exclude)
	}
	for _, path := range paths {
		p.planRemoval(path)
	}
	if ws.InGit() {
		p.noteDisplacedHooks()
	}
	changes := p.changes()
	p.describe(changes)
	p.noteTracked(changes)
	cleanups := p.planStoredData(trees, options.Purge)
	if p.err != nil || options.DryRun {
		return p.Outcome, p.err
	}
	if err := apply(changes); err != nil {
		return Outcome{}, err
	}
	err := os.RemoveAll(p.record.path)
	for _, cleanup := range cleanups {
		err = errors.Join(err, cleanup())
	}
	err = errors.Join(err, ws.UnpinKey())
	removeIfEmpty(filepath.Dir(p.record.path))
	p.removeEmptiedFolders(changes, trees)
	for _, tree := range trees {
		err = errors.Join(err, tree.RecordInstalled(nil))
		dirs := []string{filepath.Dir(tree.Path(workspace.CheckpointNote)), tree.Path("")}
		if tree.InGit() {
			dirs = append(dirs, tree.GitStateDir())
		}
		if tree.InGit() && options.Purge {
			err = errors.Join(err, os.RemoveAll(tree.GitStateDir()))
		}
		for _, dir := range dirs {
			if options.Purge || len(changes) > 0 {
				removeIfEmpty(dir)
			}
		}
	}
	return p.Outcome, err
}

// placesIn lists where install may have written, for when there is no record.
// What another worktree has checked out is its branch's, and is left to the record.
func (p *planner) placesIn(tree *workspace.Workspace) []string {
	if tree.Root != p.ws.Root && tree.Root != p.ws.MainRoot {
		return p.hiddenFilesIn(tree)
	}
	paths := lefthookFiles(tree, "-local")
	if tree.InGit() {
		paths = append(paths, filepath.Join(tree.CommonDir, binaryPointer))
	}
	for _, setup := range registry.Setups() {
		for _, name := range setup.Files() {
			paths = append(paths, tree.Abs(name))
		}
		for _, skill := range slices.Concat(skillsUnder(tree, setup.SkillsDir), skillsUnder(tree, setup.OwnSkillsDir), commandsUnder(tree, setup)) {
			paths = append(paths, skill.Path)
		}
	}
	for i := range paths {
		paths[i] = resolved(paths[i])
	}
	if tree.InGit() {
		paths = append(paths, p.gitHooksIn(tree)...)
	}
	if resolved(tree.Path("")) == tree.Path("") {
		paths = append(paths, tree.Path(workspace.ConfigFile), tree.Path(workspace.IgnoreFile))
	}
	return slices.DeleteFunc(paths, isDir)
}

func (p *planner) gitHooksIn(tree *workspace.Workspace) (paths []string) {
	dirs := []string{defaultHooksDir(tree), tree.Abs(".husky")}
	hooks, err := findHooksFolder(tree)
	p.fail(err)
	if hooks.foreign == "" {
		dirs = append(dirs, hooks.dir)
	}
	for _, dir := range dirs {
		for _, hook := range gitHookNames() {
			// pre-commit and lefthook rename the hook that they find.
			for _, suffix := range []string{"", ".legacy", ".old"} {
				paths = append(paths, filepath.Join(resolved(dir), hook+suffix))
			}
		}
	}
	return paths
}

func (p *planner) removeEmptiedFolders(changes []*edit, trees []*workspace.Workspace) {
	for _, e := range changes {
		if !e.after.exists() {
			p.removeEmptyFolders(filepath.Dir(e.path), trees)
		}
	}
}

func (p *planner) removeEmptyFolders(dir string, trees []*workspace.Workspace) {
	inside := func(tree *workspace.Workspace) bool { return within(tree.Root, dir) || within(tree.CommonDir, dir) }
	// What a hook made in a new worktree is in no record.
	copied := slices.ContainsFunc(trees, func(tree *workspace.Workspace) bool { return tree.Linked() && within(tree.Root, dir) })
	for slices.ContainsFunc(trees, inside) && (copied || p.record.madeFolder(dir)) && removeIfEmpty(dir) {
		dir = filepath.Dir(dir)
	}
}

// withoutUserInstall spares the user's own install in a home that is itself a repository.
func (p *planner) withoutUserInstall(paths []string) []string {
	user, err := newUserPlanner()
	if err != nil || !workspace.Exists(user.record.path) {
		return paths
	}
	p.notef("Your install for every repository still covers this one. The setting hooks.exclude keeps it out, and `coco uninstall --user` removes it.")
	theirs := user.record.paths()
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(theirs, path) })
}
