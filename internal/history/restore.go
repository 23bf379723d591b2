package history

import (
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

	// anchor is the step that was asked for, in whichever place, or else has only the moment's time.
	anchor *Step
}

// at is the same moment, as a point in one place's history.
func (m Moment) at(id string, before bool) Moment {
	m.ID, m.Before = id, before
	return m
}

// firstSince is the number of the first step that came after it.
func (m Moment) firstSince() int {
	_, number, _ := splitID(m.ID)
	if m.Before {
		return number
	}
	return number + 1
}

// isNamedBy reports whether a step is the one that was asked for, or another part of its call.
func (m Moment) isNamedBy(step *Step) bool {
	return step.ID == m.anchor.ID || (step.Group != "" && step.Group == m.anchor.Group && step.By == m.anchor.By)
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
	// unlinking is the first step since that took the place's repository away.
	unlinking *Step
}

// walkBack takes in a file outside the place only if it is asked for, or the moment's own call changed it.
func (h *History) walkBack(moment Moment, wanted Names) (past, error) {
	was := past{
		files: versions{}, staging: map[string]snapshot.Staging{}, folders: map[string]fs.FileMode{}, head: h.tree.Head,
		incidental: map[string]bool{}, deleted: map[string]bool{},
	}
	oldest := moment.firstSince()
	if oldest < h.state.Unbroken {
		return was, fmt.Errorf("the history has a gap after step %s, from when it was switched off or damaged; `coco undo %[1]s` and `coco diff %[1]s` still work", moment.ID)
	}
	ofSession := map[string]bool{}
	for step, err := range h.newestFirst(oldest) {
		if err != nil {
			return was, err
		}
		isOwn := moment.isNamedBy(step)
		wasThere := step.madeBefore(moment.anchor)
		if isOwn {
			clear(wasThere)
		}
		isWanted := func(name snapshot.Path) bool {
			return !wasThere[name] && wanted.covers(string(name)) && (!IsOutside(string(name)) || len(wanted) > 0 || isOwn)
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
		if step.Unlinked.exist() && (moment.Session == "" || step.Session == moment.Session) {
			was.unlinking = step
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
	if was.unlinking != nil && wanted.covers(".") {
		p.relink(was.unlinking)
	}
	if was.head.Commit == p.tree.Head.Commit {
		p.staging = was.staging
	} else if was.head.Commit != "" && p.ws.InGit() {
		p.done.HeadWas = was.head.Commit
		p.done.Advice = append(p.done.Advice, Advice{Fact: "HEAD" + p.inPlace() + " was then " + was.head.Describe() + ". It and the staging stay as they are."})
	}
	for _, step := range was.unseen {
		reversal{plan: p, wanted: wanted}.noteBlindSpots(step)
	}
	return p.goBackTo(was, wanted)
}

// relink brings back the repository that a step took away. One that has been made there since stays, as restore moves no HEAD.
func (p *plan) relink(step *Step) {
	switch {
	case !p.canGiveRepositoryBack(step) && step.DeletedRepository:
		p.noteRepositoryLost(step)
	case !p.isRepositoryMissing(step):
	case p.ws.InGit():
		p.noteGap("The git repository" + p.inPlace() + " is not the one that was there then. `coco undo " + step.ID + "` brings that one's commits back.")
	default:
		p.git.repository = step.Unlinked
	}
}

func (p *plan) goBackTo(was past, wanted Names) error {
	isRepository := p.ownRepositories()
	for _, name := range slices.Sorted(maps.Keys(was.files)) {
		version := was.files[name]
		isIncidental := was.incidental[name] && !wanted.spells(name) && !kind.IsDatabase(name)
		p.optional[name] = isIncidental || survey.IsDispensable(version.LeftOut)
		p.vanished[name] = was.deleted[name] && !p.optional[name]
		if version.IsFolder() {
			reversal{plan: p}.reverseUnknownFolder(survey.Change{Path: snapshot.Path(name), Before: version})
			continue
		}
		if !version.Exists() && isRepository[name] {
			p.leave(name, "is a repository that has been made since, and restore deletes none")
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

// ownRepositories names the submodules and repositories inside the place, but not its other worktrees.
func (h *History) ownRepositories() map[string]bool {
	names := map[string]bool{}
	for _, tree := range h.inner() {
		names[string(h.names.of(tree.Root))] = tree.CommonDir != h.ws.CommonDir
	}
	return names
}
