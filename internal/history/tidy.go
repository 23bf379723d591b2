package history

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/clock"
	"coco/internal/workspace"
)

const (
	// dueFile, in the state folder, holds the time at which some history will have a step to drop.
	dueFile  = "history-due"
	tidyLock = "history.lock"
	// Tidying leaves this share of the limit in use, so that there is room to grow until the next.
	targetShare = 0.75
)

// isTidyingDue reports whether this history has grown much, or with byAge, any has grown old.
func (h *History) isTidyingDue(byAge bool) bool {
	if h.state.Grown > h.settings.MaxBytes/16 || (h.state.Grown > 0 && h.state.Bytes > h.settings.MaxBytes) {
		return true
	}
	dir, err := workspace.StateDir()
	if !byAge || err != nil {
		return false
	}
	now := readClock(h.now, h.lookedBefore).trusted(h.now)
	stored, _ := os.ReadFile(filepath.Join(dir, dueFile))
	due, err := time.Parse(time.RFC3339, string(stored))
	if soonest := h.now.Add(time.Duration(h.settings.Days) * day); err != nil || soonest.Before(due) {
		_ = os.WriteFile(filepath.Join(dir, dueFile), []byte(clock.Stamp(soonest)), 0o600) // the next prompt tries again
		return err == nil && due.Sub(soonest) > day                                        // the setting has been lowered
	}
	return now.After(due)
}

func (h *History) tidyIfDue() error {
	if !h.isTidyingDue(true) {
		return nil
	}
	return h.archive.tidy(time.Duration(h.settings.Days) * day)
}

// tidy drops old steps from every history, and then lets go of bytes until all fit in the limit.
// kept is the longest that the next tidying may wait.
func (a *Archive) tidy(kept time.Duration) error {
	folder, err := workspace.OpenState()
	if err != nil {
		return err
	}
	defer folder.Close()
	unlock, err := folder.Lock(tidyLock)
	if err != nil {
		return err
	}
	defer unlock()
	times := readClock(a.now, time.Time{})
	var all []*inventory
	for _, other := range allStored() {
		one, openErr := a.open(other)
		if openErr != nil {
			continue
		}
		defer one.folder.Close()
		if one.load() != nil || one.tree == nil {
			continue
		}
		if v := one.takeInventory(times); v.isSpent(times) {
			err = errors.Join(err, one.Purge())
		} else {
			all = append(all, v)
		}
	}
	evict(all, a.now)
	due := a.now.Add(kept)
	for _, one := range all {
		err = errors.Join(err, one.sweepUnlessBusy())
		due = slices.MinFunc([]time.Time{due, one.nextExpiry(times)}, time.Time.Compare)
	}
	due = slices.MaxFunc([]time.Time{due, a.now.Add(day)}, time.Time.Compare)
	return errors.Join(err, tidyCopies(all), folder.WriteFile(dueFile, []byte(clock.Stamp(due))))
}

// evict first holds each history to its own limit, and then all of them to the highest of those. For that, only a
// history that has more than an even share gives anything up, so one project's bulk never costs another a step.
func evict(all []*inventory, now time.Time) {
	var limit, total int64
	for _, one := range all {
		limit = max(limit, one.state.MaxBytes)
		if one.bytes > int64(targetShare*float64(one.state.MaxBytes)) {
			one.shrinkTo(int64(targetShare*float64(one.state.MaxBytes)), now)
		}
		total += one.bytes
	}
	target := int64(targetShare * float64(limit))
	bySize := slices.SortedFunc(slices.Values(all), func(a, b *inventory) int { return cmp.Compare(b.bytes, a.bytes) })
	for _, one := range bySize {
		if total <= target {
			return
		}
		total -= one.bytes
		one.shrinkTo(max(target-total, target/int64(len(all))), time.Time{})
		total += one.bytes
	}
}
