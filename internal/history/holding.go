package history

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/hold"
	"coco/internal/history/kind"
	"coco/internal/history/sqlite"
	"coco/internal/history/survey"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// spentDir has the holds that are done with, and are too large for a hook to delete.
const heldDir, spentDir = "held", "spent"

// holding is one place's share of what a call names: what its look does not have, and
// for the agent's own place also all that lies in none.
type holding struct {
	*History
	call *call
	// others are the rest of the call's places.
	others []*History
	// isFresh is set if the look has just been taken, so that what it has need not be held.
	isFresh bool
	targets []hold.Target
	backups func() backups
}

// take holds the call's targets until the context ends.
func (g *holding) take(ctx context.Context) error {
	g.backups = g.backupsOf(g.call.Session)
	for _, t := range g.call.Targets {
		g.consider(t)
	}
	if len(g.targets) == 0 {
		return nil
	}
	if !g.isFresh {
		last, _ := peek(g.dir) // without one, the store is empty
		g.blobs.Limit(g.settings.MaxBytes - last.Bytes)
	}
	// The note names the hold first, so that a hook which is killed loses only what it had yet to reach.
	for _, t := range g.targets {
		g.call.Held = append(g.call.Held, g.names.of(t.Path))
	}
	if slices.ContainsFunc(g.call.Targets, endangersMuch) {
		_ = g.leave(g.call) // the caller leaves it again, and reports a failure
	}
	isHeld, err := hold.Take(ctx, g.folder.Path(heldDir+"/"+g.call.key), g.targets, hold.Options{
		Skips: g.skipper(), Excludes: g.forbids, Room: g.blobs.Room(), MaxFileBytes: g.settings.MaxFileBytes,
		Includes: func(folder string) bool { return g.currentRules().includes(string(g.names.of(folder)) + "/") },
	})
	if !isHeld {
		g.call.Held = nil
	}
	return err
}

// letGo deletes a call's hold, or leaves a large one to a catch-up. Tidying finds one that stays.
func (h *History) letGo(key string) {
	name := heldDir + "/" + key
	if !hold.IsLarge(h.folder.Path(name)) {
		_ = h.folder.Remove(name)
		return
	}
	_ = os.Mkdir(h.folder.Path(spentDir), 0o700)
	if h.folder.Rename(name, spentDir+"/"+key) != nil {
		_ = h.folder.Remove(name)
	}
}

func (h *History) hasSpentHolds() bool { return workspace.Exists(h.folder.Path(spentDir)) }

func (g *holding) consider(t target) {
	path := string(t.Path)
	if t.Use == shell.Mentioned && !isWorthAGlance(path) {
		return
	}
	if root := g.names.root(); text.PathWithin(path, root) && path != root && t.Use != shell.Mentioned && t.Use != shell.Moved {
		g.addInside(t, ".")
	}
	if placeOf(path, g.History, g.others) != g.History {
		return
	}
	if name, inside := g.names.below(path); inside {
		g.addInside(t, name)
		return
	}
	if t.Use == shell.Written && !workspace.Exists(path) && !g.forbids(path, false) {
		g.call.Absent = append(g.call.Absent, t.Path)
	}
	g.add(t, path)
}

// isWorthAGlance is false for what programs are handed all the time, and hardly ever change.
func isWorthAGlance(path string) bool {
	home, _ := os.UserHomeDir()
	return !text.PathWithin(path, home) && !kind.IsTemporary(path) && !kind.InToolFolder(filepath.ToSlash(path)) && !kind.IsInstalled(path)
}

// addInside adds what the look lacks at or below a name in the place.
func (g *holding) addInside(t target, name string) {
	path := g.names.path(snapshot.Path(name))
	switch {
	case t.FollowsLinks, !g.isFresh && (t.Use != shell.Mentioned || name != "."):
		g.add(t, path)
	case !g.isFresh:
	case name != "." && !g.tree.Watches(name):
		g.add(t, path)
	case t.Use == shell.Mentioned:
		if version := g.tree.At(name); version.LeftOut != "" && !survey.IsDispensable(version.LeftOut) {
			g.add(t, path)
		}
	default:
		g.addUnknown(t, name)
	}
}

func (g *holding) addUnknown(t target, below string) {
	if below == "." {
		below = ""
	}
	// Of git's commands only these touch what it does not track.
	sparesUntracked := t.Sweeps && g.call.shell.RunsGit && !text.ContainsAny(g.call.Command, "clean", "stash")
	for name, version := range g.tree.Unknown(below) {
		switch {
		case sparesUntracked && version.Base == "":
		case version.LeftOut == survey.Rebuildable && kind.InToolFolder(name):
		case version.LeftOut == survey.Excluded:
		default:
			g.add(t, g.names.path(snapshot.Path(name)))
		}
	}
}

func (g *holding) add(t target, path string) {
	next := hold.Target{Path: path, Manner: mannerOf(t, g.call), FollowsLinks: t.FollowsLinks}
	// What takes the place's own path cannot be moved back, as the place is needed there.
	takesPlace := text.PathWithin(string(t.To), g.names.root())
	if t.Use == shell.Moved && !t.Packed && t.To != "" && text.PathWithin(string(t.Path), path) && !takesPlace {
		// Where a look will find it under its new name, the hold must show where it came from.
		if to := string(t.To) + path[len(t.Path):]; !g.isWatched(to) || isFolderOrLarge(path) {
			next.To = to
		}
	}
	isTemporary := kind.IsTemporary(path) && !text.PathWithin(g.names.root(), path) && t.Use != shell.Moved
	if isTemporary && (t.Use != shell.Removed || !g.backups().liesAt(path)) {
		next.Manner = hold.Glanced
	}
	g.targets = append(g.targets, next)
	if kind.IsDatabase(path) && sqlite.Main(path) == path {
		g.targets = append(g.targets, hold.Target{Path: path + sqlite.Log, Manner: cmp.Or(next.Manner, hold.Glanced)})
	}
}

func isFolderOrLarge(path string) bool {
	return endangersMuch(target{Path: snapshot.Path(path), Use: shell.Written})
}

func (g *holding) isWatched(path string) bool {
	name, inside := g.names.below(path)
	return inside && g.isFresh && g.tree.Watches(name)
}

func mannerOf(t target, c *call) hold.Manner {
	switch {
	case t.Use == shell.Mentioned:
		return hold.Glanced
	case t.Packed:
		return hold.Copied // gzip and its like refuse a file that has a second link
	case t.Sweeps && c.shell.RunsGit:
		return hold.Linked // git replaces a file, and never writes into it
	case t.Use == shell.Written:
		return hold.Copied
	default:
		return hold.Linked
	}
}

// skipper returns the test for what something else holds: a look, another place, or the copy of git's folder.
func (g *holding) skipper() func(path string) bool {
	skipped := map[string]bool{}
	if state, err := workspace.StateDir(); err == nil {
		skipped[workspace.Plain(state).Root] = true
	}
	for _, other := range g.others {
		skipped[other.names.root()] = true
	}
	if g.ws.InGit() {
		skipped[filepath.Join(g.names.root(), ".git")] = true
	}
	isTarget := func(path string) bool {
		return slices.ContainsFunc(g.targets, func(t hold.Target) bool { return t.Path == path })
	}
	skipped[g.names.root()] = !isTarget(g.names.root())
	return func(path string) bool {
		name, inside := g.names.below(path)
		switch {
		case skipped[path], survey.IsDatabaseIndex(path):
			return true
		case !inside:
			return false
		case g.ws.InGit() && isGitsOwnState(name), workspace.IsPrivate(name):
			return true
		default:
			// A symlink may lead the command further.
			return g.isFresh && g.tree.At(name).ID != "" && g.tree.At(name).Mode != git.Symlink
		}
	}
}

// isGitsOwnState recognises the parts of git's folder that undo puts back through git, unlike its hooks or its settings.
func isGitsOwnState(name string) bool {
	const parts text.Words = "objects refs reftable packed-refs logs index HEAD worktrees rebase-merge rebase-apply sequencer coco"
	below, isInside := strings.CutPrefix(name, ".git/")
	top, _, _ := strings.Cut(below, "/")
	if top == "objects" && below != top {
		return strings.Contains(below, "/tmp_") // with only some objects gone, git still takes the folder for a repository
	}
	return isInside && (parts.Has(top) || strings.HasSuffix(below, ".lock") || strings.HasSuffix(below, "_HEAD"))
}

// placeOf is the innermost of a call's places that has a real path, or else the agent's own.
func placeOf(path string, one *History, others []*History) *History {
	found := cmp.Or(one.host, one)
	longest := -1
	for _, place := range append([]*History{one}, others...) {
		if root := place.names.root(); text.PathWithin(root, path) && len(root) > longest {
			found, longest = place, len(root)
		}
	}
	return found
}
