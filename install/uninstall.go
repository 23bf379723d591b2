package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/workspace"
	"coco/templates"
)

// UninstallOptions choose what Uninstall does.
type UninstallOptions struct {
	Purge  bool // also delete sessions, logs, checkpoints and snapshots
	DryRun bool
}

// Uninstall takes out all that Install wrote, and keeps edits made since.
func Uninstall(ws *workspace.Workspace, options UninstallOptions) (Outcome, error) {
	p := newPlanner(ws)
	trees := allWorkTrees(ws)
	paths := p.record.paths()
	for _, tree := range trees {
		paths = append(paths, p.placesIn(tree)...)
	}
	// The exclude file goes last: until then it hides files that hold coco's path.
	exclude := excludeFile(ws)
	for _, path := range append(slices.DeleteFunc(paths, func(path string) bool { return path == exclude }), exclude) {
		p.planRemoval(path)
	}
	changes := p.changes()
	p.describe(changes)
	leftovers := p.planLeftovers(trees, options.Purge)
	if p.err != nil || options.DryRun {
		return p.Outcome, p.err
	}
	if err := apply(changes); err != nil {
		return Outcome{}, err
	}
	err := os.RemoveAll(p.record.path())
	for _, act := range leftovers {
		err = errors.Join(err, act())
	}
	for _, e := range changes {
		p.removeEmptyFolders(filepath.Dir(e.path), trees)
	}
	for _, tree := range trees {
		err = errors.Join(err, tree.RecordInstalled(nil))
		if options.Purge {
			err = errors.Join(err, os.RemoveAll(tree.GitStateDir()))
		}
		for _, dir := range []string{tree.GitStateDir(), filepath.Dir(tree.Path(workspace.CheckpointNote)), tree.Path("")} {
			if options.Purge || len(changes) > 0 {
				removeIfEmpty(dir)
			}
		}
	}
	return p.Outcome, err
}

// allWorkTrees returns the main checkout and every linked worktree that still exists.
func allWorkTrees(ws *workspace.Workspace) []*workspace.Workspace {
	trees := workTrees(ws)
	linked, _ := os.ReadDir(filepath.Join(ws.CommonDir, "worktrees"))
	for _, entry := range linked {
		gitDir := filepath.Join(ws.CommonDir, "worktrees", entry.Name())
		pointer, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		root := filepath.Dir(strings.TrimSpace(string(pointer)))
		if !filepath.IsAbs(root) {
			root = filepath.Join(gitDir, root)
		}
		if tree, err := workspace.Find(root); err == nil && resolved(tree.GitDir) == resolved(gitDir) && tree.Root != ws.Root {
			trees = append(trees, tree)
		}
	}
	return trees
}

// placesIn lists where install may have written, for when there is no record.
// What another worktree has checked out is its branch's, and is left to the record.
func (p *planner) placesIn(tree *workspace.Workspace) []string {
	if tree.Root != p.ws.Root && tree.Linked() {
		return nil
	}
	paths := append(lefthookFiles(tree, "-local"), filepath.Join(tree.CommonDir, binaryPointer))
	for _, setup := range agent.Setups() {
		for _, name := range setup.Files() {
			paths = append(paths, tree.Abs(name))
		}
		for _, skill := range templates.Skills() {
			paths = append(paths, tree.Abs(setup.SkillsDir+"/"+skill.Path))
		}
	}
	for i := range paths {
		paths[i] = resolved(paths[i])
	}
	dirs := []string{defaultHooksDir(tree), tree.Abs(".husky")}
	site, err := findHookSite(tree)
	p.fail(err)
	if site.foreign == "" {
		dirs = append(dirs, site.dir)
	}
	for _, dir := range dirs {
		for _, hook := range gitHookNames() {
			// pre-commit and lefthook rename the hook that they find.
			for _, suffix := range []string{"", ".legacy", ".old"} {
				paths = append(paths, filepath.Join(resolved(dir), hook+suffix))
			}
		}
	}
	if resolved(tree.Path("")) == tree.Path("") {
		paths = append(paths, tree.Path(workspace.ConfigFile), tree.Path(workspace.IgnoreFile))
	}
	return slices.DeleteFunc(paths, isDir)
}

// planRemoval takes coco's part out of one file.
func (p *planner) planRemoval(path string) {
	current := p.read(path)
	if isWrapper(current) {
		p.planUnchain(path, current)
		return
	}
	if !current.exists() || current.isLink() {
		return
	}
	rest, err := p.record.without(path, current)
	p.fail(err)
	purpose := "all of it was coco's"
	if rest.exists() {
		purpose = "coco's part taken out"
	}
	if rest != current {
		p.write(path, rest, purpose)
	} else if p.at(path).before == current && (isSkill(path) || filepath.Base(path) == workspace.ConfigFile) {
		p.notef("%s has been edited, and stays.", shown(p.ws, path))
	}
}

// without returns a file as it would be had coco never been installed.
func (r *record) without(path string, current file) (file, error) {
	if was, known := r.original(path, current); known || !current.exists() {
		return was, nil
	}
	content, save := current.text()
	switch {
	case strings.HasSuffix(path, ".json"):
		return settingsWithout(path, current)
	case content == templates.Config, path == filepath.Join(r.base, binaryPointer),
		slices.ContainsFunc(templates.Skills(), func(skill templates.Skill) bool { return skill.Content == content }):
		return file{}, nil
	}
	switch rest := withoutBlocks(content); {
	case rest == content:
		return current, nil
	case isEmptyScript(rest):
		return file{}, nil
	case isLFSHook(rest):
		return save(strings.TrimSpace(rest) + "\n"), nil
	default:
		return save(rest), nil
	}
}

func (p *planner) planUnchain(path string, wrapper file) {
	moved := chainedBy(path, wrapper)
	p.write(path, p.read(moved), "your hook, back in its place")
	p.write(moved, file{}, "moved back")
	neighbours, _ := os.ReadDir(filepath.Dir(moved))
	for _, neighbour := range neighbours {
		link := filepath.Join(filepath.Dir(moved), neighbour.Name())
		if !neighbour.IsDir() && p.read(link) == neighbourLink(link) {
			p.write(link, file{}, "a link that coco made")
		}
	}
}

func (p *planner) removeEmptyFolders(dir string, trees []*workspace.Workspace) {
	inside := func(tree *workspace.Workspace) bool { return within(tree.Root, dir) || within(tree.CommonDir, dir) }
	for slices.ContainsFunc(trees, inside) && p.record.madeFolder(dir) && removeIfEmpty(dir) {
		dir = filepath.Dir(dir)
	}
}

func removeIfEmpty(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && os.Remove(dir) == nil
}
