package history

import (
	"context"
	"errors"

	"coco/internal/history/survey"
)

// copierLock is held by the one process that is making the first copy of a place's files.
const copierLock = "copier.lock"

// needsCatchUp reports whether a look has left work that a hook has no time for.
func (h *History) needsCatchUp(isPrompt bool) bool {
	if h.isTidyingDue(isPrompt) || h.hasSpentHolds() {
		return true
	}
	isBehind := h.tree.IsBehind || (isPrompt && (h.tree.IsFull || h.state.IsCopyBehind))
	if !isBehind {
		return false
	}
	unlock, isFree := h.tryLock(copierLock)
	if isFree {
		unlock()
	}
	return isFree
}

func (h *History) tryLock(name string) (unlock func(), isFree bool) {
	atOnce, cancel := context.WithCancel(context.Background())
	cancel()
	unlock, err := h.folder.LockWithin(atOnce, name)
	return unlock, err == nil
}

// CatchUp does what the hooks of a place had no time for: looks, first copies and tidying.
func (a *Archive) CatchUp(root string) error {
	h, err := a.findAt(root)
	if errors.Is(err, ErrNone) {
		return nil
	} else if err != nil {
		return err
	}
	if err := h.catchUp(); err != nil {
		return err
	}
	if h.settings.Enabled {
		for _, place := range h.around("", func(failure error) { err = errors.Join(err, failure) }) {
			err = errors.Join(err, place.catchUp())
		}
	}
	return errors.Join(err, h.tidyIfDue())
}

func (h *History) catchUp() error {
	at := occasion{isThorough: true, group: digest(h.archive.Clock().UnixNano())}
	err := h.asWriter(func() error {
		for _, c := range h.openCalls() {
			if c.Ended && len(c.Held) > 0 {
				if err := h.settleAhead(c); err != nil {
					return err
				}
			}
		}
		return h.lookAlone(at)
	})
	if err != nil || (!h.tree.IsBehind && !h.tree.IsFull) {
		return err
	}
	unlock, isFree := h.tryLock(copierLock)
	if !isFree {
		return nil
	}
	defer unlock()
	// A file that keeps changing would keep this going, so it stops when a round brings nothing.
	for copied := -1; copied != 0 && err == nil; {
		err = h.asWriter(func() error {
			at.copied = h.copyAhead()
			copied = len(at.copied)
			return h.lookAlone(at)
		})
		if !h.tree.IsBehind {
			break
		}
	}
	return err
}

// copyAhead stores a share of the files that wait for their first copy. It holds no lock that a hook needs.
func (h *History) copyAhead() map[string]survey.Version {
	const roundFiles, roundBytes = 20_000, 256 << 20
	copied := map[string]survey.Version{}
	var bytes int64
	for _, name := range h.tree.Waiting() {
		if len(copied) == roundFiles || bytes > roundBytes || h.ctx.Err() != nil {
			break
		}
		size := h.tree.At(name).Size
		if h.settings.Enabled && size > h.blobs.Room()-h.reserve() {
			continue // the look says that it found no room
		}
		if version, ok := survey.CopyAhead(h.ws.Root, name, h.tree.Conventions, h.keep()); ok {
			copied[name] = version
			bytes += size
		}
	}
	return copied
}

// reserve is the room that bulk leaves for new work.
func (h *History) reserve() int64 { return h.settings.MaxBytes / 8 }

// lookAlone is a look that no hook waits for.
func (h *History) lookAlone(at occasion) error {
	defer func() { _ = h.folder.Remove(spentDir) }() // the next look finds what stays
	return h.exclusively(func() error {
		_, err := h.look(at)
		return err
	})
}

// Refresh brings the history up to the present, for a command that only reads it.
// Where the state folder cannot be written, as in a sandbox, it makes do with the last look.
func (h *History) Refresh() error { return h.refresh(digest(h.archive.Clock().UnixNano())) }

func (h *History) refresh(group string) error {
	err := h.load()
	isDamaged := errors.Is(err, survey.ErrDamaged)
	switch {
	case isDamaged && !h.settings.Enabled:
		return DamageError{h.folder.Path(stateFile)}
	case err != nil && !isDamaged:
		return err
	case h.settings.Enabled && (h.tree != nil || isDamaged || len(namesAfter(h.folder, pendingDir, "")) > 0):
		failure := h.lookAlone(occasion{byCommand: true, group: group})
		if failure == nil && h.host == nil {
			failure = h.tidyIfDue()
		}
		if err = h.load(); err != nil {
			return errors.Join(DamageError{h.folder.Path(stateFile)}, failure)
		}
	}
	if h.tree == nil {
		return ErrNone
	}
	return nil
}
