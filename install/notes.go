package install

import (
	"os"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/cocoplus"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/text"
	"coco/internal/workspace"
)

// noteHistory says what coco is about to keep without being asked each time.
func (p *planner) noteHistory(settings *config.Settings) {
	dir, err := workspace.StateDir()
	if err != nil || !settings.History.Enabled {
		return
	}
	p.notef("coco keeps an automatic history of your files in %s, for `coco undo`. It is private and is never pushed, "+
		"but it may hold secrets, such as a .env file. The setting history.enabled = false turns it off.", shown(nil, dir))
}

// noteCover says in a line what would come back.
func (p *planner) noteCover() {
	if !config.Load(p.ws).History.Enabled {
		p.notef("The history is switched off here, so `coco undo` will have nothing to go by.")
		return
	}
	cover, exceptions, err := history.NewArchive(clock.Now()).ForeseeCover(p.ws, ".")
	var paths []string
	for _, exception := range exceptions {
		paths = append(paths, exception.Path)
	}
	switch {
	case err != nil: // `coco doctor` names the fault
	case cover.Extent != history.Always:
		p.notef("The history covers only the files that a command names, since this folder %s.", cover.Reason)
	case len(paths) > 0:
		p.notef("The history covers this folder but for %s; `coco history --cover` says why.", text.Paths(paths, 3))
	default:
		p.notef("The history covers this folder, ignored files too.")
	}
}

// noteCocoPlus names what coco's folder and coco's name set off in CocoPlus.
func (p *planner) noteCocoPlus() {
	inUse := p.ws != nil && cocoplus.InUse(p.ws.Root)
	if !inUse && !workspace.Exists(agent.InHome(os.Getenv, ".snowflake/cortex/plugins/cocoplus")) {
		return
	}
	if p.ws != nil && !inUse {
		p.notef("CocoPlus is installed. Its hooks act wherever %s exists, so they will now leave untracked files there, "+
			"and `$pod init` will refuse to run here; if you want a pod, uninstall coco, make the pod and install again.", workspace.FolderName)
	}
	p.notef("CocoPlus's CocoFleet takes any `coco` on PATH for its own program. If you use it, keep this coco off PATH in Cortex Code; the hooks do not need it there.")
}

// noteTracked warns of changes that git will want settled before a rebase or a switch.
func (p *planner) noteTracked(changes []*edit) {
	var names []string
	for _, e := range changes {
		if name, inside := p.ws.Rel(e.path); inside && !within(p.ws.CommonDir, e.path) {
			names = append(names, name)
		}
	}
	tracked, _ := git.Open(p.ws).Tracked(names...)
	if len(tracked) > 0 {
		p.notef("git tracks %s. Commit the change if it is for everyone; `git restore` takes it back.", text.Paths(tracked, 3))
	}
}
