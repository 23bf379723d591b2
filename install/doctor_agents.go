package install

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// callsWithoutReading is how many tool calls it takes to be sure that no reading is coming.
const callsWithoutReading = 5

// settingsPaths lists the files that the client reads when it runs in this work tree.
func settingsPaths(ws *workspace.Workspace, setup agent.Setup) (paths []string, root string) {
	root = ws.Root
	if setup.FollowsMainCheckout {
		root = ws.MainRoot
	}
	paths = []string{(&workspace.Workspace{Root: root}).Abs(setup.Files()[0])}
	if setup.LocalFile != "" {
		paths = append(paths, ws.Abs(setup.SharedFile))
	}
	return paths, root
}

// hasEntries goes by the plain text, so it also holds for a file that cannot be parsed.
func hasEntries(ws *workspace.Workspace, setup agent.Setup) bool {
	paths, _ := settingsPaths(ws, setup)
	return slices.ContainsFunc(paths, func(path string) bool {
		content, _, _ := userfile.Read(path)
		return strings.Contains(content, " hook "+setup.Name)
	})
}

func (d *doctor) checkAgent(setup agent.Setup) {
	fix := "run `coco install --agent " + setup.Name + "`"
	if !hasEntries(d.ws, setup) {
		d.checkAbsentAgent(setup, fix)
		return
	}
	paths, root := settingsPaths(d.ws, setup)
	var entries []entry
	var holder string
	for _, path := range paths {
		var disk draft
		found := disk.openSettings(path).entries(setup.Name)
		if disk.err != nil {
			d.faultf("correct the file, as the client cannot read it either", "%v", disk.err)
			return
		}
		if entries = append(entries, found...); len(found) > 0 {
			holder = path
		}
	}
	d.checkEvents(setup, entries, shown(d.ws, holder), fix)
	d.checkCommands(setup, entries, fix)
	onPath := clientProgram(setup) != ""
	if setup.Obstacles != nil && len(entries) > 0 {
		for _, obstacle := range setup.Obstacles(root, holder, os.Getenv) {
			status := Fault
			if obstacle.NeverRun && !onPath {
				status = Note
			}
			d.add(status, obstacle.Fix, "%s", obstacle.Cause)
		}
	}
	if !onPath {
		d.notef("%s is not on PATH", setup.Programs[0])
	}
	d.checkLastSession(setup)
}

func (d *doctor) checkAbsentAgent(setup agent.Setup, fix string) {
	paths, _ := settingsPaths(d.ws, setup)
	installed := loadRecord(&draft{}, d.ws)
	_, wasInstalled := installed.Files[installed.key(resolved(paths[0]))]
	switch {
	case wasInstalled:
		d.faultf(fix, "coco's entries are gone from %s", shown(d.ws, paths[0]))
	case hasEntries(d.ws.Main(), setup):
		d.add(Note, fix+" here", "it does not read the main checkout's entries in a linked worktree")
	case inUse(d.ws, setup):
		d.add(Note, fix, "it seems to be in use, and has no entries for coco")
	}
}

func (d *doctor) checkEvents(setup agent.Setup, entries []entry, holder, fix string) {
	version := clientVersion(setup)
	var missing, doubled, unknown, optional []string
	for _, event := range setup.Events {
		var commands []string
		for _, e := range entries {
			if e.event == event.Name {
				commands = append(commands, e.command)
			}
		}
		switch count := len(commands); {
		case count > 1:
			doubled = append(doubled, event.Name)
		case count == 1 && version != "" && !event.KnownTo(version):
			unknown = append(unknown, event.Name)
		case count == 0 && (event.Recent || !event.KnownTo(version)):
			optional = append(optional, event.Name+" (client "+event.Since+")")
		case count == 0:
			missing = append(missing, event.Name)
		}
	}
	if len(missing) > 0 {
		d.faultf(fix, "no entry for %s", strings.Join(missing, ", "))
	}
	if len(doubled) > 0 {
		d.faultf(fix+", and remove any entry that you wrote yourself", "more than one entry for %s, so events count twice", strings.Join(doubled, ", "))
	}
	if len(unknown) > 0 {
		d.faultf("update the client, or "+fix, "version %s does not know %s, and stops at start-up to say so", version, strings.Join(unknown, ", "))
	}
	if len(missing)+len(doubled)+len(unknown) == 0 {
		d.okf("%s in %s", text.Count(len(entries), "event"), holder)
	}
	if len(optional) > 0 {
		d.notef("left out: %s; a local install adds an event once the client on PATH is that new", strings.Join(optional, ", "))
	}
}

func (d *doctor) checkCommands(setup agent.Setup, entries []entry, fix string) {
	tried := map[string]bool{}
	for _, e := range entries {
		if usesPowerShell(setup) {
			e.command = cmp.Or(stringOf(member(e.node, "powershell")), e.command)
		}
		if tried[e.command] {
			continue
		}
		tried[e.command] = true
		binary := namedBinary(e.command)
		if binary != "" && !isRunnable(binary) {
			d.faultf(fix, "the entry runs %s, which is gone or not executable", binary)
		} else if err := sendTestEvent(setup, e.command, d.ws.Root); err != nil && binary == "" {
			d.faultf("put this coco on PATH, ahead of any other program of that name", "a test event did not get through: %v", err)
		} else if err != nil {
			d.faultf(fix, "a test event did not get through %s: %v", binary, err)
		} else {
			d.okf("a test event went through the installed command")
		}
	}
}

func isRunnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && isExecutable(file{mode: info.Mode().Perm()})
}

func (d *doctor) checkLastSession(setup agent.Setup) {
	i := slices.IndexFunc(d.sessions, func(state *session.State) bool { return state.Agent == setup.Name })
	if i < 0 {
		d.notef("no event yet in this work tree")
		return
	}
	state := d.sessions[i]
	gauge, err := health.MeasureSession(d.ws, &state.Meter, d.settings.Health)
	if err != nil {
		d.faultf("correct the file or delete it", "%v", err)
	}
	last := "last event " + text.Ago(state.LastActive, d.now)
	switch {
	case setup.CountsTokens && !state.Meter.Measured && state.Calls >= callsWithoutReading && (gauge.Tokens == 0 || gauge.Estimated()):
		d.faultf("check that the client keeps its transcripts, and update coco if the client is new",
			"%s, but %s gave no token count from the transcript %s", last, text.Count(state.Calls, "tool call"), state.Transcript)
	case gauge.Tokens == 0:
		d.notef("%s, with no reading yet", last)
	case gauge.Estimated():
		d.okf("%s, with an estimate of %s tokens", last, text.Number(gauge.Tokens))
	default:
		d.okf("%s, with a reading of %s tokens", last, text.Number(gauge.Tokens))
	}
	window := "the window is " + text.Number(gauge.Window.Size) + " (" + gauge.WindowOrigin() + ")"
	if gauge.Window.Source == agent.Assumed {
		d.notef("%s", window)
	} else {
		d.okf("%s", window)
	}
}
