package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/disk"
	"coco/internal/history/kind"
	"coco/internal/history/sqlite"
	"coco/internal/history/survey"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Selection says which steps and files a command is about.
type Selection struct {
	// ID names a step, and with it the others of its call. Without it the agent's latest that counts is meant.
	ID string
	// Also names more steps for an undo, and Hunks parts of others. With either, an empty ID means none.
	Also  []string
	Hunks []Hunk
	// Turn takes in the other steps of that step's turn.
	Turn bool
	// Paths are the names of files and folders; none means all.
	Paths Names
	// Session is whose step to take, and with Only no other session's will do.
	Session string
	Only    bool
	// Unsure takes in the files that the step's author may not have changed.
	Unsure bool

	// mayWrite, if set, confines an undo to the paths that it allows.
	mayWrite func(path string) bool
}

// IsSet reports whether it names several steps, or hunks.
func (s Selection) IsSet() bool { return len(s.Also)+len(s.Hunks) > 0 }

// command is the undo of the selected steps and hunks.
func (s Selection) command(anchor Listed) string {
	command := "coco undo "
	if s.Turn {
		command += "--turn "
	}
	return command + strings.Join(s.ids(anchor), " ")
}

func (s Selection) ids(anchor Listed) (ids []string) {
	if s.ID != "" || !s.IsSet() {
		ids = append(ids, anchor.ID)
	}
	for _, hunk := range s.Hunks {
		ids = append(ids, hunk.ID())
	}
	return slices.Compact(append(ids, s.Also...))
}

// Names select files of one place. A folder stands for all in it, and a database for the files beside it.
type Names []string

func (n Names) covers(name string) bool {
	return len(n) == 0 || slices.ContainsFunc(n, func(wanted string) bool {
		return isBelowName(wanted, name) || (kind.IsDatabase(name) && sqlite.Main(name) == wanted)
	})
}

// spells reports whether a file is asked for by its own name.
func (n Names) spells(name string) bool { return slices.Contains(n, name) }

// namesIn turns names of the project's home into those of another of its places.
func (p *Project) namesIn(place *History, names Names) (there Names) {
	if place == p.Home {
		return names
	}
	for _, name := range names {
		path := p.Home.names.path(snapshot.Path(name))
		if there = append(there, string(place.names.of(path))); text.PathWithin(path, place.names.root()) {
			there = append(there, ".")
		}
	}
	return there
}

// touches reports whether a step changed a selected file. A by-product counts only when it is asked for.
func (p *Project) touches(wanted Selection, step Listed) bool {
	if len(wanted.Paths) == 0 || step.Planned {
		return step.Counts()
	}
	names := p.namesIn(step.Place, wanted.Paths)
	return slices.ContainsFunc(step.Paths(), names.covers) ||
		slices.ContainsFunc(step.Files, func(c survey.Change) bool { return names.covers(string(c.Path)) }) ||
		slices.ContainsFunc(step.Folders, func(c survey.FolderChange) bool { return names.spells(string(c.Path)) })
}

// StepIn returns the id in a word of the form ID or ID:N, or "".
func StepIn(word string) string {
	if id, _, _ := strings.Cut(word, ":"); IsID(id) {
		return id
	}
	return ""
}

// Select reads `[ID[:N]...] [PATH...]`. A word is an id if it is one of the project's, or names no file.
func (p *Project) Select(args []string) (wanted Selection, err error) {
	hunks := map[string][]Hunk{}
	for ; len(args) > 0; args = args[1:] {
		id, number, isHunk := strings.Cut(args[0], ":")
		place := p.Holder(id)
		if !IsID(id) || (place == nil && workspace.Exists(args[0])) {
			break
		}
		switch {
		case place == nil || !place.state.hasStep(id):
			return wanted, UnknownStepError{id}
		case isHunk:
			hunk, err := p.hunk(id, number, hunks)
			if err != nil {
				return wanted, err
			}
			wanted.Hunks = append(wanted.Hunks, hunk)
		case wanted.ID == "":
			wanted.ID = id
		default:
			wanted.Also = append(wanted.Also, id)
		}
	}
	if wanted.Paths, err = NamesOf(p.Home.ws.Root, args); err != nil {
		return wanted, err
	}
	for i, name := range wanted.Paths {
		if !workspace.Exists(args[i]) && !p.knows(name) {
			return wanted, p.unknownPath(args[i])
		}
	}
	return wanted, nil
}

// unknownPath also answers a name that was copied from coco's screen, and typed in a subfolder.
func (p *Project) unknownPath(typed string) error {
	fromTop := filepath.ToSlash(filepath.Clean(typed))
	if filepath.IsLocal(typed) && p.knows(fromTop) {
		return fmt.Errorf("the history knows no %q in this folder; for the one at the project's top, write %s", typed, shell.Quote(p.Home.typedPath(fromTop)))
	}
	return fmt.Errorf("%q is neither the id of a step nor a file that the history knows; `coco history` lists both", typed)
}

// NamesOf turns paths from the command line into names of a place. From
// outside the place, a relative path that does not exist is taken from its top.
func NamesOf(root string, paths []string) (names Names, err error) {
	var speller disk.Speller
	own := namer{ws: plain(root)}
	here, _ := os.Getwd()
	_, isInside := own.below(speller.Real(filepath.Join(here, "any")))
	for _, path := range paths {
		switch {
		case path == "":
			return nil, errors.New("a path is empty; name a file or a folder, or leave it out for all")
		case filepath.IsAbs(path):
		case here != "" && (isInside || workspace.Exists(path)):
			path = filepath.Join(here, path)
		default:
			path = filepath.Join(root, path)
		}
		path = speller.Real(filepath.Clean(path))
		if name, _ := own.below(path); name == "." {
			names = append(names, name)
		} else {
			names = append(names, string(own.of(path)))
		}
	}
	return names, nil
}

// typedPath reverses NamesOf.
func (h *History) typedPath(name string) string {
	path := h.names.path(snapshot.Path(name))
	here, _ := os.Getwd()
	if below, isBelow := (&namer{ws: plain(new(disk.Speller).Real(here))}).below(path); isBelow && !strings.HasPrefix(below, "-") {
		return below
	}
	return path
}

// knows reports whether the place or any step has a file at or below a name.
func (p *Project) knows(name string) bool {
	wanted := Selection{Paths: Names{name}}
	if p.Home.tree != nil {
		for known := range p.Home.tree.All() {
			if wanted.Paths.covers(known) {
				return true
			}
		}
	}
	steps, _ := p.Steps(wanted, 1)
	return len(steps) > 0
}

// ErrNoStep means that nothing fits a Selection without an id.
var ErrNoStep = errors.New("the agent has no step that changed files and still stands; `coco history` lists all steps, and an id picks any of them, a restore too")

// Pick returns the selected steps, newest first, and first the one that selects them.
// Without an id it passes over those that are undone.
func (p *Project) Pick(wanted Selection) (anchor Listed, steps []Listed, err error) {
	if anchor, err = p.anchor(wanted); err != nil {
		return anchor, nil, err
	}
	if steps = p.groupOf(anchor); wanted.Turn {
		steps, err = p.turnOf(anchor)
	}
	if err == nil && wanted.ID != "" {
		err = p.checkChanged(wanted.Paths, steps, wanted.ID)
	}
	return anchor, steps, err
}

// checkChanged makes sure that each path was changed by one of some steps, which the user has named.
func (p *Project) checkChanged(paths Names, steps []Listed, named string) error {
	for _, name := range paths {
		isChanged := func(step Listed) bool { return p.touches(Selection{Paths: Names{name}}, step) }
		if !slices.ContainsFunc(steps, isChanged) {
			return fmt.Errorf("step %s did not change %s; `coco history PATH` lists the steps that did", named, text.Path(name))
		}
	}
	return nil
}

func (p *Project) turnOf(anchor Listed) (steps []Listed, err error) {
	if anchor.By != ByAgent {
		return nil, fmt.Errorf("step %s is not an agent's, so it belongs to no turn; leave out --turn", anchor.ID)
	}
	for one, err := range p.All() {
		switch {
		case err != nil:
			return nil, err
		case one.By != ByAgent || one.Session != anchor.Session:
		case one.Turn == anchor.Turn:
			steps = append(steps, one)
		case one.Turn < anchor.Turn && one.Order < anchor.Order && !one.Background:
			return steps, nil
		}
	}
	return steps, nil
}

func (p *Project) anchor(wanted Selection) (Listed, error) {
	if wanted.ID != "" {
		return p.Step(wanted.ID)
	}
	// If the session has changed nothing, as after a /clear, another's step is meant.
	var others *Listed
	sessionHasSteps := false
	for one, err := range p.All() {
		if err != nil {
			return Listed{}, err
		}
		if one.By != ByAgent || !p.touches(wanted, one) {
			continue
		}
		isOwn := one.Session == wanted.Session || wanted.Session == ""
		sessionHasSteps = sessionHasSteps || isOwn
		if one.UndoneBy == "" && isOwn {
			return one, nil
		} else if one.UndoneBy == "" && others == nil {
			others = &one
		}
	}
	if others != nil && !sessionHasSteps && !wanted.Only {
		return *others, nil
	}
	if len(wanted.Paths) > 0 {
		return Listed{}, fmt.Errorf("in %s, %w", DescribeNames(wanted.Paths, 3), ErrNoStep)
	}
	return Listed{}, ErrNoStep
}

// before returns the id of the agent's step that a plain undo would come to after some others, or "".
func (p *Project) before(steps []Listed) string {
	oldest := steps[len(steps)-1]
	for one, err := range p.All() {
		isEarlier := err == nil && one.Order < oldest.Order && one.Group != oldest.Group
		if isEarlier && one.By == ByAgent && one.Session == oldest.Session && one.UndoneBy == "" && one.Counts() {
			return one.ID
		}
	}
	return ""
}
