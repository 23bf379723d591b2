package install

import (
	"os"

	"coco/internal/agent"
	"coco/internal/cocoplus"
	"coco/internal/config"
	"coco/internal/git"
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
