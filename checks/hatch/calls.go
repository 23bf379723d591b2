package hatch

import (
	"fmt"
	"slices"

	"coco/internal/session"
)

const (
	recentCalls = 10
	repeatLimit = 3
	// The share of failed calls counts once there are this many calls.
	rateFrom    = 10
	ratePercent = 30
)

// repeats counts the recent calls up to this one that were the same and gave
// the same result, with no edit between.
func (t *trail) repeats(at int) (count int) {
	this := t.calls[at]
	for _, other := range t.calls[max(len(t.calls)-recentCalls, 0) : at+1] {
		if this.result != 0 && other.key == this.key && other.result == this.result && other.edits == this.edits {
			count++
		}
	}
	return count
}

// mostRepeated returns the recent call that has been repeated most.
func (t *trail) mostRepeated() (repeated call, count int) {
	for at := max(len(t.calls)-recentCalls, 0); at < len(t.calls); at++ {
		if n := t.repeats(at); n >= count {
			repeated, count = t.calls[at], n
		}
	}
	return repeated, count
}

// cycling names a file that keeps returning to earlier content. Undoing one
// experiment, or two, is not that; going to and fro is.
func (t *trail) cycling() (name string, returns int) {
	for _, candidate := range slices.Backward(t.versions) {
		var sums []int64
		var inARow int
		returns = 0
		for _, v := range t.versions {
			if v.name != candidate.name || v.sum == 0 || t.count-v.call > keptCalls || (len(sums) > 0 && sums[len(sums)-1] == v.sum) {
				continue
			}
			if slices.Contains(sums, v.sum) {
				returns, inARow = returns+1, inARow+1
			} else {
				inARow = 0
			}
			sums = append(sums, v.sum)
		}
		if inARow >= 2 || returns >= 3 {
			return candidate.name, returns
		}
	}
	return "", 0
}

// streak returns the recent failures with one cause that no success has put
// right, for the cause that has most, or the latest of those.
func (t *trail) streak() (failures []call) {
	recent := session.Latest(t.calls, recentCalls)
	for _, candidate := range recent {
		if same := unresolved(recent, candidate); len(same) >= len(failures) {
			failures = same
		}
	}
	return failures
}

func unresolved(calls []call, like call) (failures []call) {
	for at, c := range calls {
		if like.failed && c.failed && c.result == like.result &&
			!slices.ContainsFunc(calls[at:], func(later call) bool { return later.target == c.target && !later.failed }) {
			failures = append(failures, c)
		}
	}
	return failures
}

// failureCounts leaves out a test that went from red to green after an edit.
// stuck also leaves out one that an edit moved on to another failure.
func (t *trail) failureCounts() (failed, stuck int) {
	for at, c := range t.calls {
		if !c.failed {
			continue
		}
		var fixed, moved bool
		for _, later := range t.calls[at:] {
			if later.key == c.key && later.edits > c.edits {
				fixed, moved = fixed || !later.failed, moved || later.result != c.result
			}
		}
		if !fixed {
			failed++
		}
		if !fixed && !moved {
			stuck++
		}
	}
	return failed, stuck
}

func (t *trail) overRate(failures int) bool {
	return len(t.calls) >= rateFrom && failures*100 > len(t.calls)*ratePercent
}

func describeStreak(failures []call) string {
	last := failures[len(failures)-1]
	description := fmt.Sprintf("%s failed %d times with one cause", quoteCall(last), len(failures))
	if slices.ContainsFunc(failures, func(c call) bool { return c.label != last.label }) {
		description = fmt.Sprintf("%d calls, the latest %s, failed with one cause", len(failures), quoteCall(last))
	}
	if last.cause != "" {
		description += `: "` + excerpt(last.cause, 120) + `"`
	}
	return description
}

func quoteCall(c call) string { return "`" + excerpt(c.label, 60) + "`" }
