package session

import (
	"encoding/json"
	"strconv"
	"strings"

	"coco/internal/shell"
)

// upgradeWork moves what format 1 kept of calls and files into today's sections.
func (r *Record) upgradeWork() {
	var work Work
	if stored := r.Take("work"); stored != "" && json.Unmarshal([]byte(stored), &work) == nil {
		r.setWork(work.FromV1())
	}
	if stored, known := strings.CutPrefix(r.Take("hatch.trail"), "1\t"); known {
		r.upgradeTrail(version1Fields(strings.Split(stored, "\t")))
	}
	if stored, known := strings.CutPrefix(r.Take("hatch.files"), "1\t"); known {
		r.upgradeFiles(strings.Split(stored, "\t"))
	}
}

// FromV1 sorts out the tests and builds, which format 1 kept among the failed commands.
func (w Work) FromV1() Work {
	failing := w.Failing
	w.Failing = nil
	for _, failure := range failing {
		name := shell.Parse(failure.Command).Check
		if name == "" {
			w.Failing = append(w.Failing, failure)
			continue
		}
		w.Checks = append(w.Checks, Check{Name: name, Command: failure.Command, Failed: true, Gist: failure.Output, Reds: 1, Edited: failure.Edited})
	}
	return w
}

// version1Fields are numbers in hex, and texts that are quoted where they must be.
type version1Fields []string

func (f *version1Fields) text() (field string) {
	if len(*f) > 0 {
		field, *f = (*f)[0], (*f)[1:]
	}
	if strings.HasPrefix(field, `"`) {
		field, _ = strconv.Unquote(field)
	}
	return field
}

func (f *version1Fields) number() int {
	number, _ := strconv.ParseInt(f.text(), 16, 64)
	return int(number)
}

func (r *Record) upgradeTrail(fields version1Fields) {
	var head [10]int
	for i := range head {
		head[i] = fields.number()
	}
	list, counted := callsSection.Of(r), head[0]
	r.Revision, trackingSection.Of(r).Echoes, list.Delegations = r.Edits+head[1], head[2], Delegations{head[3], head[4]}
	for reply := range min(fields.number(), KeptCalls) {
		list.Recent = append(list.Recent, Call{
			Key: uint32(fields.number()), Target: uint32(fields.number()), Result: uint32(fields.number()), Revision: fields.number(),
			Failed: fields.number() == 1, Label: fields.text(), Line: fields.text(), Reply: reply + 1, Turn: r.Turns,
		})
	}
	edited := editsSection.Of(r)
	for range min(fields.number(), maxVersions) {
		sum, call, _ := fields.number(), fields.number(), fields.number()
		edited.Versions = append(edited.Versions, Version{fields.text(), uint32(sum), call + r.Calls - counted})
	}
}

// upgradeFiles reads rows of 24 hex digits (marks, read turn, stamp, sum) and a name.
func (r *Record) upgradeFiles(rows []string) {
	const written, outdated, told, gone, undecided = 1, 2, 4, 8, 16 | 32
	table, state := filesSection.Of(r), trackingSection.Of(r)
	for _, row := range rows {
		if len(row) <= 24 {
			continue
		}
		fields := version1Fields{row[:2], row[2:8], row[8:16], row[16:24], row[24:]}
		marks := fields.number()
		file := File{ReadTurn: fields.number(), Stamp: uint32(fields.number()), Sum: uint32(fields.number()), Name: fields.text(), Written: marks&written != 0}
		table.rows = append(table.rows, nil)
		table.set(len(table.rows)-1, file)
		if marks&outdated != 0 {
			state.Stale = append(state.Stale, StaleFile{Name: file.Name, By: ByUnknown, Gone: marks&gone != 0, Told: marks&told != 0})
		}
		if marks&undecided != 0 {
			state.suspect(file.Name)
		}
	}
}
