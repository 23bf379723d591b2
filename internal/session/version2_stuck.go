package session

import (
	"bytes"
	"encoding/json"
)

// version2Stretch is a stretch as format 2 kept it: each sign in a section
// of its own, with fields of its own, and no depth.
type version2Stretch struct {
	Stretch
	Grace int `json:"grace"` // attempts that did not count towards its depth
	// Of a red command.
	LastCall int `json:"last_call"`
	LastTurn int `json:"last_turn"`
	Revision int `json:"revision"`
	// Of compactions.
	Edits int `json:"edits"`
	Calls int `json:"calls"`
	// Of reports.
	Confirmed bool     `json:"confirmed"`
	Recent    []Moment `json:"recent"`
}

// upgradeStretches gathers those sections into today's one. What cannot be read is left out, as it was then.
func (r *Record) upgradeStretches() {
	var reports, rereads version2Stretch
	var reds []version2Stretch
	var loops struct{ Cycle, Errors version2Stretch }
	read := func(stored string, into any) {
		if stored != "" {
			_ = json.Unmarshal([]byte(stored), into)
		}
	}
	read(r.Take("stuck.reports"), &reports)
	read(r.Take("stuck.reds"), &reds)
	read(r.Take("stuck.rereads"), &rereads)
	if part := r.section(string(callsSection)); part != nil && bytes.Contains(part.stored, []byte(`{"sign":`)) {
		read(string(part.stored), &loops)
		callsSection.Of(r) // so that it is written back without them
	}

	// The numbers are those by which that format's reader judged.
	if last := Latest(reports.Recent, 1); reports.Confirmed && len(last) == 1 && r.Turns-last[0].Turn <= 4 {
		r.upgradeStretch(reports, last[0], 2, 2)
	}
	for _, red := range reds {
		if r.Calls-red.LastCall <= 50 && r.Turns-red.LastTurn <= 3 {
			r.upgradeStretch(red, Moment{Turn: red.LastTurn, Call: red.LastCall, Revision: red.Revision}, 4, 3)
		}
	}
	if loops.Cycle.Turn == r.Turns {
		r.upgradeStretch(loops.Cycle, r.Moment(), 6, 10)
	}
	if loops.Errors.Turn == r.Turns {
		r.upgradeStretch(loops.Errors, r.Moment(), 5, 10)
	}
	if rereads.Edits == r.Edits {
		r.upgradeStretch(rereads, Moment{Turn: r.Turns, Call: rereads.Calls, Edits: rereads.Edits}, 3, 1)
	}
}

func (r *Record) upgradeStretch(old version2Stretch, last Moment, from, step int) {
	if old.Sign == "" {
		return
	}
	stretch := old.Stretch
	stretch.Last = last
	if beyond := stretch.Count - old.Grace - from; beyond >= 0 {
		stretch.Depth = 1 + beyond/step
	}
	stretches := StretchesSection.Of(r)
	*stretches = append(*stretches, stretch)
}
