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

func hasEntries(ws *workspace.Workspace, setup agent.Setup) bool {
	paths, _ := settingsPaths(ws, setup)
	return slices.ContainsFunc(paths, func(path string) bool { return runsCoco(path, setup) })
}

// runsCoco goes by the plain text, so it also holds for a file that cannot be parsed.
func runsCoco(path string, setup agent.Setup) bool {
	content, _ := userfile.Read(path)
	return strings.Contains(content, " hook "+setup.Name) || strings.HasPrefix(content, pluginMark)
}

func (d *doctor) checkAgent(setup agent.Setup) {
	fix := "run `coco install --agent " + setup.Name + "`"
	forUser := d.checkUserAgent(setup)
	inProject := !d.userOnly && hasEntries(d.ws, setup)
	if inProject {
		paths, root := settingsPaths(d.ws, setup)
		d.checkFiles(setup, paths, root, fix)
	}
	if !inProject && !forUser {
		d.checkAbsentAgent(setup, fix)
		return
	}
	if clientProgram(setup) == "" {
		d.notef("%s is not on PATH", setup.Programs[0])
	}
	d.checkLastSession(setup)
}

// checkFiles checks the files that a client reads together, of which at least one runs coco.
func (d *doctor) checkFiles(setup agent.Setup, paths []string, root, fix string) {
	holder := paths[0]
	if setup.Plugin != nil {
		d.checkPlugin(setup, holder, fix)
	} else {
		holder = d.checkEntries(setup, paths, fix)
	}
	if holder == "" {
		return
	}
	caution := cautionFor(setup, holder)
	if caution != "" {
		d.notef("%s", caution)
	}
	if setup.Obstacles == nil {
		return
	}
	for _, obstacle := range setup.Obstacles(root, holder, os.Getenv) {
		status := Fault
		if obstacle.NeverRun && clientProgram(setup) == "" {
			status = Note
		}
		d.add(status, obstacle.Fix, "%s", obstacle.Cause)
	}
}

// checkEntries returns the first file with entries that the client can load, or "".
func (d *doctor) checkEntries(setup agent.Setup, paths []string, fix string) (holder string) {
	var entries []entry
	for _, path := range paths {
		var disk draft
		found := disk.openSettings(path).entries(setup.Name)
		if disk.err != nil {
			d.faultf("correct the file, as the client cannot read it either", "%v", disk.err)
			return ""
		}
		if len(found) == 0 {
			continue
		}
		syntax := rejectedSyntax(setup, disk.read(resolved(path)))
		if syntax != "" {
			d.faultf("save it as plain JSON", "the client does not load %s, which has %s", shown(d.ws, path), syntax)
			return ""
		}
		entries, holder = append(entries, found...), cmp.Or(holder, path)
		d.checkHiddenSettings(setup, path)
	}
	d.checkEvents(setup, entries, shown(d.ws, holder), fix)
	d.checkMatchers(setup, entries, fix)
	d.checkCommands(setup, entries, fix)
	return holder
}

// checkHiddenSettings names a file that is meant for committing, that coco had
// git ignore, and that has since gained settings of the user's.
func (d *doctor) checkHiddenSettings(setup agent.Setup, path string) {
	if d.userOnly || path != d.ws.Abs(setup.SharedFile) {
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
	if d.userOnly {
		if _, ok := userPlace(setup); ok && (clientProgram(setup) != "" || setup.HasSigns(os.Getenv)) {
			d.add(Note, userFix(setup), "it seems to be in use, and has no entries for coco")
		}
		return
	}
	paths, _ := settingsPaths(d.ws, setup)
	switch {
	case repositoryRecord(&draft{}, d.ws).holds(resolved(paths[0])):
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
