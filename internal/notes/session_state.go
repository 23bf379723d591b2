// Package notes reads and updates .agent/SESSION.md and .agent/HANDOFF.json,
// with the codebase brief and the waivers that go with them. Whatever else
// their owner has written in them stays.
package notes

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/clock"
	"coco/internal/userfile"
)

// Work-tree names of the session files.
const (
	AgentFolder = ".agent"
	SessionFile = AgentFolder + "/SESSION.md"
	HandoffFile = AgentFolder + "/HANDOFF.json"
	BriefFile   = AgentFolder + "/codebase-brief.md"
)

// InUse reports whether a work tree keeps session files. An .agent folder with
// only another tool's rules, workflows or skills in it does not count.
func InUse(root string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(root, name))
		return err == nil
	}
	info, err := os.Stat(filepath.Join(root, AgentFolder))
	return err == nil && info.IsDir() && (slices.ContainsFunc([]string{SessionFile, HandoffFile, BriefFile}, has) ||
		!slices.ContainsFunc([]string{AgentFolder + "/rules", AgentFolder + "/workflows", AgentFolder + "/skills"}, has))
}

// Record is what a session file says. Entries are distinct, wrapped lines are
// joined, and placeholders are left out.
type Record struct {
	Task, Phase, NextAction, Workspace string

	Decisions, FilesTouched, OpenQuestions, Blockers, FailedHypotheses []string

	Context   []string // what is written under Current Context
	BriefPath string   // the frontmatter's brief-path
}

// entryList ties a section of SESSION.md to its array in HANDOFF.json.
type entryList struct {
	topic   topic
	key     string
	parts   []string // the keys of an element; none if it is a string
	entries *[]string
}

func (r *Record) lists() []entryList {
	return []entryList{
		{decisions, "decisions", []string{"decision", "rationale"}, &r.Decisions},
		{filesTouched, "files-touched", nil, &r.FilesTouched},
		{openQuestions, "open-questions", nil, &r.OpenQuestions},
		{blockers, "blockers", nil, &r.Blockers},
		{failedHypotheses, "failed-hypotheses", []string{"hypothesis", "observation", "ruled-out-because"}, &r.FailedHypotheses},
	}
}

// StateFile is one of the two session files.
type StateFile struct {
	Record
	// Usable is false for a file that is absent, or has a Fault.
	Usable bool
	Fault  error

	// Updated is zero if the file gives no date, or DateFault says why not.
	Updated   time.Time
	DateFault error

	// ByCoco is set on a HANDOFF.json that coco wrote, and Paired if it wrote SESSION.md with it.
	ByCoco, Paired bool

	DateLine, HypothesesLine, ContextLine int // 0 where there is none
}

// SessionState is .agent/SESSION.md and .agent/HANDOFF.json, read together.
type SessionState struct {
	// Record is the two merged: the newer leads, and the other fills its gaps.
	Record
	Sources []string // work-tree names of the files that were used

	Session, Handoff StateFile
	// HandoffCurrent is set when HANDOFF.json is known to be at least as new as SESSION.md.
	HandoffCurrent bool
}

// ReadSessionState reads the session files of a work tree. It never fails: a
// file that cannot be used has a Fault and counts as absent.
func ReadSessionState(root string) SessionState {
	content, sessionErr := userfile.Read(filepath.Join(root, SessionFile))
	handoff, handoffErr := userfile.ReadJSON(filepath.Join(root, HandoffFile))
	var doc sessionDoc
	var state SessionState
	if sessionErr == nil {
		doc = parseSessionDoc(content)
		sessionErr = doc.check(content)
	}
	state.Session.Fault = userfile.Fault(SessionFile, sessionErr)
	if sessionErr == nil {
		state.Session, state.Sources = doc.stateFile(), []string{SessionFile}
	}
	parsed := gjson.Parse(handoff)
	if handoffErr == nil {
		handoffErr = checkHandoff(HandoffFile, parsed)
	}
	state.Handoff.Fault = userfile.Fault(HandoffFile, handoffErr)
	if handoffErr == nil {
		state.Handoff = StateFile{Record: handoffRecord(parsed), Usable: true}
		state.Handoff.Updated, state.Handoff.DateFault = clock.Parse(parsed.Get(updatedKey).Str)
		state.Sources = append(state.Sources, HandoffFile)
		sum := parsed.Get(sessionSumKey).Str
		state.Handoff.ByCoco, state.Handoff.Paired = parsed.Get(sessionSumKey).Exists(), sum != ""
		order := state.Handoff.Updated.Compare(state.Session.Updated)
		state.HandoffCurrent = !state.Session.Updated.IsZero() && (order > 0 || (order == 0 && (sum == "" || sum == checksum(content))))
	}
	state.merge(doc)
	return state
}

// With returns the state as it would be if the files also listed these failed hypotheses.
func (s SessionState) With(hypotheses []string) SessionState {
	for _, record := range []*Record{&s.Record, &s.Session.Record, &s.Handoff.Record} {
		record.FailedHypotheses = joined(record.FailedHypotheses, hypotheses...)
	}
	return s
}

func (d sessionDoc) check(content string) error {
	if strings.Contains(content, "\x00") {
		return &userfile.Error{Path: SessionFile, Cause: "is not a text file; move it out of the way"}
	}
	return userfile.CheckNesting(SessionFile, strings.Join(d.lines[:d.header.End], "\n"))
}

func (d sessionDoc) stateFile() StateFile {
	file := StateFile{Record: d.record(), Usable: true}
	var written string
	written, file.DateLine = d.updated()
	if written != "" {
		file.Updated, file.DateFault = clock.Parse(written)
	}
	found := d.under(failedHypotheses)
	if len(found) > 0 {
		file.HypothesesLine = found[0].Line
	}
	found = d.under(currentContext)
	if len(found) > 0 {
		file.ContextLine = found[0].Line
	}
	return file
}

func (s *SessionState) merge(doc sessionDoc) {
	handoffLeads := s.HandoffCurrent && s.Handoff.Updated.After(s.Session.Updated)
	lead, other := s.Session.Record, s.Handoff.Record
	if handoffLeads {
		lead, other = other, lead
	}
	s.Record = Record{
		Task: cmp.Or(lead.Task, other.Task), Phase: cmp.Or(lead.Phase, other.Phase),
		NextAction: cmp.Or(lead.NextAction, other.NextAction), Workspace: cmp.Or(lead.Workspace, other.Workspace),
		Context: s.Session.Context, BriefPath: s.Session.BriefPath,
	}
	for i, list := range s.lists() {
		*list.entries = *s.Session.lists()[i].entries
		// What an older HANDOFF.json has beyond a section has since been struck out.
		if handoffLeads || len(doc.under(list.topic)) == 0 {
			*list.entries = slices.Concat(*list.entries, lacking(*list.entries, *s.Handoff.lists()[i].entries))
		}
	}
}
