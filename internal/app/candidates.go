package app

import (
	"errors"
	"fmt"

	"coco/internal/clock"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/text"
)

// candidateChars is the room for what a shell shows beside a candidate.
const candidateChars = 50

// SessionCandidates are the sessions for a shell to offer, each as "id<TAB>description".
func SessionCandidates() []string {
	records, _ := session.NewStore(anyFolder()).List(clock.Now())
	var found []string
	for _, record := range records {
		found = append(found, text.Line(session.ShortID(record.ID))+"\t"+session.Headline(record.Task(), candidateChars))
	}
	return found
}

// StepCandidates are the latest steps, in the same form.
func StepCandidates(req Request) []string {
	s, err := open(req, needs{folder: inSessionsFolder, session: noSession, quiet: true})
	if err != nil {
		return nil
	}
	place, err := s.archive().Find(s.ws)
	if err != nil {
		return nil
	}
	project, err := place.Project()
	if err != nil {
		return nil
	}
	steps, _ := project.Steps(history.Selection{}, ShownSteps)
	var found []string
	for _, step := range steps {
		found = append(found, step.ID+"\t"+text.Line(step.Title(candidateChars)))
	}
	return found
}

// SnapshotCandidates are the snapshots, in the same form.
func SnapshotCandidates(req Request) []string {
	s, err := open(req, needs{folder: inSessionsFolder, session: noSession, quiet: true})
	if err != nil {
		return nil
	}
	snapshots, _ := s.site().Snapshots()
	var found []string
	for _, snapshot := range snapshots {
		found = append(found, fmt.Sprintf("%s\t%s, %s", snapshot.ID, text.Line(string(snapshot.Kind)), text.Ago(snapshot.Time, s.now)))
	}
	return found
}

// NamesSession reports whether a stored session's id starts with the word.
func NamesSession(word string) bool {
	if word == "" {
		return false
	}
	_, err := session.NewStore(anyFolder()).Find(word, clock.Now())
	return !errors.Is(err, session.ErrNotFound)
}

// HasFolder reports whether the present folder is in a repository, or is one in which a session has run.
func HasFolder() bool {
	_, err := findFolder()
	return err == nil
}
