package history

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/agent"
	"coco/internal/disk"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// intent is what a call says that it will change.
type intent struct {
	Targets []target `json:"targets,omitempty"`
	// Spelled is set if it can change nothing else.
	Spelled bool `json:"spelled,omitempty"`
	// Respelled is set if it spells a path otherwise than the disk did, and so may give a file that spelling.
	Respelled bool `json:"respelled,omitempty"`

	byPath map[snapshot.Path][]target
}

// target is a shell.Target whose paths are real: they have no symlink above them, and the disk's own spelling.
type target struct {
	Path         snapshot.Path `json:"path"`
	Use          shell.Use     `json:"use"`
	To           snapshot.Path `json:"to,omitempty"`
	Packed       bool          `json:"packed,omitempty"`
	Sweeps       bool          `json:"sweeps,omitempty"`
	FollowsLinks bool          `json:"follows_links,omitempty"`
}

// intentOf reads a call that is about to run in a folder.
func intentOf(ctx context.Context, tool agent.Call, dir string) intent {
	var found []shell.Target
	var in intent
	if tool.Command != "" {
		found, in.Spelled = tool.Parsed().Targets(ctx, shell.Surroundings{Dir: dir, Getenv: os.Getenv})
	}
	for _, path := range tool.Mentions {
		found = append(found, shell.Target{Path: path, Use: shell.Mentioned})
	}
	for _, path := range tool.Removes {
		found = append(found, shell.Target{Path: path, Use: shell.Removed})
	}
	var speller disk.Speller
	for _, one := range found {
		if ctx.Err() != nil { // the path as it was written is mostly right
			in.Targets = append(in.Targets, target{snapshot.Path(one.Path), one.Use, snapshot.Path(one.To), one.Packed, one.Sweeps, one.FollowsLinks})
			continue
		}
		for _, path := range reachedBy(&speller, one.Path, one.Use == shell.Written || one.Use == shell.Mentioned) {
			next := target{Path: snapshot.Path(path), Use: one.Use, Packed: one.Packed, Sweeps: one.Sweeps, FollowsLinks: one.FollowsLinks}
			if one.To != "" {
				next.To = snapshot.Path(speller.Real(one.To))
			}
			in.Targets = append(in.Targets, next)
			in.Respelled = in.Respelled || path != one.Path || string(next.To) != one.To
		}
	}
	return in
}

// reachedBy gives the real paths that a use of one may change. A write to a symlink changes the link, or what it leads to.
func reachedBy(speller *disk.Speller, path string, isWritten bool) []string {
	paths := []string{speller.Real(path)}
	if info, err := os.Lstat(paths[0]); err != nil || !isWritten || info.Mode()&os.ModeSymlink == 0 {
		return paths
	}
	if resolved, err := filepath.EvalSymlinks(paths[0]); err == nil {
		paths = append(paths, speller.Real(resolved))
	}
	return paths
}

// targetsOver lists the targets that are a real path or a folder above it, or that are moved to one of those.
func (in *intent) targetsOver(path string) (found []target) {
	if in.byPath == nil {
		in.indexTargets()
	}
	for len(in.byPath) > 0 {
		found = append(found, in.byPath[snapshot.Path(path)]...)
		if filepath.Dir(path) == path {
			break
		}
		path = filepath.Dir(path)
	}
	return found
}

// indexTargets also lists a target as the disk spells it now. Where names fold,
// both sides of `mv Button.js button.js` were Button.js before it ran.
func (in *intent) indexTargets() {
	var speller disk.Speller
	in.byPath = map[snapshot.Path][]target{}
	add := func(t target) {
		in.byPath[t.Path] = append(in.byPath[t.Path], t)
		if !in.Respelled || t.Use == shell.Mentioned {
			return
		}
		if now := snapshot.Path(speller.Real(string(t.Path))); now != t.Path {
			in.byPath[now] = append(in.byPath[now], target{Path: now, Use: shell.Written, Sweeps: t.Sweeps})
		}
	}
	for _, t := range in.Targets {
		add(t)
		if t.To != "" {
			add(target{Path: t.To, Use: shell.Written})
		}
	}
}

// aims reports whether the call says that it puts a real path, or a folder above it, to one of some uses.
func (in *intent) aims(path string, uses ...shell.Use) bool {
	return slices.ContainsFunc(in.targetsOver(path), func(t target) bool { return slices.Contains(uses, t.Use) })
}

// spellsOut is aims for any change, less what a program picks by its own rules.
func (in *intent) spellsOut(path string) bool {
	return slices.ContainsFunc(in.targetsOver(path), func(t target) bool { return t.Use != shell.Mentioned && !t.Sweeps })
}

// mayChange is aims for any change.
func (in *intent) mayChange(path string) bool {
	return in.aims(path, shell.Written, shell.Removed, shell.Moved)
}

// leadsThrough reports whether a folder is on the way to something that the call changes.
func (in *intent) leadsThrough(folder string) bool {
	return slices.ContainsFunc(in.Targets, func(t target) bool {
		return t.Use != shell.Mentioned && (text.PathWithin(folder, string(t.Path)) || text.PathWithin(folder, string(t.To)))
	})
}
