package install

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"coco/internal/agent/registry"
	"coco/internal/config"
	"coco/internal/session"
	"coco/internal/text"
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

const (
	reinstall    = "run `coco install`"
	recentErrors = 24 * time.Hour
	errorsShown  = 3
)

// doctor gathers the checks of one subject after another.
type doctor struct {
	ws       *workspace.Workspace
	settings *config.Settings
	now      time.Time
	sessions []*session.Record // last active first

	subject, title string
	checks         []Check
}

// Doctor proves that an install works. It leaves no trace in the repository.
func Doctor(ws *workspace.Workspace, now time.Time) []Check {
	d := &doctor{ws: ws, settings: config.Load(ws), now: now, subject: "coco", title: "coco"}
	installed := HasAgentEntries(ws)
	hasSettings := exists(ws.Path(workspace.ConfigFile)) || exists(ws.Main().Path(workspace.ConfigFile))
	if !installed && (!hasSettings || !ws.Installed()) {
		d.faultf(reinstall, "not installed in this repository")
		return d.checks
	}
	if !installed {
		d.faultf(reinstall, "no agent has coco's hook entries")
	}
	d.checkFolder()
	d.checkSettings()
	for _, setup := range registry.Setups() {
		d.subject, d.title = setup.Name, setup.Title
		d.checkAgent(setup)
	}
	d.subject, d.title = "git", "Git hooks"
	d.checkGitHooks()
	return d.checks
}

func (d *doctor) add(status Status, fix, format string, args ...any) {
	d.checks = append(d.checks, Check{Subject: d.subject, Title: d.title, Status: status, Detail: fmt.Sprintf(format, args...), Fix: fix})
}

func (d *doctor) okf(format string, args ...any)         { d.add(OK, "", format, args...) }
func (d *doctor) notef(format string, args ...any)       { d.add(Note, "", format, args...) }
func (d *doctor) faultf(fix, format string, args ...any) { d.add(Fault, fix, format, args...) }

func (d *doctor) checkFolder() {
	if !d.ws.Installed() {
		d.faultf(reinstall, "%s is gone or marked as uninstalled, so every hook does nothing", workspace.FolderName)
		return
	}
	folder, err := d.ws.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return // a linked worktree gets its folder with its first event
	}
	if err == nil {
		defer folder.Close()
		err = d.tryWriting(folder)
	}
	if err == nil {
		d.sessions, err = session.NewStore(folder).List(d.now)
	}
	if err != nil {
		d.faultf("make "+workspace.FolderName+" a real folder that you can write to", "hooks cannot keep their state: %v", err)
		return
	}
	d.okf("%s is writable", workspace.FolderName)
	d.checkErrors(folder.Errors())
}

func (d *doctor) tryWriting(folder *workspace.Folder) error {
	const probe = workspace.RunDir + "/doctor.probe"
	if !exists(d.ws.Path(workspace.RunDir)) {
		defer removeIfEmpty(d.ws.Path(workspace.RunDir))
	}
	return errors.Join(folder.WriteFile(probe, []byte("probe")), folder.Remove(probe))
}

// checkErrors counts an error as a fault until an event has gone through after it.
func (d *doctor) checkErrors(logged []workspace.HookError) {
	logged = slices.DeleteFunc(logged, func(e workspace.HookError) bool { return d.now.Sub(e.Time) > recentErrors })
	if len(logged) == 0 {
		d.okf("no hook error in the last day")
		return
	}
	if earlier := len(logged) - errorsShown; earlier > 0 {
		d.notef("%s in %s", text.Count(earlier, "earlier hook error"), shown(d.ws, d.ws.Path(workspace.ErrorLog)))
		logged = logged[earlier:]
	}
	for _, e := range logged {
		detail := fmt.Sprintf("`coco hook %s` failed %s: %s", e.Hook, text.Ago(e.Time, d.now), e.Message)
		if len(d.sessions) > 0 && d.sessions[0].LastActive.After(e.Time) {
			d.notef("%s", detail)
		} else {
			d.faultf("put the cause right; the next event that goes through clears this", "%s", detail)
		}
	}
}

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
