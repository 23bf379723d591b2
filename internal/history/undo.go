package history

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Undone is what an undo did.
type Undone struct {
	Rewritten
	// Anchor is the step that was asked for, and the names are those of its place, unless the project's home has a part.
	Anchor Listed
	Place  *History
	// Steps are those selected whole, newest first. One with UndoneBy was reversed before.
	Steps []Listed
	// Earlier is the agent's step before them, if they are not undone whole.
	Earlier string
}

// PartialError refuses an undo of several things, some of which could not be done.
type PartialError struct{ Rewritten }

func (e PartialError) Error() string {
	first := e.Failed[0]
	message := fmt.Sprintf("%s %s, so nothing was changed; ", text.Path(Shown(first.Path)), first.Reason)
	if len(e.Unsure) == len(e.Failed) {
		return message + "--unsure takes such files too"
	}
	return message + "an undo of one step at a time does what it can, and lists the rest"
}

// Undo reverses steps and hunks, and keeps what was done since. On a conflict it changes nothing.
func (p *Project) Undo(wanted Selection, dryRun bool) (undone Undone, err error) {
	if !p.Home.IsOn() {
		return undone, ErrOff
	}
	if undone.Anchor, undone.Steps, err = p.pickAll(wanted); err != nil {
		return undone, err
	}
	withMaker, err := p.withMakerOfStash(undone.Anchor, undone.Steps, wanted)
	if err != nil {
		return undone, err
	}
	undone.Place, undone.Rewritten, err = p.reverseAll(withMaker, undone.Anchor, wanted, dryRun)
	if _, isConflict := errors.AsType[ConflictError](err); isConflict && len(withMaker) > len(undone.Steps) {
		undone.Place, undone.Rewritten, err = p.reverseAll(undone.Steps, undone.Anchor, wanted, dryRun)
	}
	if conflict, isConflict := errors.AsType[ConflictError](err); isConflict {
		return undone, p.explain(conflict, wanted, undone.Anchor, undone.Steps)
	}
	if err == nil && !undone.IsWhole() && undone.Anchor.By == ByAgent && !wanted.IsSet() {
		undone.Earlier = p.before(undone.Steps)
	}
	return undone, err
}

// pickAll returns the steps that are to be undone whole, newest first. The anchor may have only hunks selected.
func (p *Project) pickAll(wanted Selection) (anchor Listed, steps []Listed, err error) {
	if !wanted.IsSet() {
		return p.Pick(wanted)
	}
	ids := without(append([]string{wanted.ID}, wanted.Also...), []string{""})
	for _, id := range ids {
		_, more, err := p.Pick(Selection{ID: id, Turn: wanted.Turn})
		if err != nil {
			return anchor, nil, err
		}
		steps = append(steps, more...)
	}
	slices.SortFunc(steps, newestFirst)
	steps = slices.CompactFunc(steps, Listed.Is)
	if len(ids) == 0 {
		return wanted.Hunks[0].File.step, nil, nil
	}
	if anchor, err = p.Step(ids[0]); err != nil {
		return anchor, nil, err
	}
	for i, step := range steps {
		// To undo a step's undo brings the step back, and so it is there to be undone.
		if slices.ContainsFunc(steps, func(other Listed) bool { return other.ID == step.UndoneBy }) {
			steps[i].UndoneBy = ""
		}
	}
	return anchor, steps, p.checkChanged(wanted.Paths, steps, strings.Join(ids, " or "))
}

// withMakerOfStash adds the step that made a stash to the one that dropped it. That gives the work back as files too.
func (p *Project) withMakerOfStash(anchor Listed, steps []Listed, wanted Selection) ([]Listed, error) {
	discard := anchor.Discard
	if wanted.Turn || wanted.IsSet() || discard == nil || discard.Undo == anchor.ID || !anchor.Place.state.hasStep(discard.Undo) {
		return steps, nil
	}
	maker, err := p.Step(discard.Undo)
	if err != nil {
		return nil, err
	}
	maker.Stashed = nil // the stash is to stay
	return append(slices.Clone(steps), maker), nil
}

func (p *Project) reverseAll(whole []Listed, anchor Listed, wanted Selection, dryRun bool) (*History, Rewritten, error) {
	steps := slices.Clone(whole)
	for _, hunk := range wanted.Hunks {
		if !slices.ContainsFunc(steps, hunk.File.step.Is) {
			steps = append(steps, hunk.File.step)
		}
	}
	if len(wanted.Hunks) > 0 {
		slices.SortFunc(steps, newestFirst)
	}
	places := []*History{anchor.Place}
	for _, step := range steps {
		if step.Place == p.Home && places[0] != p.Home {
			places = slices.Insert(without(places, []*History{p.Home}), 0, p.Home)
		} else if !slices.Contains(places, step.Place) {
			places = append(places, step.Place)
		}
	}
	makePlan := func(target *plan) (err error) {
		r := reversal{plan: target, wanted: p.namesIn(target.History, wanted.Paths), takesUnsure: wanted.Unsure}
		for _, step := range steps {
			switch {
			case step.Place != target.History:
			case !slices.ContainsFunc(whole, step.Is):
				err = r.reverseHunks(step, wanted.Hunks)
			case step.UndoneBy == "":
				err = r.reverse(step.Step)
			}
			if err != nil {
				return err
			}
		}
		if wanted.mayWrite != nil {
			target.confine(wanted.mayWrite)
		}
		return nil
	}
	author := Author{By: ByUndo, Summary: wanted.command(anchor)}
	done, err := application{author: author, dryRun: dryRun, isAllOrNothing: wanted.IsSet(), places: places, makePlan: makePlan}.apply()
	return places[0], done, err
}

// reversal adds to a plan what takes steps back, the newest first.
type reversal struct {
	*plan
	wanted      Names
	takesUnsure bool
	// isStrict makes any later change a conflict. With mayBeHalfway, a kill may have left the steps half done or half undone.
	isStrict, mayBeHalfway bool
	movedBack              Names
}

func (r reversal) reverse(step *Step) error {
	r.own.attempted = append(r.own.attempted, step.ID)
	if len(r.wanted) == 0 && step.movesHead() {
		if err := r.returnHead(step); err != nil {
			return err
		}
	} else if len(r.wanted) == 0 {
		r.reverseGit(step)
	}
	moved := r.reverseMoves(step)
	conflict := ConflictError{Step: step.ID, place: r.History}
	for _, change := range step.Files {
		name := string(change.Path)
		if !r.wanted.covers(name) || moved(name) {
			continue
		}
		isClean, err := r.reverseChange(step, change)
		if err != nil {
			return err
		}
		switch {
		case isClean, r.git.repository.exist(): // once that is back, all is planned anew
		case len(r.restored) > 0: // it is too late to change nothing
			r.leave(name, "conflicts with what is there now; `coco restore --before ID PATH` replaces that")
		default:
			conflict.Names, conflict.changes = append(conflict.Names, name), append(conflict.changes, change)
		}
	}
	for _, change := range step.Staging {
		switch {
		case !r.wanted.covers(string(change.Path)):
		case !r.isStrict && !step.movesHead():
			if err := r.reverseStaging(change); err != nil {
				return err
			}
		case !r.restageStrictly(change):
			conflict.Names = append(conflict.Names, string(change.Path))
		}
	}
	if len(conflict.Names) > 0 {
		conflict.Names = slices.Compact(slices.Sorted(slices.Values(conflict.Names)))
		return conflict
	}
	r.reverseFolders(step, moved)
	r.noteBlindSpots(step)
	if !slices.ContainsFunc(step.Paths(), func(name string) bool { return !r.wanted.covers(name) }) {
		r.own.Undoes = append(r.own.Undoes, step.ID)
	}
	return nil
}

// reverseChange plans one file. It reports false if later edits are in the way.
func (r reversal) reverseChange(step *Step, change survey.Change) (isClean bool, err error) {
	name := string(change.Path)
	if r.isStrict && !IsOutside(name) && !change.Before.IsFolder() && !change.After.IsFolder() {
		return r.reverseStrictly(change)
	}
	isAskedFor := r.wanted.spells(name)
	if change.Incidental && !isAskedFor && !r.isWanted(name) {
		r.optional[name] = true
	} else {
		delete(r.optional, name)
	}
	r.vanished[name] = change.IsDeletion() && !survey.IsDispensable(change.Before.LeftOut)
	if change.Before.IsFolder() || change.After.IsFolder() {
		r.reverseUnknownFolder(change)
		if change.Before.IsFolder() || !change.Before.Exists() {
			return true, nil
		}
	}
	now, err := r.planned(name)
	switch {
	case err != nil || change.Before.Same(now):
		return true, err
	case change.Doubt != "" && !r.takesUnsure && !isAskedFor:
		r.leaveUnsure(name, change.Doubt)
		return true, nil
	case IsOutside(name):
		r.reverseOutside(step, change, now)
		return true, nil
	case kind.IsDatabase(name) && !r.optional[name]:
		return r.reverseDatabase(step, change)
	}
	version, isClean, err := r.reverseFile(now, r.withKnownAfter(change, now))
	if isClean {
		r.files[name], r.stagedBefore[name] = version, cmp.Or(change.Before.Staged, change.Before.Base)
	}
	return isClean || r.optional[name], err
}

// isWanted reports whether a later step of the same undo has made a file one that matters.
func (r reversal) isWanted(name string) bool {
	_, isPlanned := r.files[name]
	return isPlanned && !r.optional[name]
}

func (r reversal) leaveUnsure(name, doubt string) {
	if r.optional[name] || slices.Contains(r.done.Unsure, name) {
		return
	}
	r.done.Unsure = append(r.done.Unsure, name)
	r.done.fail(name, snapshot.LeftOut(doubt))
}

// withKnownAfter fills in what a step left unread, if that very file is what there is now.
func (r reversal) withKnownAfter(change survey.Change, now survey.Version) survey.Change {
	after, name := change.After, string(change.Path)
	if after.LeftOut == "" {
		return change
	}
	_, isPlanned := r.files[name]
	isSameFile := after.Inode == now.Inode && after.Size == now.Size
	if after.Stamp == r.tree.StampAt(name) || (isSameFile && (isPlanned || after.Stamp == 0)) {
		change.After = now
	}
	return change
}

// reverseUnknownFolder can only say what it cannot do. A folder that can be rebuilt is no loss where it has come.
func (r reversal) reverseUnknownFolder(change survey.Change) {
	name := string(change.Path)
	isThere := folderMode(r.names.path(change.Path)) != 0
	isGone := !isThere || change.After.IsFolder() // or the step left it empty
	switch {
	case change.Before.IsFolder() && isGone && change.Before.LeftOut == survey.Rebuildable:
		r.leave(name, "was not held, as it can be rebuilt; install or build again")
	case change.Before.IsFolder() && !isThere:
		r.leave(name, "was never held, as it "+change.Before.LeftOut)
	case change.IsCreation() && isThere && change.After.LeftOut != survey.Rebuildable:
		r.leave(name, "cannot be saved first, as it "+change.After.LeftOut)
	}
}

// reverseOutside only puts back what the step destroyed, and replaces nothing newer.
func (r reversal) reverseOutside(step *Step, change survey.Change, now survey.Version) {
	name := string(change.Path)
	switch {
	case !change.Before.Exists():
		r.leave(name, "is outside the project, where undo deletes nothing")
	case !now.Exists(), change.After.Same(now):
		r.files[name] = change.Before
	default:
		r.leave(name, snapshot.LeftOut("is outside the project and has changed since, so it is not replaced; `coco restore --before "+step.ID+" PATH` replaces it"))
	}
}

// reverseMoves plans the renames, and returns a test for the files that they take along.
func (r reversal) reverseMoves(step *Step) (moved func(name string) bool) {
	var taken []string
	for _, move := range slices.Backward(step.Moves) {
		if !r.wanted.covers(string(move.From)) && !r.wanted.covers(string(move.To)) {
			continue
		}
		back := survey.Move{From: move.To, To: move.From}
		isThere := workspace.Exists(r.names.path(back.From)) || slices.ContainsFunc(r.renames, func(later survey.Move) bool { return later.To == back.From })
		switch {
		case isThere:
			r.renames = append(r.renames, back)
			taken = append(taken, string(move.From), string(move.To))
		case !workspace.Exists(r.names.path(back.To)):
			r.done.fail(string(move.From), snapshot.LeftOut("was moved to "+Shown(string(move.To))+", and is no longer there"))
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(taken, func(folder string) bool { return isBelowName(folder, name) })
	}
}

// reverseFolders plans the folders that are selected, or on the way to a file that is.
func (r reversal) reverseFolders(step *Step, moved func(string) bool) {
	for _, change := range step.Folders {
		name := string(change.Path)
		isOnTheWay := slices.ContainsFunc(r.wanted, func(wanted string) bool { return isBelowName(name, wanted) })
		if moved(name) || (!r.wanted.covers(name) && (!isOnTheWay || (change.Before != 0 && change.After != 0))) {
			continue
		}
		now, isPlanned := r.folders[name]
		if !isPlanned {
			now = r.presentFolder(name)
		}
		// Another mode since is later work. A deleted folder gets its own back even if it has been made anew, as it may have been private.
		if change.Before == 0 || now.Perm() == change.After.Perm() || (change.After == 0 && !isPlanned) {
			r.folders[name] = change.Before
		}
	}
}

func (r reversal) noteBlindSpots(step *Step) {
	if len(r.wanted) > 0 {
		return
	}
	if step.Unseen != "" {
		r.noteGap("coco could not look at the files just before step " + step.ID + ", as " + step.Unseen +
			". Anything that was saved since the look before that, and that the call destroyed, is not in the history.")
	}
	for _, folder := range step.Unlisted {
		r.done.fail(string(folder), "was not held whole, as there was no time before the command")
	}
	for _, what := range step.Beyond {
		r.noteGap("Step " + step.ID + " may have destroyed " + what + ", which is beyond the reach of the history.")
	}
}
