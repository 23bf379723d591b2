package watch

import (
	"slices"
	"strings"

	"coco/internal/session"
)

// Level is a reading of Delegation Intensity or of Review Depth; "" is unknown.
type Level string

const (
	low      Level = "low"
	moderate Level = "moderate"
	adequate Level = "adequate"
	high     Level = "high"
)

const (
	minObservations = 5
	quickSeconds    = 5

	highPercent         = 90
	highParallelPercent = 75
	lowPercent          = 40
)

// Summary is a session's collaboration profile.
type Summary struct {
	Zone              int // 0 on too little data
	Delegation, Depth Level
	Observations      []Observation // oldest first
	// Accepted counts the observations in which an output was accepted unchanged,
	// and Kept the files that were written with no prompt and left as they were.
	Accepted, Kept int
	Parallel       bool
	Notable        []Notable // in Zone 1 only
	Damaged        int       // log lines that were skipped

	outputs, engaged, quick int
	timed, timedBlocking    []int
}

// Notable is a BLOCKING finding that was passed in under 5 seconds.
type Notable struct {
	Report  string `json:"report"`
	Finding string `json:"finding"`
	Seconds int    `json:"elapsed_seconds"`
}

// Summarize works out the profile, with the changes found since the last hook.
// It stores nothing. With an error, the summary is of what could be read.
func Summarize(site Site, found []session.Change) (Summary, error) {
	seen, damaged, err := site.Log().read()
	var facts tally
	if site.Session != nil {
		o := observer{Site: site}
		o.settle()
		o.noteChanges(found, false)
		o.judgeFiles()
		seen, facts = append(revise(seen, o.revised), o.added...), *tallySection.Of(site.Session)
	}
	summary := summarize(seen, facts)
	summary.Damaged = damaged
	return summary, err
}

func summarize(seen []Observation, facts tally) Summary {
	slices.SortStableFunc(seen, func(a, b Observation) int { return int(a.Time.Unix() - b.Time.Unix()) })
	s := Summary{Observations: seen, Kept: facts.Kept, Parallel: facts.Parallel}
	var notable []Notable
	for _, one := range seen {
		s.count(one)
		if one.Blocking && !one.Modified && one.isQuick() {
			for id := range strings.SplitSeq(one.Finding, ",") {
				notable = append(notable, Notable{one.Report, id, *one.Seconds})
			}
		}
	}
	if len(seen) < minObservations || s.outputs+s.Kept == 0 {
		return s
	}
	s.Delegation, s.Depth = s.delegation(), s.depth()
	switch {
	case s.Delegation == high && s.Depth == low:
		s.Zone, s.Notable = 1, notable
	case s.Delegation == low && s.Depth == high:
		s.Zone = 3
	default:
		s.Zone = 2
	}
	return s
}

func (o Observation) isQuick() bool { return o.Seconds != nil && *o.Seconds < quickSeconds }

func (s *Summary) count(one Observation) {
	if one.Type != typeDeclaration { // it answers no output
		s.outputs++
		if !one.Modified {
			s.Accepted++
		}
	}
	// CocoPlus asks for a classification only when it splits the work up.
	s.Parallel = s.Parallel || one.Type == typeClassification || one.Type == typeOverride
	if one.Modified || one.Reasoning {
		s.engaged++
	} else if one.isQuick() {
		s.quick++
	}
	if one.Seconds != nil {
		s.timed = append(s.timed, *one.Seconds)
		if one.Blocking {
			s.timedBlocking = append(s.timedBlocking, *one.Seconds)
		}
	}
}

func (s *Summary) delegation() Level {
	unchanged, all := 100*(s.Accepted+s.Kept), s.outputs+s.Kept
	switch {
	case unchanged >= highPercent*all, s.Parallel && unchanged >= highParallelPercent*all:
		return high
	case unchanged < lowPercent*all:
		return low
	}
	return moderate
}

// depth weighs every observation for High, since an edit is never timed.
func (s *Summary) depth() Level {
	switch {
	case 2*s.engaged > len(s.Observations):
		return high
	case 2*s.quick > len(s.timed):
		return low
	}
	return adequate
}
