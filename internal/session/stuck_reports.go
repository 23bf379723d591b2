package session

import (
	"cmp"
	"slices"

	"coco/internal/prompt"
)

// reports follows the prompts that report trouble, while they come close together.
type reports struct {
	Stretch
	Recent []report `json:"recent,omitempty"`
	// Confirmed is set once they are known to be about one trouble.
	Confirmed bool `json:"confirmed,omitempty"`
}

type report struct {
	prompt.Complaint
	Words    string `json:"words"`
	Turn     int    `json:"turn"`
	Revision int    `json:"revision,omitempty"`
	// Tied is set if its words show it to be about the same trouble as an earlier one.
	Tied bool `json:"tied,omitempty"`
}

const (
	reportsSection Section[reports] = "stuck.reports"

	// maxReportGap is in turns, and leaves room for a question and a "yes" between two reports.
	maxReportGap = 4
	// maxStillGap is how far back a "still" reaches.
	maxStillGap = 8
	// unrelatedLimit is how many fixes in a row, each met by a report, need nothing else in common.
	unrelatedLimit = 3
	maxReports     = 4
	maxReportChars = 300
)

// followPrompt takes in a person's prompt, once its turn has begun.
func (r *Record) followPrompt(typed prompt.Prompt) {
	if !typed.Continues() {
		rereadsSection.clear(r) // reading for one question after another is no loop
	}
	complaint := typed.Complaint()
	gap := maxReportGap
	if complaint.Persists {
		gap = maxStillGap
	}
	isClosed := complaint.Reports && len(r.reportsWithin(gap)) == 0 || len(r.reportsWithin(maxStillGap)) == 0
	if complaint.Settled || isClosed {
		reportsSection.clear(r)
	}
	this := report{Complaint: complaint, Words: keep(typed.Words, maxReportChars), Turn: r.Turns, Revision: r.Revision}
	// Straight after a report, a "no" or a bare screenshot is another. So is the same log, pasted again.
	last := Latest(r.reportsWithin(1), 1)
	isFollowUp := len(last) > 0 && last[0].Reports && (complaint.Objects || typed.Words == "")
	if complaint.Reports || isFollowUp || slices.ContainsFunc(r.reportsWithin(maxReportGap), this.echoes) {
		r.addReport(this)
	}
}

func (r *Record) addReport(this report) {
	state := reportsSection.Of(r)
	fix, tried := r.fixBefore(this, state.Recent)
	this.Tied = this.Persists || slices.ContainsFunc(state.Recent, this.repeats)
	reworked := slices.ContainsFunc(state.Attempts, func(earlier Attempt) bool {
		return slices.ContainsFunc(earlier.Files, func(name string) bool { return slices.Contains(fix.Files, name) })
	})
	// The last report was of other trouble after all, if nothing tied it and its fix lay elsewhere.
	last := Latest(state.Recent, 1)
	if state.Confirmed && len(last) > 0 && !last[0].Tied && len(fix.Files) > 0 && !reworked {
		*state = reports{Recent: last}
	}
	switch {
	case !this.Tied && fix.accepted: // this is other trouble
		*state = reports{}
	case tried:
		if state.Count == 0 {
			state.Stretch = Stretch{Sign: Reported, Turn: fix.turn, Call: r.Calls - fix.did.Calls}
		}
		if state.Confirmed && !this.Tied && !reworked {
			state.Grace++ // it may be other trouble, and so makes nothing worse
		}
		state.add(fix.Attempt)
	}
	state.Confirmed = state.Confirmed || state.Count > 1 && (this.Tied || reworked) || state.Count >= unrelatedLimit
	state.Recent = Latest(append(state.Recent, this), maxReports)
}

// forgetReport drops the words of a prompt that was withdrawn. The stretch goes
// on, as such a prompt is mostly typed again, and must not begin a new one.
func (r *Record) forgetReport(turn int) {
	if reportsSection.IsEmpty(r) {
		return
	}
	state := reportsSection.Of(r)
	at := slices.IndexFunc(state.Recent, func(given report) bool { return given.Turn == turn })
	if at < 0 {
		return
	}
	quoted := keepLine(state.Recent[at].Words)
	state.Recent[at].Words = ""
	for i, attempt := range state.Attempts {
		if attempt.Outcome == quoted {
			state.Attempts[i].Outcome = ""
		}
	}
}

func (r report) echoes(earlier report) bool {
	return earlier.Reports && prompt.Echoes(r.Words, earlier.Words)
}

func (r report) repeats(earlier report) bool {
	return r.SharesError(earlier.Complaint) || r.echoes(earlier) || prompt.Resembles(r.Words, earlier.Words)
}

// fix is what the agent did between two reports.
type fix struct {
	Attempt
	turn int // the first in which it did anything
	did  Tally
	// accepted is set if the person then asked for a commit.
	accepted bool
}

// fixBefore reports whether the agent did something about the last report, and
// was not cut off. A first report speaks of the last work done if it says "still",
// or takes up the words of that request.
func (r *Record) fixBefore(this report, earlier []report) (done fix, tried bool) {
	turns := r.Talk().Own()
	from, revision := this.Turn, 0
	if len(earlier) > 0 {
		from, revision = earlier[len(earlier)-1].Turn, earlier[len(earlier)-1].Revision
	} else if work, found := lastWorkBefore(turns, this.Turn); found && (this.Persists || prompt.Resembles(this.Words, keep(work.Words, maxReportChars))) {
		from = work.Number
	}
	for _, turn := range turns {
		if turn.Number < from || turn.Number >= this.Turn {
			continue
		}
		done.did = done.did.Plus(turn.Did)
		done.accepted = done.accepted || turn.Did.Commits > 0 && turn.Did.Edits == 0
		// Mere advice is an attempt only if the person says that it did not help.
		answered := turn.Ending == Answered && (turn.Did.Calls > 0 || this.Persists)
		if turn.Did.Edits > 0 || answered && done.did.Edits == 0 {
			tried, done.turn, done.Idea = true, cmp.Or(done.turn, turn.Number), turn.Said
		}
	}
	done.Files, done.Outcome = r.editedSince(revision, from), this.Words
	return done, tried
}

// lastWorkBefore is the latest turn that edited, or else made a call, shortly before another.
func lastWorkBefore(turns []Turn, number int) (work Turn, found bool) {
	for _, turn := range slices.Backward(turns) {
		switch {
		case turn.Number < number-2:
			return work, found
		case turn.Did.Edits > 0:
			return turn, true
		case turn.Did.Calls > 0 && !found:
			work, found = turn, true
		}
	}
	return work, found
}

// reportsWithin returns the recent reports, if the last came no more than so many turns ago.
func (r *Record) reportsWithin(turns int) []report {
	if reportsSection.IsEmpty(r) {
		return nil
	}
	recent := reportsSection.Of(r).Recent
	if len(recent) == 0 || r.Turns-recent[len(recent)-1].Turn > turns {
		return nil
	}
	return recent
}

func (r *Record) reported() []Stretch {
	if len(r.reportsWithin(maxReportGap)) == 0 || !reportsSection.Of(r).Confirmed {
		return nil
	}
	return []Stretch{reportsSection.Of(r).Stretch}
}
