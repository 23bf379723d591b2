package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/history/survey"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// leftover is what one of the agent's calls has changed since a moment, and a restore leaves. The person may
// have built on it, and coco does not see all that they do outside the project, so it is theirs to undo.
type leftover struct {
	step  Listed
	paths []string
	// isUnsure is set if undo would leave some of it, and isGits if some of it is no file.
	isUnsure, isGits bool
}

// describeLeftovers says in a sentence for each call, newest first, what still differs after a restore, and which undo reverses it.
func (r *Rewind) describeLeftovers(done Rewritten) (sentences []string) {
	const maxShown = 5
	leftovers := r.findLeftovers(done)
	for _, one := range leftovers[:min(len(leftovers), maxShown)] {
		sentences = append(sentences, "Restore leaves what `"+one.step.Describe(60)+"` did to "+DescribeNames(one.paths, 3)+". `"+r.wayBack(one)+"` reverses that.")
	}
	if more := len(leftovers) - maxShown; more > 0 {
		sentences = append(sentences, "The same goes for "+text.Count(more, "earlier call")+", which `coco history` lists.")
	}
	return sentences
}

func (r *Rewind) findLeftovers(done Rewritten) (leftovers []leftover) {
	isLeft := r.differing(done)
	for _, step := range r.since {
		if step.By != ByAgent || step.UndoneBy != "" || (r.Session != "" && step.Session != r.Session) {
			continue
		}
		one := r.leftoverOf(step, isLeft)
		at := slices.IndexFunc(leftovers, func(other leftover) bool { return step.Group != "" && other.step.Group == step.Group })
		switch {
		case len(one.paths) == 0:
		case at < 0:
			leftovers = append(leftovers, one)
		default:
			call := &leftovers[at]
			call.paths, call.isUnsure, call.isGits = append(call.paths, one.paths...), call.isUnsure || one.isUnsure, call.isGits || one.isGits
		}
	}
	return leftovers
}

func (r *Rewind) leftoverOf(step Listed, isLeft map[string]bool) leftover {
	one, pathOf := leftover{step: step}, step.Place.names.path
	for _, change := range step.Files {
		if path := pathOf(change.Path); isLeft[path] && !change.Incidental {
			one.paths, one.isUnsure = append(one.paths, path), one.isUnsure || change.Doubt != ""
		}
	}
	for _, move := range step.Moves {
		if from := pathOf(move.From); isLeft[from] && workspace.Exists(pathOf(move.To)) {
			one.paths = append(one.paths, from)
		}
	}
	lostCommits := step.DeletedRepository || (step.Discard != nil && len(step.Discard.Commits) > 0)
	if lostCommits && !r.project.Home.ws.Holds(step.Place.ws.Root) {
		one.paths, one.isGits = append(one.paths, filepath.Join(step.Place.ws.Root, ".git")), true
	}
	return one
}

// differing finds the real paths that are not as they were at the moment, and that the restore has neither written nor named.
func (r *Rewind) differing(done Rewritten) map[string]bool {
	type earliest struct {
		survey.Change
		place *History
	}
	home := r.project.Home
	was, differs := map[string]earliest{}, map[string]bool{}
	for _, step := range r.since {
		isInside := home.ws.Holds(step.Place.ws.Root)
		for _, change := range step.Files {
			if !isInside || IsOutside(string(change.Path)) {
				was[step.Place.names.path(change.Path)] = earliest{change, step.Place}
			}
		}
		for _, move := range step.Moves {
			from := step.Place.names.path(move.From)
			differs[from] = !workspace.Exists(from)
		}
	}
	for path, first := range was {
		switch isLoose := IsOutside(string(first.Path)); {
		case isLoose && !first.Before.Exists(): // undo would not delete it either
		case isLoose && text.PathWithin(home.ws.CommonDir, path) && !first.IsDeletion(): // git's settings stay, as its branches do
		default:
			differs[path] = !first.place.isOnDisk(path, first.Before)
		}
	}
	handled := slices.Clone(done.Written)
	for _, failure := range done.Failed {
		handled = append(handled, failure.Path)
	}
	for _, name := range handled {
		for _, name := range append(snapshot.Parents(name), name) {
			delete(differs, home.names.path(snapshot.Path(name)))
		}
	}
	return differs
}

// isOnDisk reports whether a real path is as in some version, as far as that is known.
func (h *History) isOnDisk(path string, version survey.Version) bool {
	info, err := os.Lstat(path)
	switch {
	case err != nil || !version.Exists():
		return err != nil && !version.Exists()
	case version.IsFolder():
		return info.IsDir()
	}
	now, err := readVersion(path, outsideConventions(h.state.Marks.Conventions), nil)
	return err == nil && isAlready(now.File, version.File)
}

// wayBack limits the undo to the paths outside, if the restore has taken the call's other files further back than that would.
func (r *Rewind) wayBack(one leftover) string {
	command := "coco undo " + one.step.ID
	if one.isUnsure {
		command += " --unsure"
	}
	isRestored := func(step Listed) bool {
		_, goesBack := r.moments[step.Place]
		return goesBack && step.Group == one.step.Group && slices.ContainsFunc(step.Paths(), func(name string) bool { return !IsOutside(name) })
	}
	if one.isGits || r.isNamedBy(one.step.Step) || !slices.ContainsFunc(r.since, isRestored) {
		return command
	}
	root := r.project.Home.names.root()
	var tops []string
	for _, path := range one.paths {
		for !text.PathWithin(root, path) && !text.PathWithin(filepath.Dir(path), root) && filepath.Dir(path) != path {
			path = filepath.Dir(path)
		}
		if word := shell.Quote(path); !slices.Contains(tops, word) {
			tops = append(tops, word)
		}
	}
	return command + " " + strings.Join(tops, " ")
}
