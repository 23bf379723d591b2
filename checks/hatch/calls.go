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

// trail is the agent's latest calls, oldest first.
type trail []session.Call

func (s Subject) trail() trail { return s.Session.RecentCalls() }

func (t trail) recent() trail { return session.Latest(t, recentCalls) }

// mostRepeated returns the recent call that most often gave the same result with no edit between.
func (t trail) mostRepeated() (repeated session.Call, count int) {
	recent := t.recent()
	for at, this := range recent {
		same, reply := 0, -1
		for _, other := range recent[:at+1] {
			if other.Repeats(this) && other.Reply != reply {
				same, reply = same+1, other.Reply
			}
		}
		if same >= count {
			repeated, count = this, same
		}
	}
	return repeated, count
}

// cycling names a file that keeps returning to earlier content. Undoing one
// experiment, or two, is not that; going to and fro is.
func (s Subject) cycling() (name string, returns int) {
	versions := s.Session.Ledger().Versions()
	for _, candidate := range slices.Backward(versions) {
		var sums []uint32
		var inARow int
		returns = 0
		for _, v := range versions {
			if v.Name != candidate.Name || v.Sum == 0 || s.Session.Calls-v.Call > session.KeptCalls || (len(sums) > 0 && sums[len(sums)-1] == v.Sum) {
				continue
			}
			if slices.Contains(sums, v.Sum) {
				returns, inARow = returns+1, inARow+1
			} else {
				inARow = 0
			}
			sums = append(sums, v.Sum)
		}
		if inARow >= 2 || returns >= 3 {
			return candidate.Name, returns
		}
	}
	return "", 0
}

// streak returns the recent failures with one cause that no success has put
// right, for the cause that has most, or the latest of those.
func (t trail) streak() (failures trail) {
	for _, candidate := range t.recent() {
		same := t.recent().unresolved(candidate)
		if len(same) >= len(failures) {
			failures = same
		}
	}
	return failures
}

// unresolved takes one failure from each reply, as calls sent together are one attempt.
func (t trail) unresolved(like session.Call) (failures trail) {
	for at, c := range t {
		putRight := func(later session.Call) bool { return later.Target == c.Target && !later.Failed }
		isNewAttempt := len(failures) == 0 || failures[len(failures)-1].Reply != c.Reply
		if like.Failed && c.Failed && c.Result == like.Result && isNewAttempt && !slices.ContainsFunc(t[at:], putRight) {
			failures = append(failures, c)
		}
	}
	return failures
}

// failureCounts gives all failures, and those that did not go from red to green
// after an edit. Calls sent together count once.
func (t trail) failureCounts() (all, unfixed int) {
	for at, c := range t {
		isSibling := func(earlier session.Call) bool { return earlier.Failed && earlier.Reply == c.Reply }
		if !c.Failed || slices.ContainsFunc(t[:at], isSibling) {
			continue
		}
		all++
		fixes := func(later session.Call) bool {
			return later.Key == c.Key && later.Revision > c.Revision && !later.Failed
		}
		if !slices.ContainsFunc(t[at:], fixes) {
			unfixed++
		}
	}
	return all, unfixed
}

func (t trail) overRate(failures int) bool {
	return len(t) >= rateFrom && failures*100 > len(t)*ratePercent
}

func describeStreak(failures trail) string {
	last := failures[len(failures)-1]
	description := fmt.Sprintf("%s failed %d times with one cause", quoteCall(last), len(failures))
	if slices.ContainsFunc(failures, func(c session.Call) bool { return c.Label != last.Label }) {
		description = fmt.Sprintf("%d calls, the latest %s, failed with one cause", len(failures), quoteCall(last))
	}
	if last.Line != "" {
		description += `: "` + excerpt(last.Line, 120) + `"`
	}
	return description
}

func quoteCall(c session.Call) string { return "`" + excerpt(c.Label, 60) + "`" }
