package history

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// Moment is a point in a history.
type Moment struct {
	// ID names a step, and Before says on which side of it the moment lies.
	ID     string
	Before bool
	// Session, if set, limits a restore to the files that its agent has changed since.
	Session string
}

// MomentAt is the moment that an id alone stands for: just after the step, but
// just before one that discarded work or only deleted, since nobody asks for what that left.
func (h *History) MomentAt(id string, wanted Names) (Moment, error) {
	if !h.state.hasStep(id) && id == h.LastID() {
		return Moment{ID: id}, nil
	}
	step, err := h.step(id)
	if err != nil {
		return Moment{}, err
	}
	changes := slices.DeleteFunc(slices.Clone(step.Files), func(c survey.Change) bool { return !wanted.covers(string(c.Path)) || c.Incidental })
	onlyDeleted := len(changes) > 0 && !slices.ContainsFunc(changes, func(c survey.Change) bool { return c.After.Exists() })
	return Moment{ID: id, Before: step.Discard != nil || onlyDeleted}, nil
}

// MomentBefore is the moment before a session's first step in a turn or a call, or in any later one.
func (h *History) MomentBefore(sessionID string, turn, call int) (Moment, error) {
	moment := Moment{Before: true, Session: sessionID}
	for step, err := range h.newestFirst(0) {
		if err != nil {
			return moment, err
		}
		if step.By != ByAgent || step.Session != sessionID {
			continue
		}
		if step.Turn < turn || step.Call < call {
			break
		}
		moment.ID = step.ID
	}
	if moment.ID == "" {
		return moment, errors.New("the history has no change by that session since then; `coco history` lists those that it has")
	}
	return moment, nil
}

// past is how a place differed at some moment from its last look.
type past struct {
	files   versions
	staging map[string]snapshot.Staging
	folders map[string]fs.FileMode
	head    git.Head
	// incidental are the files that only such changes have touched since, and deleted those that went at some time.
	incidental, deleted map[string]bool
	// unseen are the steps since that no look came before.
	unseen []*Step
}

// walkBack takes in a file outside the place only if it is asked for, or the moment's own step changed it.
func (h *History) walkBack(moment Moment, wanted Names) (past, error) {
	was := past{
		files: versions{}, staging: map[string]snapshot.Staging{}, folders: map[string]fs.FileMode{}, head: h.tree.Head,
		incidental: map[string]bool{}, deleted: map[string]bool{},
	}
	_, oldest, _ := splitID(moment.ID)
	if !moment.Before {
		oldest++
	}
	if oldest < h.state.Unbroken {
		return was, fmt.Errorf("the history has a gap after step %s, from when it was switched off or damaged; `coco undo %[1]s` and `coco diff %[1]s` still work", moment.ID)
	}
	ofSession := map[string]bool{}
	anchor, err := h.step(moment.ID)
	if err != nil {
		anchor = new(Step) // the moment is the start of the history, or the walk finds the damage
	}
	for step, err := range h.newestFirst(oldest) {
		if err != nil {
			return was, err
		}
		wasThere := step.madeBefore(anchor)
		isWanted := func(name snapshot.Path) bool {
			return !wasThere[name] && wanted.covers(string(name)) && (!IsOutside(string(name)) || len(wanted) > 0 || step.ID == moment.ID)
		}
		was.takeIn(step, isWanted)
		if step.By == ByAgent && step.Session == moment.Session {
			for _, change := range step.Files {
				ofSession[string(change.Path)] = ofSession[string(change.Path)] || change.Doubt == ""
			}
			for _, change := range step.Folders {
				ofSession[string(change.Path)] = true
			}
		}
		if step.ID == moment.ID && step.Unseen != "" {
			was.unseen = append(was.unseen, step)
		}
	}
	if moment.Session != "" {
		maps.DeleteFunc(was.files, func(name string, _ survey.Version) bool { return !ofSession[name] })
		maps.DeleteFunc(was.staging, func(name string, _ snapshot.Staging) bool { return !ofSession[name] })
		maps.DeleteFunc(was.folders, func(name string, _ fs.FileMode) bool { return !ofSession[name] })
	}
	for _, name := range wanted { // a file needs the folders above it as they were
		for _, folder := range snapshot.Parents(name) {
			if mode, err := h.folderAt(oldest, folder); err == nil && mode != 0 && h.tree.FolderMode(folder) == 0 {
				was.folders[folder] = mode
			}
		}
	}
	return was, nil
}

func (was *past) takeIn(step *Step, isWanted func(snapshot.Path) bool) {
	was.head = step.From
	for _, change := range step.Files {
		name := string(change.Path)
		if !isWanted(change.Path) {
			continue
		}
		_, isKnown := was.files[name]
		was.incidental[name] = change.Incidental && (was.incidental[name] || !isKnown)
		was.files[name], was.deleted[name] = change.Before, was.deleted[name] || change.IsDeletion()
	}
	for _, change := range step.Staging {
		if isWanted(change.Path) {
			was.staging[string(change.Path)] = change.Before
		}
	}
	for _, change := range step.Folders {
		if isWanted(change.Path) {
			was.folders[string(change.Path)] = change.Before
		}
	}
}

// folderAt is the mode that a folder had before the step with a number, or 0 if no step since has changed it.
func (h *History) folderAt(oldest int, name string) (mode fs.FileMode, err error) {
	for step, err := range h.newestFirst(oldest) {
		if err != nil {
			return 0, err
		}
		if at := slices.IndexFunc(step.Folders, func(change survey.FolderChange) bool { return string(change.Path) == name }); at >= 0 {
			mode = step.Folders[at].Before
		}
	}
	return mode, nil
}

// Restore makes files as they were at a moment, and their staging too if HEAD has not moved.
func (h *History) Restore(moment Moment, wanted Names, dryRun bool) (Rewritten, error) {
	author := Author{By: ByRestore, Summary: "coco restore " + moment.ID}
	makePlan := func(p *plan) error { return p.restore(moment, wanted) }
	return application{author: author, dryRun: dryRun, places: []*History{h}, makePlan: makePlan}.apply()
}

func (p *plan) restore(moment Moment, wanted Names) error {
	p.own.Source = moment.ID
	was, err := p.walkBack(moment, wanted)
	if err != nil {
		return err
	}
	held := slices.AppendSeq(slices.Collect(maps.Keys(was.files)), maps.Keys(was.folders))
	for name := range p.tree.All() {
		held = append(held, name)
	}
	if err := checkHeld(moment.ID, wanted, held); err != nil {
		return err
	}
	p.folders = was.folders
	if was.head.Commit == p.tree.Head.Commit {
		p.staging = was.staging
	} else if was.head.Commit != "" {
		p.done.HeadWas = was.head.Commit
		p.done.Advice = append(p.done.Advice, Advice{Fact: "HEAD was then " + was.head.Describe() + ". It and the staging stay as they are."})
	}
	for _, step := range was.unseen {
		reversal{plan: p, wanted: wanted}.noteBlindSpots(step)
	}
	return p.goBackTo(was, wanted)
}

func (p *plan) goBackTo(was past, wanted Names) error {
	for _, name := range slices.Sorted(maps.Keys(was.files)) {
		version := was.files[name]
		isIncidental := was.incidental[name] && !wanted.spells(name) && !kind.IsDatabase(name)
		p.optional[name] = isIncidental || survey.IsDispensable(version.LeftOut)
		p.vanished[name] = was.deleted[name] && !p.optional[name]
		if version.IsFolder() {
			reversal{plan: p}.reverseUnknownFolder(survey.Change{Path: snapshot.Path(name), Before: version})
			continue
		}
		now, err := p.present(name)
		switch {
		case err != nil:
			return err
		case isIncidental && now.Exists(): // logs and coco's own notes go on
		case IsOutside(name) && !version.Exists():
		case IsOutside(name) && now.Exists() && !version.Same(now) && !wanted.spells(name):
			p.leave(name, "is outside the project; name it to have it replaced")
		default:
			p.files[name] = version
		}
	}
	return nil
}
