package install

import (
	"time"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/workspace"
)

const reinstallForUser = "run `coco install --user`"

func userFix(setup agent.Setup) string {
	return "run `coco install --user --agent " + setup.Name + "`"
}

// DoctorIn is Doctor for any folder. In a plain folder with no install of its own, or if asked to, it checks only the user's install.
func DoctorIn(dir string, userOnly bool, now time.Time) ([]Check, error) {
	ws, err := workspace.ToInstallIn(dir)
	if err != nil {
		return nil, err
	}
	if !userOnly && (ws.InGit() || ws.Installed() || !hasUserInstall()) {
		return Doctor(ws, now), nil
	}
	d := newDoctor(ws, now)
	d.userOnly = true
	if !d.forUser {
		d.faultf(reinstallForUser, "not installed for all your repositories")
		return d.checks, nil
	}
	d.checkUserInstall()
	d.checkCocoAndAgents()
	return d.checks, nil
}

func hasUserInstall() bool { return workspace.UserInstalled() || hasUserEntries() }

// hasUserEntries leaves out entries that a person wrote, which serve the repositories that have coco.
func hasUserEntries() bool {
	for _, setup := range registry.Setups() {
		place, ok := userPlace(setup)
		if !ok || !runsCoco(place.File, setup) {
			continue
		}
		var disk draft
		if setup.Plugin != nil || disk.openSettings(place.File).hasGenerated(setup) {
			return true
		}
	}
	return false
}

// checkUserInstall looks at what tells a hook to act in a folder with no install of its own.
func (d *doctor) checkUserInstall() {
	p, err := newUserPlanner()
	switch {
	case err != nil:
		d.faultf("put that right", "%v", err)
	case !workspace.Exists(p.record.path):
		d.faultf(reinstallForUser, "%s is gone, so your entries act only in repositories with an install of their own", shown(nil, p.record.path))
	default:
		d.okf("installed for all your repositories")
	}
	if !d.ws.InGit() && d.userOnly {
		d.notef("this folder is in no git repository, so it has no checkpoints")
	}
}

// checkUserAgent reports whether the agent has, or should have, entries in the user's home.
func (d *doctor) checkUserAgent(setup agent.Setup) bool {
	place, ok := userPlace(setup)
	if !ok || !d.forUser {
		return false
	}
	for _, other := range profilesWithoutEntries(setup) {
		d.add(Note, other.fix(), "%s", other.gap())
	}
	if !runsCoco(place.File, setup) {
		p, _ := newUserPlanner()
		recorded := p != nil && p.record.holds(resolved(place.File))
		if recorded {
			d.faultf(userFix(setup), "coco's entries are gone from %s", shown(nil, place.File))
		}
		return recorded
	}
	if place.Manifest != "" && !workspace.Exists(place.Manifest) {
		d.faultf(userFix(setup), "%s is gone, so the client does not load coco's hooks", shown(nil, place.Manifest))
	}
	d.checkFiles(setup, []string{place.File}, d.ws.Root, userFix(setup))
	return true
}
