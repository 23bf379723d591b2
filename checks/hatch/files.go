package hatch

import (
	"fmt"
	"slices"

	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/text"
)

func (s Subject) files(notes.SessionState) Check {
	ledger, profile := s.Session.Ledger(), s.profile()
	stale := ledger.Stale()
	if len(stale) > 0 {
		return symptom(func() string { return "changed by someone else: " + text.Paths(staleNames(stale), namesShown) })
	}
	old := slices.DeleteFunc(ledger.Written(), func(file session.File) bool { return s.Session.Turns-file.ReadTurn <= profile.FileStaleness })
	if len(old) > 0 {
		check := verdict(Degraded, fmt.Sprintf("modified, and last read over %d turns ago: %s", profile.FileStaleness, text.Paths(namesOf(old), namesShown)))
		check.aged = true
		return check
	}
	if ledger.Tracked() == 0 {
		return verdict(Unassessed, s.whyNoFiles())
	}
	return verdict(Healthy, text.Count(ledger.Tracked(), "file")+" tracked, none changed by someone else")
}

func (s Subject) whyNoFiles() string {
	if s.Session.Edits > 0 {
		return "no file is being followed on the disk"
	}
	return "no file read or written"
}

func staleNames(files []session.StaleFile) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
		if file.Gone {
			names[i] += " (deleted)"
		}
	}
	return names
}

func namesOf(files []session.File) []string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	return names
}
