package install

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"coco/checks/health"
	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// callsWithoutReading is how many tool calls it takes to be sure that no reading is coming.
const callsWithoutReading = 5

// settingsPaths lists the files that the client reads when it runs in this work tree.
func settingsPaths(ws *workspace.Workspace, setup agent.Setup) (paths []string, root string) {
	tree := ws
	if setup.FollowsMainCheckout {
		tree = ws.Main()
	}
	paths = []string{tree.Abs(setup.Files()[0])}
	if setup.LocalFile != "" {
		paths = append(paths, ws.Abs(setup.SharedFile))
	}
	return paths, tree.Root
}

// HasAgentEntries reports whether any agent's settings in the repository run coco.
func HasAgentEntries(ws *workspace.Workspace) bool {
	return slices.ContainsFunc(registry.Setups(), func(setup agent.Setup) bool { return hasEntries(ws, setup) })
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
		if len(found) == 0 {
			continue
		}
		if syntax := rejectedSyntax(setup, disk.read(resolved(path))); syntax != "" {
			d.faultf("save it as plain JSON", "the client does not load %s, which has %s", shown(d.ws, path), syntax)
			return
		}
		entries, holder = append(entries, found...), cmp.Or(holder, path)
		d.checkHiddenSettings(setup, path)
	}
	d.checkEvents(setup, entries, shown(d.ws, holder), fix)
	d.checkMatchers(setup, entries)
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

// checkHiddenSettings names a file that is meant for committing, that coco had
// git ignore, and that has since gained settings of the user's.
func (d *doctor) checkHiddenSettings(setup agent.Setup, path string) {
	if path != d.ws.Abs(setup.SharedFile) {
		return
	}
	p := newPlanner(d.ws)
	if !slices.Contains(p.hiddenFilesIn(d.ws), path) {
		return
	}
	if theirs, err := settingsWithout(path, p.read(path)); err == nil && theirs.exists() {
		d.add(Note, "run `coco install --shared` to let git see it",
			"%s has settings of yours, but git ignores it: no snapshot holds it, and a pull may overwrite it", shown(d.ws, path))
	}
}

func (d *doctor) checkAbsentAgent(setup agent.Setup, fix string) {
	paths, _ := settingsPaths(d.ws, setup)
	installed := loadRecord(&draft{}, d.ws)
	_, wasInstalled := installed.Files[installed.key(resolved(paths[0]))]
	switch {
	case wasInstalled:
		d.faultf(fix, "coco's entries are gone from %s", shown(d.ws, paths[0]))
	case hasEntries(d.ws.Main(), setup):
		d.faultf(fix+" here", "this worktree has no entries, and the client does not read the main checkout's")
	case inUse(d.ws, setup):
		d.add(Note, fix, "it seems to be in use, and has no entries for coco")
	}
}

func (d *doctor) checkLastSession(setup agent.Setup) {
	i := slices.IndexFunc(d.sessions, func(state *session.Record) bool { return state.Agent == setup.Name })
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
