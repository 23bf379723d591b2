package install

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	recentErrors = 24 * time.Hour
	errorsShown  = 3
	probeFile    = "doctor.probe"
)

// checkFolder looks at the two places that hooks write to.
func (d *doctor) checkFolder() {
	if !d.ws.Hooked() {
		d.faultf(reinstall, "%s is gone or marked as uninstalled, so every hook does nothing", workspace.FolderName)
		return
	}
	if d.ws.SettingsGone() {
		d.faultf(reinstall, "%s/%s has been deleted, so this repository's settings no longer apply", workspace.FolderName, workspace.ConfigFile)
	}
	if d.ws.Installed() {
		d.checkLogFolder()
	}
	if err := d.tryState(); err != nil {
		d.faultf("make it a folder that you can write to, or set "+workspace.StateVariable, "hooks cannot keep their state: %v", err)
		return
	}
	d.checkErrors(d.ws.Errors())
}

func (d *doctor) checkLogFolder() {
	folder, err := d.ws.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return // the next event makes it
	}
	if err == nil {
		defer folder.Close()
		if !workspace.Exists(d.ws.Path(workspace.RunDir)) {
			defer removeIfEmpty(d.ws.Path(workspace.RunDir))
		}
		err = tryWriting(folder, workspace.RunDir+"/"+probeFile)
	}
	if err != nil {
		d.faultf("make "+workspace.FolderName+" a real folder that you can write to", "hooks cannot keep their logs: %v", err)
		return
	}
	d.okf("%s is writable", workspace.FolderName)
}

func (d *doctor) tryState() error {
	store := session.NewStore(d.ws)
	state, err := store.Folder()
	if err != nil {
		return err
	}
	if err := tryWriting(state, session.FileName(probeFile, ".probe")); err != nil {
		return err
	}
	if d.sessions, err = store.List(d.now); err != nil {
		return err
	}
	d.okf("sessions are kept in %s", shown(nil, state.Path("")))
	return nil
}

func tryWriting(folder *workspace.Folder, name string) error {
	if err := folder.WriteFile(name, []byte("probe")); err != nil {
		return err
	}
	return folder.Remove(name)
}

// checkErrors counts an error as a fault until an event has gone through after it.
func (d *doctor) checkErrors(logged []workspace.HookError) {
	logged = slices.DeleteFunc(logged, func(e workspace.HookError) bool { return d.now.Sub(e.Time) > recentErrors })
	if len(logged) == 0 {
		d.okf("no hook error in the last day")
		return
	}
	earlier := len(logged) - errorsShown
	if earlier > 0 {
		d.notef("%s in %s", text.Count(earlier, "earlier hook error"), filepath.Join(d.ws.PrivateDir(), workspace.ErrorLog))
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
