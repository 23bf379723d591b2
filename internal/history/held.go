package history

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/git"
	"coco/internal/history/hold"
	"coco/internal/history/survey"
	"coco/internal/shell"
	"coco/internal/snapshot"
)

// outcomeFile, in a hold, is what a catch-up has found there ahead of the look.
const outcomeFile, settlerLock = "outcome", "settler.lock"

// madeOutside is why nothing is known of a file that a call made in no place.
const madeOutside snapshot.LeftOut = "is outside the project"

// heldChanges are what a call did to the paths that were held for it, by their names in the place.
type heldChanges struct {
	call *call
	hold.Outcome
}

// settleHolds finds what the calls that are over did to what they named. It comes before the
// survey, which must see the stamps as they are once the links are let go.
func (l *looking) settleHolds() error {
	if own := l.at.own; own != nil {
		l.held = append(l.held, heldChanges{own.call, own.unwatched})
	}
	for _, c := range l.calls() {
		if !l.isOver(c) || len(c.Held)+len(c.Absent) == 0 {
			continue
		}
		outcome, err := l.settle(c, true)
		if errors.Is(err, context.DeadlineExceeded) {
			c.Ended = true // which has a catch-up take it on
			return errors.Join(err, l.leave(c))
		} else if err != nil {
			return err
		}
		l.held = append(l.held, heldChanges{c, l.named(outcome, c)})
	}
	return nil
}

// settleOpenHolds takes in what the calls under way have done so far, where their hooks may never come, or the
// survey has found a change to a file that only a hold can have. It comes after the survey, so that it has seen no less.
func (l *looking) settleOpenHolds() error {
	lacksContent := slices.ContainsFunc(l.found.Files, func(change survey.Change) bool { return change.Before.LeftOut != "" })
	for _, c := range l.calls() {
		isDue := lacksContent || l.at.ends(c) || l.at.byCommand || (c.Background && l.at.endsTurn())
		if !isDue || l.isOver(c) || len(c.Held)+len(c.Absent) == 0 {
			continue
		}
		outcome, err := l.settle(c, false)
		if errors.Is(err, context.DeadlineExceeded) && !lacksContent {
			continue
		} else if err != nil {
			return err
		}
		l.held = append(l.held, heldChanges{c, l.named(outcome, c)})
	}
	return nil
}

func (h *History) settle(c *call, isOver bool) (outcome hold.Outcome, err error) {
	dir := heldDir + "/" + c.key
	if data, err := h.folder.ReadFile(dir + "/" + outcomeFile); err == nil && json.Unmarshal(data, &outcome) == nil {
		return outcome, nil
	}
	conventions := h.state.Marks.Conventions
	if h.tree == nil {
		if conventions, err = h.prepareToStore(); err != nil {
			return outcome, err
		}
	}
	if outcome, err = hold.Settle(h.ctx, h.folder.Path(dir), h.blobs, conventions, isOver); err != nil {
		return outcome, err
	}
	for _, path := range c.Absent {
		if info, err := os.Lstat(string(path)); err == nil && (info.Mode().IsRegular() || info.IsDir()) {
			made := survey.Version{File: snapshot.File{Entry: git.Entry{Mode: git.Regular}}, Size: info.Size(), LeftOut: madeOutside}
			outcome.Files = append(outcome.Files, survey.Change{Path: path, After: made})
		}
	}
	return outcome, nil
}

// settleAhead spares the next look, which holds the lock, the reading of a large hold.
func (h *History) settleAhead(c *call) error {
	unlock, err := h.folder.LockWithin(h.ctx, settlerLock)
	if err != nil {
		return err
	}
	defer unlock()
	name := heldDir + "/" + c.key + "/" + outcomeFile
	if _, err := h.folder.Stat(name); err == nil || h.readCall(c.key) == nil {
		return nil // another catch-up came first
	}
	outcome, err := h.settle(c, true)
	if err != nil {
		return err
	}
	data, err := json.Marshal(outcome)
	if err != nil {
		return err
	}
	return h.folder.WriteFile(name, data)
}

// named gives an outcome the place's names, and leaves out what an earlier look has taken from it.
func (h *History) named(outcome hold.Outcome, c *call) hold.Outcome {
	rename := func(path *snapshot.Path) { *path = h.names.of(string(*path)) }
	for i := range outcome.Files {
		rename(&outcome.Files[i].Path)
	}
	for i := range outcome.Folders {
		rename(&outcome.Folders[i].Path)
	}
	for i := range outcome.Moves {
		rename(&outcome.Moves[i].From)
		rename(&outcome.Moves[i].To)
	}
	for i := range outcome.Unlisted {
		rename(&outcome.Unlisted[i])
	}
	if len(c.Found) == 0 {
		return outcome
	}
	found := setOf(c.Found)
	isTaken := func(change survey.Change) bool { return found[change.Path] }
	if len(outcome.Files) > 0 && !slices.ContainsFunc(outcome.Files, func(change survey.Change) bool { return !isTaken(change) }) {
		return hold.Outcome{}
	}
	outcome.Files = slices.DeleteFunc(outcome.Files, isTaken)
	return outcome
}

// takeInHolds joins what the holds show with what the look found, and returns whose hold had each file.
func (s sharing) takeInHolds() map[snapshot.Path]*call {
	holders := map[snapshot.Path]*call{}
	for _, held := range s.held {
		if s.mayNotHaveRun(held.call) {
			held = s.plausiblePart(held)
		}
		s.dropExplained(held)
		places := make(map[snapshot.Path]int, len(s.found.Files))
		for i, change := range s.found.Files {
			places[change.Path] = i
		}
		for _, change := range held.Files {
			if holders[change.Path] != nil {
				continue // two calls named it
			}
			holders[change.Path] = held.call
			if at, isSeen := places[change.Path]; isSeen {
				s.found.Files[at] = s.joined(s.found.Files[at], change)
			} else {
				s.found.Files = append(s.found.Files, s.unseen(change))
			}
		}
		step := s.stepOf(held.call)
		step.Moves, step.Unlisted = append(step.Moves, held.Moves...), append(step.Unlisted, held.Unlisted...)
		seen := map[snapshot.Path]bool{}
		for _, folder := range s.found.Folders {
			seen[folder.Path] = true
		}
		for _, folder := range held.Folders {
			if !seen[folder.Path] {
				step.Folders = append(step.Folders, folder)
			}
		}
	}
	return holders
}

// plausiblePart is what a call that may have been refused would do. The rest of what its hold shows is the person's doing.
func (s sharing) plausiblePart(held heldChanges) heldChanges {
	held.Files = slices.DeleteFunc(slices.Clone(held.Files), func(change survey.Change) bool {
		isWritten := held.call.aims(s.names.path(change.Path), shell.Written)
		return !isWritten && !s.destroys(change)
	})
	if len(held.Files) == 0 {
		held.Unlisted = slices.DeleteFunc(slices.Clone(held.Unlisted), func(name snapshot.Path) bool { return !wasWrittenSince(s.names.path(name), held.call.Began) })
	}
	return held
}

// wasWrittenSince is also true of what is gone.
func wasWrittenSince(path string, moment time.Time) bool {
	info, err := os.Lstat(path)
	return err != nil || info.ModTime().After(moment.Add(-clockTick))
}

// dropExplained leaves out the unknown versions of which a hold knows better.
func (s sharing) dropExplained(held heldChanges) {
	changed, listed := map[snapshot.Path]bool{}, map[snapshot.Path]bool{}
	for _, change := range held.Files {
		changed[change.Path] = true
	}
	for _, folder := range held.Folders {
		listed[folder.Path] = true
	}
	for _, move := range held.Moves {
		listed[move.From] = true
	}
	wasHeld := setOf(held.call.Held)
	s.found.Files = slices.DeleteFunc(s.found.Files, func(change survey.Change) bool {
		before, after := change.Before, change.After
		switch {
		case before.LeftOut == "" || changed[change.Path]:
			return false
		case listed[change.Path]:
			return !after.Exists()
		default: // a link to it has come and gone
			return wasHeld[change.Path] && after.Exists() && before.Inode == after.Inode && before.Size == after.Size && before.Perm == after.Perm
		}
	})
}

// joined is a change that both the look and a hold have found. The hold's Before is the later,
// so if the two differ, the person changed the file in between.
func (s sharing) joined(seen, held survey.Change) survey.Change {
	if held.Before.LeftOut != "" || seen.Before.Same(held.Before) {
		return seen
	}
	before := inGitAs(held.Before, seen.Before)
	before.Ignored = seen.IsIgnored()
	if seen.Before.LeftOut == "" && s.at.own == nil {
		person := s.stepOf(nil)
		person.Files = append(person.Files, survey.Change{Path: seen.Path, Before: seen.Before, After: before})
	}
	seen.Before = before
	if seen.After.LeftOut != "" && held.After.ID != "" {
		seen.After = inGitAs(held.After, seen.After)
	}
	return seen
}

// unseen is a change that only a hold has found.
func (s sharing) unseen(held survey.Change) survey.Change {
	name := string(held.Path)
	switch {
	case IsOutside(name) || s.last == nil || held.Before.IsFolder():
	case s.last.Watches(name):
		return s.joined(survey.Change{Path: held.Path, Before: s.last.At(name), After: held.After}, held)
	case s.last.ClosedAbove(name) == survey.Rebuildable:
		held.Before.Ignored = true
	}
	return held
}

// readVersion reads any file, by its real path.
func readVersion(path string, conventions git.Conventions, keep snapshot.Keep) (survey.Version, error) {
	return survey.Read(snapshot.InFolder(filepath.Dir(path), conventions), filepath.Base(path), keep)
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// outsideConventions are for files that no repository of the place's has a say in.
func outsideConventions(inside git.Conventions) git.Conventions {
	return git.Conventions{FileMode: true, Symlinks: true, SHA256: inside.SHA256}
}
