package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/workspace"
)

// newUserPlanner plans outside any repository. Its record, in the state folder,
// is also how a hook knows that coco is wanted everywhere.
func newUserPlanner() (*planner, error) {
	if _, err := workspace.StateDir(); err != nil {
		return nil, err
	}
	p := &planner{}
	p.record = loadRecord(&p.draft, workspace.UserInstallRecord(), "")
	return p, p.err
}

// userPlace says where an agent is set up for every repository, and whether the environment gives that a whole path.
func userPlace(setup agent.Setup) (agent.UserPlace, bool) {
	place := setup.User(os.Getenv)
	return place, filepath.IsAbs(place.File)
}

// ForUser installs into the agents' own folders in the user's home, which covers
// every repository and writes nothing in any. It adds no git hooks.
func ForUser(options Options) (Outcome, error) {
	if err := checkGitVersion(); err != nil {
		return Outcome{}, fmt.Errorf("%w; %s", err, upgradeGit)
	}
	p, err := newUserPlanner()
	if err != nil {
		return Outcome{}, err
	}
	p.options = options
	p.binary, err = ownBinary()
	if err != nil {
		return Outcome{}, err
	}
	p.Agents = p.chooseAgents(func(setup agent.Setup) bool {
		place, ok := userPlace(setup)
		return ok && (clientProgram(setup) != "" || setup.HasSigns(os.Getenv) || workspace.Exists(filepath.Dir(place.File)))
	})
	for _, setup := range p.Agents {
		p.planUserAgent(setup)
	}
	changes := p.changes()
	p.describe(changes)
	if !workspace.Exists(p.record.path) && len(changes) == 0 {
		// The entries came with the user's dotfiles, or the state folder was deleted.
		p.Changes = append(p.Changes, Change{"created", shown(nil, p.record.path), "switches the entries on"})
	}
	saved := p.record.plan(&p.draft, changes)
	if p.err != nil || len(p.Changes) == 0 {
		return p.Outcome, p.err
	}
	p.noteHistory(config.Load(nil))
	p.noteCocoPlus()
	p.notef("This adds no git hooks; `coco install` in a repository does. The setting hooks.exclude keeps coco out of a folder.")
	if options.DryRun {
		return p.Outcome, nil
	}
	state, err := workspace.OpenState()
	if err != nil {
		return Outcome{}, err
	}
	state.Close()
	if err := apply(append([]*edit{saved}, changes...)); err != nil {
		return Outcome{}, err
	}
	return p.Outcome, nil
}

func (p *planner) planUserAgent(setup agent.Setup) {
	place, ok := userPlace(setup)
	if !ok {
		p.fail(fmt.Errorf("%s's folder, %s, is no absolute path; set HOME, and correct any variable that moves it", setup.Title, filepath.Dir(place.File)))
		return
	}
	private := !isTracked(resolved(place.File))
	if setup.Plugin != nil {
		p.planPlugin(setup, resolved(place.File), private, place.TrustStep)
	} else {
		p.planUserEntries(setup, place, private)
	}
	if place.Manifest != "" && !workspace.Exists(place.Manifest) {
		p.write(resolved(place.Manifest), plainFile(place.ManifestContent), setup.Title+" extension")
	}
	for _, skill := range userSkills(setup, place) {
		p.planSkill(skill)
	}
	for _, other := range profilesWithoutEntries(setup) {
		p.step(Step{Text: other.gap() + ": " + other.fix() + "."})
	}
}

func (p *planner) planUserEntries(setup agent.Setup, place agent.UserPlace, private bool) {
	target, none := p.openSettings(place.File), settingsFile{document: &document{}}
	p.registerEvents(target, none, setup, private)
	p.registerStatusLine(target, none, setup, "", private)
	p.saveEntries(target, setup, place.TrustStep, private)
}

// isTracked finds a file that is kept with the user's dotfiles, and so goes to other machines.
func isTracked(path string) bool {
	ws, err := workspace.Find(filepath.Dir(path))
	if err != nil {
		return false
	}
	name, _ := ws.Rel(path)
	tracked, _ := git.Open(ws).Tracked(name)
	return len(tracked) > 0
}

// UninstallForUser takes out all that ForUser wrote, and keeps edits made since.
// Installs in repositories stay, and so do sessions and history.
func UninstallForUser(dryRun bool) (Outcome, error) {
	p, err := newUserPlanner()
	if err != nil {
		return Outcome{}, err
	}
	for _, path := range p.record.paths() {
		p.planRemoval(path)
	}
	for _, setup := range registry.Setups() {
		if place, ok := userPlace(setup); ok {
			p.planUserRemoval(setup, place)
		}
	}
	changes := p.changes()
	p.describe(changes)
	stateDir := filepath.Dir(p.record.path)
	if workspace.Exists(p.record.path) && len(changes) == 0 {
		p.Changes = append(p.Changes, Change{"removed", shown(nil, p.record.path), "it switched the entries on"})
	}
	kept, _ := os.ReadDir(stateDir)
	if len(kept) > 1 && len(p.Changes) > 0 {
		p.notef("Sessions and history are kept in %s. `coco uninstall --purge` in a repository deletes its share.", shown(nil, stateDir))
	}
	if p.err != nil || dryRun || len(p.Changes) == 0 {
		return p.Outcome, p.err
	}
	if err := apply(changes); err != nil {
		return Outcome{}, err
	}
	err = os.RemoveAll(p.record.path)
	for _, dir := range slices.Backward(p.record.Folders) {
		removeIfEmpty(filepath.FromSlash(dir))
	}
	return p.Outcome, err
}

// planUserRemoval looks where install may have written, for when there is no record.
func (p *planner) planUserRemoval(setup agent.Setup, place agent.UserPlace) {
	p.planRemoval(resolved(place.File))
	for _, skill := range userSkills(setup, place) {
		p.planRemoval(skill.Path)
	}
	if place.Manifest != "" && p.text(resolved(place.Manifest)) == place.ManifestContent {
		p.write(resolved(place.Manifest), file{}, "all of it was coco's")
	}
}
