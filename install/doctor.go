package install

import (
	"fmt"
	"time"

	"coco/internal/agent/registry"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/workspace"
)

// Status is how one of Doctor's checks came out.
type Status string

// Only a Fault means that coco is not doing its job.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
)

// Check is one thing that Doctor looked at. A Fault always has a Fix.
type Check struct {
	Subject string `json:"subject"` // an agent's name, "git" or "coco"
	Title   string `json:"-"`
	Status  Status `json:"status"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
	Line    string `json:"line,omitempty"` // to paste
}

const reinstall = "run `coco install`"

// doctor gathers the checks of one subject after another.
type doctor struct {
	ws       *workspace.Workspace
	forUser  bool // there is a user-level install
	userOnly bool // and no other is checked
	settings *config.Settings
	now      time.Time
	sessions []*session.Record // last active first

	subject, title string
	checks         []Check
}

// Doctor proves that an install works. It leaves no trace in the repository.
func Doctor(ws *workspace.Workspace, now time.Time) []Check {
	d := newDoctor(ws, now)
	installed := HasAgentEntries(ws)
	hasSettings := ws.SettingsGone() || workspace.Exists(ws.Path(workspace.ConfigFile)) || workspace.Exists(ws.Main().Path(workspace.ConfigFile))
	d.userOnly = !installed && (!hasSettings || !ws.Installed())
	if d.userOnly && !d.forUser {
		d.faultf(reinstall, "not installed in this repository")
		return d.checks
	}
	if d.forUser {
		d.checkUserInstall()
	} else if !installed {
		d.faultf(reinstall, "no agent has coco's hook entries")
	}
	d.checkCocoAndAgents()
	d.subject, d.title = "git", "Git hooks"
	switch {
	case !ws.InGit():
		d.notef("this folder is in no git repository, so it has no git hooks and no checkpoints")
	case d.userOnly:
		d.add(Note, reinstall+" if you want them", "this repository has none of coco's git hooks")
	default:
		d.checkGitHooks()
	}
	return d.checks
}

func newDoctor(ws *workspace.Workspace, now time.Time) *doctor {
	return &doctor{ws: ws, forUser: hasUserInstall(), settings: config.Load(ws), now: now, subject: "coco", title: "coco"}
}

func (d *doctor) checkCocoAndAgents() {
	if err := checkGitVersion(); err != nil {
		d.faultf(upgradeGit, "%v", err)
	}
	if source := config.ExcludedBy(d.ws); source != "" {
		d.notef("hooks do nothing in this folder, as hooks.exclude covers it (%s)", source)
	}
	if d.ws.Hooked() || !d.userOnly {
		d.checkFolder()
	}
	d.checkSettings()
	d.checkHistory()
	for _, setup := range registry.Setups() {
		d.subject, d.title = setup.Name, setup.Title
		d.checkAgent(setup)
	}
}

func (d *doctor) add(status Status, fix, format string, args ...any) {
	d.checks = append(d.checks, Check{Subject: d.subject, Title: d.title, Status: status, Detail: fmt.Sprintf(format, args...), Fix: fix})
}

func (d *doctor) okf(format string, args ...any)         { d.add(OK, "", format, args...) }
func (d *doctor) notef(format string, args ...any)       { d.add(Note, "", format, args...) }
func (d *doctor) faultf(fix, format string, args ...any) { d.add(Fault, fix, format, args...) }

func (d *doctor) checkSettings() {
	s := d.settings
	for _, problem := range s.Problems {
		d.faultf("correct or remove it; until then hooks pass it over", "%s", problem)
	}
	switch {
	case !s.Health.Enabled && !s.Hatch.Enabled && !s.Ctx.Enabled && !s.Watch.Enabled:
		d.faultf("switch one on; `coco config` shows where each is set", "every check is switched off")
	case !s.Health.Enabled:
		d.notef("context warnings are switched off (%s)", s.Source("health.enabled"))
	case len(s.Problems) == 0:
		d.okf("the settings are valid")
	}
}
