package history

import (
	"cmp"
	"slices"
	"time"

	"coco/internal/history/store"
)

// inventory is what one history holds, and what tidying has decided to take from it.
type inventory struct {
	*History
	// steps are oldest first, and the first expired of them are to go.
	steps   []weighed
	expired int
	// loose are the blobs that only steps need, the one that is least missed first. The first evicted of them are to go.
	loose   []looseBlob
	evicted int
	bytes   int64
}

// weighed is as much of a step as tidying needs.
type weighed struct {
	time time.Time
	// isRescue is set for a discard that has not been undone.
	isRescue bool
	blobs    []string
	// commits and repository are what it needs of the copies of git's folder.
	commits    []string
	repository string
}

// worth ranks blobs by how much they would be missed.
type worth int

const (
	byProduct worth = iota
	bulk
	ordinary
	rescue
)

type looseBlob struct {
	id    string
	worth worth
	time  time.Time // of the latest step that needs it
	bytes int64
}

// takeInventory needs no lock: a step never changes.
func (h *History) takeInventory(times clockRecord) *inventory {
	v := &inventory{History: h}
	loose := map[string]looseBlob{}
	var stepBytes []int64
	when := h.now
	for step, err := range h.listed(0) {
		if err != nil { // it goes with the step after it
			v.steps, stepBytes = append(v.steps, weighed{time: when}), append(stepBytes, 0)
			continue
		}
		when = step.Time
		one := weighed{time: when, isRescue: step.Discard != nil && step.UndoneBy == "", blobs: step.blobs(), commits: step.commits(), repository: step.Unlinked.Key}
		noteWorth(loose, step.Step, one.isRescue, len(v.steps) == 0)
		v.steps, stepBytes = append(v.steps, one), append(stepBytes, step.size)
	}
	slices.Reverse(v.steps)
	for v.expired < len(v.steps) && times.trusted(h.now).After(v.expiry(v.steps[v.expired], times)) {
		v.expired++
	}
	for _, size := range stepBytes[:len(v.steps)-v.expired] {
		v.bytes += size
	}
	v.weigh(loose)
	return v
}

// noteWorth is given the steps newest first. The latest is the one that someone may be about to undo.
func noteWorth(loose map[string]looseBlob, step *Step, isRescue, isLatest bool) {
	note := func(id string, rank worth) {
		if known, isKnown := loose[id]; id != "" && (!isKnown || rank > known.worth) {
			loose[id] = looseBlob{id: id, worth: rank, time: step.Time}
		}
	}
	for _, change := range step.Files {
		rank := ordinary
		switch {
		case change.Incidental:
			rank = byProduct
		case isRescue || isLatest:
			rank = rescue
		case max(change.Before.Size, change.After.Size) > store.MaxWholeBytes:
			rank = bulk
		}
		note(change.Before.ID, rank)
		note(change.After.ID, min(rank, ordinary))
	}
	for _, change := range step.Staging {
		note(change.Before.Stages[0].ID, ordinary)
		note(change.After.Stages[0].ID, ordinary)
	}
}

// weigh counts what several blobs share for the one that stays longest.
func (v *inventory) weigh(loose map[string]looseBlob) {
	scale := v.blobs.Scale()
	for _, id := range v.presentBlobs() {
		v.bytes += scale.Weigh(id)
		delete(loose, id)
	}
	for _, step := range v.steps[v.expired:] {
		for _, id := range step.blobs {
			if blob, isLoose := loose[id]; isLoose {
				v.loose = append(v.loose, blob)
				delete(loose, id)
			}
		}
	}
	slices.SortStableFunc(v.loose, func(a, b looseBlob) int { return cmp.Or(cmp.Compare(a.worth, b.worth), a.time.Compare(b.time)) })
	for i := len(v.loose) - 1; i >= 0; i-- {
		v.loose[i].bytes = scale.Weigh(v.loose[i].id)
		v.bytes += v.loose[i].bytes
	}
}

// shrinkTo takes a rescue only if it is over a day old at now, and so for the zero time, none.
func (v *inventory) shrinkTo(bytes int64, now time.Time) {
	for ; v.bytes > bytes && v.evicted < len(v.loose); v.evicted++ {
		next := v.loose[v.evicted]
		isOverLimit := v.bytes > v.state.MaxBytes
		if next.worth == rescue && (!isOverLimit || now.Sub(next.time) < day) {
			return
		}
		v.bytes -= next.bytes
	}
}

// expiry is when a step may go. A rescue has its whole time again after a jump of the clock, which may have dated it wrongly.
func (v *inventory) expiry(step weighed, times clockRecord) time.Time {
	from := step.time
	if step.isRescue && times.Jumped.After(from) && times.Jumped.Sub(from) > 2*v.kept() {
		from = times.Jumped
	}
	return from.Add(v.kept())
}

func (v *inventory) kept() time.Duration { return time.Duration(v.state.Days) * day }

func (v *inventory) nextExpiry(times clockRecord) time.Time {
	if v.expired < len(v.steps) {
		return v.expiry(v.steps[v.expired], times)
	}
	return v.state.Looked.Add(v.kept())
}

// isSpent reports whether nobody has come to a place for so long that its whole history goes.
func (v *inventory) isSpent(times clockRecord) bool {
	return v.expired == len(v.steps) && times.trusted(v.now).Sub(v.state.Looked) > v.kept()+time.Hour
}
