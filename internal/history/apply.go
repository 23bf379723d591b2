package history

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"coco/internal/history/hold"
	"coco/internal/snapshot"
)

// ErrOff refuses to overwrite files while nothing would be saved of them.
var ErrOff = errors.New("history is switched off, so it could not save what it would replace; set history.enabled = true")

// application is the one way in which the history changes files. Undo and restore differ only in their plans.
type application struct {
	author Author
	dryRun bool
	// isAllOrNothing has it change nothing if some file would be left as it is.
	isAllOrNothing bool
	// places are those that may change. Names in the result are those of the first.
	places   []*History
	makePlan func(*plan) error
	// ahead is set for a command that takes a snapshot first. Its plan is stored before it is carried out.
	ahead Ahead
	// isOwed has it leave a step even if there is nothing to change, as that is what ends an operation.
	isOwed bool

	group string
}

// apply looks at each place, has its plan made, and proves that all of it is held. Only
// then, unless it is a dry run, does it carry the plans out, each as a step of its place.
func (a application) apply() (Rewritten, error) {
	first := a.places[0]
	a.group = cmp.Or(a.group, digest(first.archive.Clock().UnixNano(), a.author.Summary))
	// Outer places come first, as they make the folders of those inside them. That is also the order of the locks.
	places := slices.SortedFunc(slices.Values(a.places), outerFirst)
	var plans []*plan
	for _, place := range places {
		release, err := place.takeOver(a.group)
		if err != nil {
			return Rewritten{}, err
		}
		defer release()
		scratch, remove, err := place.scratch()
		if err != nil {
			return Rewritten{}, err
		}
		defer remove()
		p, err := a.plan(place, scratch)
		if err != nil {
			return Rewritten{}, err
		}
		if a.isAllOrNothing && len(p.done.Failed) > 0 {
			return Rewritten{}, PartialError{p.done}
		}
		plans = append(plans, p)
	}
	var done Rewritten
	var err error
	for _, p := range plans {
		if a.dryRun {
			p.predict()
		} else if err == nil {
			p, err = a.carryOut(p)
		}
		done.join(p.done, func(name string) string { return p.NameFrom(first, name) })
		if p.History == first {
			done.HeadWas = p.done.HeadWas
		}
		if p.History == first || done.Step == "" {
			done.Step = p.shownID(p.own)
		}
	}
	return done, err
}

func outerFirst(a, b *History) int { return strings.Compare(a.ws.Root, b.ws.Root) }

// takeOver locks a history and brings it up to the present.
func (h *History) takeOver(group string) (release func(), err error) {
	if !h.settings.Enabled && !h.isAnnex {
		return nil, ErrOff
	}
	if !isReal(h.ws.Root) {
		return nil, fmt.Errorf("%s now leads through a symbolic link, so nothing was changed; `coco restore ID --to DIR` writes the files elsewhere", h.ws.Root)
	}
	if release, err = h.lock(); err != nil {
		return nil, err
	}
	if _, err := h.look(occasion{byCommand: true, group: group}); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (a application) plan(h *History, scratch string) (p *plan, err error) {
	h.blobs.LiftLimits()
	p = &plan{
		History: h, files: versions{}, read: versions{}, staging: map[string]snapshot.Staging{}, folders: map[string]fs.FileMode{},
		optional: map[string]bool{}, vanished: map[string]bool{}, stagedBefore: map[string]string{},
		scratch: scratch, own: &Step{Author: a.author, Group: a.group},
	}
	if p.indexed, err = h.tree.Indexed(h.readIndex); err != nil {
		return nil, DamageError{h.folder.Path(h.tree.IndexName)}
	}
	if err := a.makePlan(p); err != nil {
		return nil, err
	}
	return p, p.prepare()
}

// carryOut brings back a lost repository first, and then plans anew, as that changes what the files are.
func (a application) carryOut(p *plan) (*plan, error) {
	if p.git.repository.exist() {
		if err := p.restoreRepository(); err != nil {
			return p, err
		}
		mended := p.done
		if err := p.record(&Step{Author: a.author, Group: a.group}, nil); err != nil {
			return p, err
		}
		again, err := a.plan(p.History, p.scratch)
		if err != nil {
			return p, err
		}
		p = again
		p.own.Relinked = true
		p.done.Advice = append(mended.Advice, p.done.Advice...)
		p.done.Mended, p.done.Gaps = mended.Mended, append(p.done.Gaps, without(mended.Gaps, p.done.Gaps)...)
	}
	if a.ahead != nil && (a.isOwed || p.changesAnything()) {
		if err := a.announce(p); err != nil {
			return p, err
		}
	}
	p.writeFiles()
	gitErr := p.writeGit()
	if gitErr != nil || !p.done.IsWhole() {
		p.own.Undoes, p.own.UndoesHunks = nil, nil // so that it can be tried again
		p.own.Unfinished = p.own.Snapshot != "" && (gitErr != nil || a.author.By == ByUndo)
	}
	written := slices.Concat(p.done.Written, p.done.Deleted)
	for _, move := range p.done.Moved {
		written = append(written, move.From, move.To)
	}
	err := p.record(p.own, written)
	if err == nil {
		err = p.trimAnnex()
	}
	p.tellOfRewrite(p.own, written)
	if gitErr != nil {
		return p, fmt.Errorf("the files are back, but not all of git's state: %w", gitErr)
	}
	return p, err
}

// ownWork is what an undo or a restore has just done, for the look that makes a step of it.
type ownWork struct {
	step *Step
	// call stands for it among the authors.
	call *call
	// written is nil if all that changed is its doing.
	written map[string]bool
	// unwatched is what the look cannot find by itself.
	unwatched hold.Outcome
}

func (o *ownWork) wrote(name snapshot.Path) bool {
	isMovedFolder := func(folder string) bool { return len(o.step.Moves) > 0 && o.written[folder] }
	return o.written == nil || o.written[string(name)] || slices.ContainsFunc(snapshot.Parents(string(name)), isMovedFolder)
}

func (p *plan) record(step *Step, written []string) error {
	own := &ownWork{step: step, call: new(call)}
	if step == p.own {
		own.written, own.unwatched = setOf(written), p.unwatchedChanges(written)
	}
	_, err := p.look(occasion{byCommand: true, group: step.Group, own: own})
	return err
}
