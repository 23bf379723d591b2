// Package install puts coco into a repository or the user's home, takes it out
// again, and proves that it works.
//
// Install and Uninstall first work out every change on a draft of the disk, so
// that a file they cannot parse stops them before any write. They then make all
// the changes or none. Each change to a file of the user's can be found and
// taken out by its own marks; the record in the git folder only serves to give
// back the very bytes. What differs between agents is data, in registry.Setups.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
	"coco/templates"
)

// Options choose what Install does.
type Options struct {
	Agents     []agent.Setup // none: those in use
	Shared     bool          // write files meant for committing
	StatusLine bool
	DryRun     bool
}

// Outcome is what Install or Uninstall did, or in a dry run would do.
type Outcome struct {
	Agents  []agent.Setup
	Changes []Change
	Steps   []Step
	Notes   []string
}

// Change is one file or ref. Its Action is "created", "updated", "moved" or "removed".
type Change struct {
	Action  string `json:"action"`
	Path    string `json:"path"`
	Purpose string `json:"purpose"`
}

// Step is something that the user still has to do, perhaps with a line to paste.
type Step struct {
	Text string `json:"text"`
	Line string `json:"line,omitempty"`
}

// planner works out one run's changes.
type planner struct {
	draft
	Outcome
	ws      *workspace.Workspace // nil for the user's install
	options Options
	binary  string
	record  *record
	hidden  []string // patterns in git's own exclude file
}

func newPlanner(ws *workspace.Workspace) *planner {
	p := &planner{ws: ws}
	p.record = repositoryRecord(&p.draft, ws)
	if ws.InGit() {
		p.hidden = hiddenPatterns(p.text(excludeFile(ws)))
	}
	return p
}

// Install writes the agents' entries and skills, coco's folder, and in a repository the git hooks.
func Install(ws *workspace.Workspace, options Options) (Outcome, error) {
	if err := checkGitVersion(); err != nil {
		return Outcome{}, fmt.Errorf("%w; %s", err, upgradeGit)
	}
	binary, err := ownBinary()
	if err != nil {
		return Outcome{}, err
	}
	if err := preparePlain(ws, options.DryRun); err != nil {
		return Outcome{}, err
	}
	p := newPlanner(ws)
	p.options, p.binary = options, binary
	// Linked worktrees live on the main checkout's install, unless this one is for committing.
	trees := workTrees(ws)
	if options.Shared {
		trees = []*workspace.Workspace{ws}
	}
	p.planFolder(trees[0])
	p.Agents = p.chooseAgents(func(setup agent.Setup) bool { return inUse(ws, setup) })
	if options.Shared {
		p.checkSharedIn(ws)
	}
	for _, tree := range trees {
		for _, setup := range p.Agents {
			p.planAgent(tree, setup)
		}
		if tree.InGit() {
			p.planGitHooks(tree)
		}
	}
	for _, setup := range p.Agents {
		p.planSameCommand(setup)
	}
	for _, tree := range ws.WorkTrees() {
		p.planMarkerRemoval(tree)
	}
	if !options.Shared {
		for _, tree := range otherWorkTrees(ws) {
			p.planCopies(tree, p.Agents)
		}
	}
	if ws.InGit() {
		p.planExclusions()
	}
	changes := p.changes()
	p.describe(changes)
	p.noteTracked(changes)
	if len(changes) > 0 {
		p.noteHistory(config.Load(ws))
		p.noteCover()
		p.noteCocoPlus()
	}
	saved := p.record.plan(&p.draft, changes)
	if p.err != nil || options.DryRun || len(changes) == 0 {
		return p.Outcome, p.err
	}
	// The record goes first, so that it covers a run that is killed half-way.
	if err := apply(append([]*edit{saved}, changes...)); err != nil {
		return Outcome{}, err
	}
	p.removeEmptiedFolders(changes, trees)
	for _, tree := range trees {
		err = errors.Join(err, tree.RecordInstalled(p.record.namesIn(tree)))
	}
	if pinErr := ws.PinKey(); pinErr != nil {
		p.notef("Hooks will keep no state until this is put right: %v", pinErr)
	}
	return p.Outcome, err
}

// preparePlain refuses a folder that is no project, and makes the private place for the record of any other that has no repository.
func preparePlain(ws *workspace.Workspace, dryRun bool) error {
	if ws.InGit() {
		return nil
	}
	if home, _ := os.UserHomeDir(); within(ws.Root, resolved(home)) {
		return fmt.Errorf("%s is your home folder or lies above it; change to a project's folder, or run `coco install --user` for all of them", ws.Root)
	}
	if _, err := workspace.StateDir(); err != nil || dryRun {
		return err
	}
	return ws.PinKey()
}

func (p *planner) planFolder(tree *workspace.Workspace) {
	if folder, err := tree.Open(); err == nil {
		folder.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		p.fail(err)
	}
	settings := tree.Path(workspace.ConfigFile)
	if !workspace.Exists(settings) {
		listed, _ := git.Open(tree).Run("ls-files", "-t", "--", workspace.FolderName)
		if strings.HasPrefix(listed, "S ") {
			p.fail(fmt.Errorf("this sparse checkout leaves out %s, which git tracks; run `git sparse-checkout add %[1]s` first", workspace.FolderName))
		}
		p.write(settings, plainFile(templates.Config), "settings")
	}
	path := tree.Path(workspace.IgnoreFile)
	if p.read(path).isLink() {
		p.fail(fmt.Errorf("%s is a symlink, which git does not follow; make it a real file", path))
	}
	p.planIgnoreBlock(path, workspace.IgnoreBlock, "hides private state")
}

// planMarkerRemoval removes the marker that an uninstall left.
func (p *planner) planMarkerRemoval(tree *workspace.Workspace) {
	marker := tree.Path(workspace.UninstalledMarker)
	if resolved(marker) == marker && workspace.Exists(marker) {
		p.write(marker, file{}, "it kept hooks from running")
	}
}

// describe lists each file, but gives another linked worktree one line.
func (p *planner) describe(changes []*edit) {
	others, counts := otherWorkTrees(p.ws), map[string]int{}
	for _, e := range changes {
		tree, err := workspace.Find(filepath.Dir(e.path))
		if err == nil && slices.ContainsFunc(others, func(other *workspace.Workspace) bool { return other.Root == tree.Root }) {
			counts[tree.Root]++
			continue
		}
		p.Changes = append(p.Changes, e.change(p.ws))
	}
	for _, tree := range others {
		count := counts[tree.Root]
		if count > 0 {
			p.Changes = append(p.Changes, Change{"updated", shown(p.ws, tree.Root) + "/", text.Count(count, "file") + " in a worktree"})
		}
	}
}

func (p *planner) step(step Step) {
	if !slices.Contains(p.Steps, step) {
		p.Steps = append(p.Steps, step)
	}
}

func (p *planner) notef(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

// shown names a path for people: from the top of the work tree, if there is one, or from the home.
func shown(ws *workspace.Workspace, path string) string {
	if ws != nil {
		if name, inside := ws.Rel(path); inside {
			return name
		}
	}
	home, _ := os.UserHomeDir()
	if below, err := filepath.Rel(resolved(home), resolved(path)); err == nil && filepath.IsLocal(below) {
		return "~/" + filepath.ToSlash(below)
	}
	return filepath.Clean(path)
}
