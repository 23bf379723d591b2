package ctx

import (
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"coco/internal/notes"
)

// WaiverStatus is whether a waiver holds.
type WaiverStatus string

// The states of a waiver.
const (
	Active  WaiverStatus = "active"
	Expired WaiverStatus = "expired"
	Invalid WaiverStatus = "invalid"
)

// Waiver is one that bears on a finding.
type Waiver struct {
	notes.Waiver
	Status WaiverStatus
}

// maxWaiverFiles bounds the changed files that are searched for inline waivers.
const maxWaiverFiles = 20

func (r *Report) waive(facts Facts) {
	waivers, err := notes.ReadWaivers(facts.Root)
	if err != nil {
		r.Problems = append(r.Problems, err)
	}
	sources := facts.Change.sources
	for _, name := range append([]string{notes.SessionFile}, sources[:min(len(sources), maxWaiverFiles)]...) {
		waivers = append(waivers, notes.ReadInlineWaivers(facts.Root, name)...)
	}
	for i, rule := range rules() {
		outcome := &r.Outcomes[i]
		for _, waiver := range waivers {
			if outcome.Status != Warned || (waiver.Rule != rule.id && waiver.Rule != rule.alias) {
				continue
			}
			status := waiverStatus(waiver, facts.Now)
			if status != Invalid && !covers(waiver, outcome.Finding.Path) && !coversAll(waiver, sources) {
				continue
			}
			waiver.Rule = rule.id
			r.Waivers = append(r.Waivers, Waiver{waiver, status})
			if status == Active {
				outcome.Status, outcome.Reason = Waived, "by "+waiver.ID+" until "+waiver.Expiry.Format(time.DateOnly)
			}
		}
	}
}

// waiverStatus counts a waiver as expired on its expiry day.
func waiverStatus(waiver notes.Waiver, now time.Time) WaiverStatus {
	switch {
	case waiver.Fault != "":
		return Invalid
	case now.Before(waiver.Expiry.Truncate(24 * time.Hour)):
		return Active
	}
	return Expired
}

func covers(waiver notes.Waiver, name string) bool {
	return slices.ContainsFunc(waiver.Scopes, func(scope string) bool {
		matches, _ := doublestar.Match(scope, name) // a malformed glob may still be a plain name
		return matches || name == scope || strings.HasPrefix(name, scope+"/")
	})
}

func coversAll(waiver notes.Waiver, names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !covers(waiver, name) })
}
