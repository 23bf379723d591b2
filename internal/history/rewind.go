package history

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Rewind is a moment of a whole project: of its home, and of the repositories inside that.
type Rewind struct {
	// Moment is what was asked for, in whichever place.
	Moment
	project *Project
	// since are the steps after it in every place, newest first.
	since []Listed
	// moments has the places that go back, each with the point in its own history.
	moments map[*History]Moment
	// doubt says why the files may not be quite those that are meant.
	doubt string
}

// RewindTo is the moment that an id stands for: just after the step's call, but just before
// one that discarded work or only deleted, since nobody asks for what that left.
func (p *Project) RewindTo(id string, before bool, wanted Names) (*Rewind, error) {
	if place := p.Holder(id); place != nil && !place.state.hasStep(id) && id == place.LastID() {
		moment := Moment{ID: id, anchor: &Step{Order: place.state.Order}}
		return p.rewind(moment, map[*History]Moment{place: moment})
	}
	anchor, err := p.Step(id)
	if err != nil {
		return nil, err
	}
	return p.rewindAt(anchor, Moment{Before: before || p.onlyDestroyed(p.groupOf(anchor), wanted)})
}

func (p *Project) onlyDestroyed(call []Listed, wanted Names) bool {
	var changes []survey.Change
	for _, step := range call {
		if step.Discard != nil {
			return true
		}
		names := p.namesIn(step.Place, wanted)
		for _, change := range step.Files {
			if names.covers(string(change.Path)) && !change.Incidental {
				changes = append(changes, change)
			}
		}
	}
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c survey.Change) bool { return c.After.Exists() })
}

// RewindSession is the moment before a session's first step in a turn or a call, or in any later one.
func (p *Project) RewindSession(sessionID string, turn, call int) (*Rewind, error) {
	var first Listed
	for step, err := range p.All() {
		if err != nil {
			return nil, err
		}
		if step.By != ByAgent || step.Session != sessionID {
			continue
		}
		if step.Turn < turn || step.Call < call {
			break
		}
		first = step
	}
	if first.Step == nil {
		return nil, errors.New("the history has no change by that session since then; `coco history` lists those that it has")
	}
	return p.rewindAt(first, Moment{Before: true, Session: sessionID})
}

// rewindAt puts a moment on the same side of every part of a step's call.
func (p *Project) rewindAt(anchor Listed, moment Moment) (*Rewind, error) {
	moment.ID, moment.anchor = anchor.ID, anchor.Step
	known := map[*History]Moment{}
	for _, part := range p.groupOf(anchor) {
		if _, hasLater := known[part.Place]; moment.Before || !hasLater {
			known[part.Place] = moment.at(part.ID, moment.Before)
		}
	}
	known[anchor.Place] = moment
	return p.rewind(moment, known)
}

// rewind goes by the time of the moment's anchor in each place for which no point is known.
func (p *Project) rewind(moment Moment, known map[*History]Moment) (*Rewind, error) {
	r := &Rewind{Moment: moment, project: p, moments: map[*History]Moment{}}
	for _, place := range p.Places() {
		point, isKnown := known[place]
		oldest := 0
		if isKnown {
			oldest = point.firstSince()
		} else {
			point = moment.at(place.LastID(), false)
		}
		isInside := p.Home.ws.Holds(place.ws.Root)
		for step, err := range place.listed(oldest) {
			if err != nil && isInside {
				return nil, err
			}
			if err != nil || (!isKnown && step.Order <= moment.anchor.Order) {
				break
			}
			if !p.belongs(step) {
				continue
			}
			if r.since = append(r.since, step); !isKnown {
				point = moment.at(step.ID, true)
			}
		}
		// Another worktree has sessions of its own, and goes back only if one of this project's has been there.
		if _, isApart := p.visitors[place]; place == p.Home || (isInside && (!isApart || r.hasChanged(place))) {
			r.moments[place] = point
		}
	}
	slices.SortFunc(r.since, newestFirst)
	isNew := r.newRepositories()
	maps.DeleteFunc(r.moments, func(place *History, _ Moment) bool { return place != p.Home && isNew[place.ws.Root] })
	return r, nil
}

func (r *Rewind) hasChanged(place *History) bool {
	return slices.ContainsFunc(r.since, func(step Listed) bool { return step.Place == place })
}

// newRepositories are the tops of those that came after the moment. Their own histories begin with all their files.
func (r *Rewind) newRepositories() map[string]bool {
	isNew := map[string]bool{}
	for _, step := range r.since {
		for _, change := range step.Files {
			if change.Before.IsRepository() || change.After.IsRepository() {
				isNew[step.Place.ws.Abs(string(change.Path))] = !change.Before.Exists()
			}
		}
	}
	return isNew
}

// Touches reports whether the call that names the moment had a part in the project's own folder.
func (r *Rewind) Touches() bool {
	for place, point := range r.moments {
		if step, err := place.step(point.ID); point.ID == r.ID || (err == nil && r.isNamedBy(step)) {
			return true
		}
	}
	return false
}

// share is one place's part of a restore. With no names it is all of the place.
type share struct {
	place  *History
	moment Moment
	names  Names
}

// shares gives each of some names to the innermost place that has it, outer places first. A folder takes in the places below it.
func (r *Rewind) shares(wanted Names) (shares []share) {
	home := r.project.Home
	places := slices.SortedFunc(maps.Keys(r.moments), outerFirst)
	names, isWhole := map[*History]Names{}, map[*History]bool{}
	for _, name := range wanted {
		path := home.names.path(snapshot.Path(name))
		owner, hasPlacesBelow := home, false
		for _, place := range without(places, []*History{home}) {
			if root := place.names.root(); text.PathWithin(path, root) {
				isWhole[place], hasPlacesBelow = true, true
			} else if text.PathWithin(root, path) {
				owner = place
			}
		}
		if name = home.NameFrom(owner, name); !hasPlacesBelow || r.hasFilesAt(owner, name) {
			names[owner] = append(names[owner], name)
		}
	}
	for _, place := range places {
		if len(wanted) == 0 || isWhole[place] {
			shares = append(shares, share{place, r.moments[place], nil})
		} else if len(names[place]) > 0 {
			shares = append(shares, share{place, r.moments[place], names[place]})
		}
	}
	return shares
}

// hasFilesAt reports whether a place has files of its own in a folder, or has had some since the moment.
func (r *Rewind) hasFilesAt(place *History, folder string) bool {
	isFileThere := func(change survey.Change) bool {
		return isBelowName(folder, string(change.Path)) && !change.Before.IsFolder() && !change.After.IsFolder()
	}
	if slices.ContainsFunc(r.since, func(step Listed) bool { return step.Place == place && slices.ContainsFunc(step.Files, isFileThere) }) {
		return true
	}
	if place.tree == nil {
		return true // its plan will tell
	}
	for name := range place.tree.All() {
		if isBelowName(folder, name) {
			return true
		}
	}
	return false
}

// Restore makes files as they were, and their staging too if HEAD has not moved. command is how it was asked for.
func (r *Rewind) Restore(command string, wanted Names, dryRun bool) (Rewritten, error) {
	home := r.project.Home
	places, shares := []*History{home}, map[*History]share{}
	for _, one := range r.shares(wanted) {
		if shares[one.place] = one; one.place != home && (r.hasChanged(one.place) || len(one.names) > 0) {
			places = append(places, one.place)
		}
	}
	makePlan := func(target *plan) error {
		if r.doubt != "" && target.History == home {
			target.noteGap(fmt.Sprintf("These may not be quite the files that the run saw, as %s.", r.doubt))
		}
		if one, hasShare := shares[target.History]; hasShare {
			return target.restore(one.moment, one.names)
		}
		return nil
	}
	done, err := application{author: Author{By: ByRestore, Summary: command}, dryRun: dryRun, places: places, makePlan: makePlan}.apply()
	if err == nil && len(wanted) == 0 {
		done.Gaps = append(done.Gaps, r.describeLeftovers(done)...)
	}
	return done, err
}

// WriteTo writes the files into a folder outside the history's care, and replaces nothing there.
func (r *Rewind) WriteTo(dir string, wanted Names, dryRun bool) (Rewritten, error) {
	shares := r.shares(wanted)
	if len(shares) > 1 && !dryRun { // so that nothing is written if any place has something in its way
		if _, err := r.WriteTo(dir, wanted, true); err != nil {
			return Rewritten{}, err
		}
	}
	var all Rewritten
	for _, one := range shares {
		hasNothing := !r.hasChanged(one.place) && (r.Session != "" || !one.place.ws.InGit())
		if one.place != r.project.Home && hasNothing {
			continue
		}
		top, _ := r.project.Home.names.below(one.place.names.root())
		done, err := WriteTo(filepath.Join(dir, filepath.FromSlash(top)), r.ID, one.place.FilesAt(one.moment, false), one.names, dryRun)
		if all.join(done, func(name string) string { return one.place.NameFrom(r.project.Home, name) }); err != nil {
			return all, err
		}
	}
	for _, name := range r.unseenRepositories() {
		if r.Session == "" && wanted.covers(name) {
			all.fail(name, "is a repository that coco has not looked at")
		}
	}
	return all, nil
}

// unseenRepositories names those that were inside the project at the moment, and have no history in it.
func (r *Rewind) unseenRepositories() (names []string) {
	known := r.newRepositories()
	for place := range r.moments {
		known[place.ws.Root] = true
	}
	for place := range r.moments {
		for name, isOwn := range place.ownRepositories() {
			if isOwn && !known[place.ws.Abs(name)] {
				names = append(names, place.NameFrom(r.project.Home, name))
			}
		}
	}
	slices.Sort(names)
	return names
}
