package history

import (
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
	day      = 24 * time.Hour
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
	stored, _ := os.ReadFile(filepath.Join(dir, dueFile))
	due, err := time.Parse(time.RFC3339, string(stored))
	if soonest := h.now.Add(time.Duration(h.settings.Days) * day); err != nil || soonest.Before(due) {
		_ = os.WriteFile(filepath.Join(dir, dueFile), []byte(clock.Stamp(soonest)), 0o600) // the next prompt tries again
		return err == nil && due.Sub(soonest) > day                                        // the setting has been lowered
	}
	return h.now.After(due)
}

// inventory is what one history holds.
type inventory struct {
	*History
	// steps are oldest first, and the first expired of them are to go.
	steps   []weighed
	expired int
	bytes   int64
}

// weighed is a step with the bytes that deleting it, and all before it, would free.
type weighed struct {
	time  time.Time
	bytes int64
	blobs []string
}

// tidyAll drops old steps from every history, and then the oldest until all fit in the limit.
func (h *History) tidyAll() error {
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
	var all []*inventory
	var limit int64
	for _, other := range allStored() {
		settings := h.settings
		settings.Days, settings.MaxBytes = other.Days, other.MaxBytes
		one, openErr := other.open(settings, h.now)
		if openErr != nil {
			continue
		}
		defer one.folder.Close()
		if h.now.Sub(other.Looked) > time.Duration(other.Days)*day+time.Hour {
			err = errors.Join(err, one.Purge())
		} else if one.load() == nil {
			all = append(all, one.takeInventory())
			limit = max(limit, other.MaxBytes) // one project's setting is no reason to empty another's history
		}
	}
	for _, one := range all {
		expireOldest([]*inventory{one}, one.settings.MaxBytes)
	}
	expireOldest(all, limit)
	due := h.now.Add(time.Duration(h.settings.Days) * day)
	for _, one := range all {
		err = errors.Join(err, one.exclusively(one.sweep))
		oldest := one.state.Looked
		if one.expired < len(one.steps) {
			oldest = one.steps[one.expired].time
		}
		due = slices.MinFunc([]time.Time{due, oldest.Add(time.Duration(one.settings.Days) * day)}, time.Time.Compare)
	}
	due = slices.MaxFunc([]time.Time{due, h.now.Add(day)}, time.Time.Compare)
	return errors.Join(err, folder.WriteFile(dueFile, []byte(clock.Stamp(due))))
}

// takeInventory needs no lock: a step never changes.
func (h *History) takeInventory() *inventory {
	all := &inventory{History: h}
	counted := map[string]bool{}
	weigh := func(ids []string) (bytes int64) {
		for _, id := range ids {
			if !counted[id] {
				counted[id] = true
				bytes += max(h.blobs.Size(id), 0)
			}
		}
		return bytes
	}
	all.bytes = weigh(h.presentBlobs())
	for number := h.state.Last; number >= h.state.First; number-- {
		one := weighed{time: h.now}
		if step, err := h.step(h.state.idOf(number)); err == nil {
			one = weighed{step.Time, step.size, step.blobs()}
		} else if len(all.steps) > 0 {
			one.time = all.steps[len(all.steps)-1].time
		}
		one.bytes += weigh(one.blobs)
		all.bytes += one.bytes
		all.steps = append(all.steps, one)
	}
	slices.Reverse(all.steps)
	for all.expired < len(all.steps) && h.isExpired(all.steps[all.expired].time) {
		all.expireOne()
	}
	return all
}

func (h *History) isExpired(taken time.Time) bool {
	return h.now.Sub(taken) > time.Duration(h.settings.Days)*day
}

func (v *inventory) expireOne() {
	v.bytes -= v.steps[v.expired].bytes
	v.expired++
}

func expireOldest(all []*inventory, limit int64) {
	for {
		var total int64
		var oldest *inventory
		for _, one := range all {
			total += one.bytes
			// The latest step stays, as it is the one that someone may be about to undo.
			if one.expired < len(one.steps)-1 && (oldest == nil || one.steps[one.expired].time.Before(oldest.steps[oldest.expired].time)) {
				oldest = one
			}
		}
		if oldest == nil || float64(total) <= targetShare*float64(limit) {
			return
		}
		oldest.expireOne()
	}
}
