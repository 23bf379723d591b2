package watch

import (
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/workspace"
)

// formatterTime is how long after a write a change is put down to a formatter
// that the client or an editor ran.
const formatterTime = 10 * time.Second

func (o *observer) noteCall(call agent.Call, reviewed bool) {
	switch {
	case call.Kind == agent.Edit && call.Outcome == agent.Succeeded:
		for _, path := range call.Paths {
			o.noteWrite(path, reviewed)
		}
	case call.Outcome == agent.Refused:
	case call.Kind == agent.Shell, call.Kind == agent.Delegate, call.Kind == agent.OtherCall, call.Kind == agent.Edit:
		o.exposeFiles()
	}
}

func (o *observer) noteWrite(path string, reviewed bool) {
	name, inside := o.Workspace.Rel(path)
	if !inside || workspace.IsBookkeeping(name) || len(name) > maxNameBytes || strings.ContainsAny(name, "\t\n") {
		return
	}
	written := filesSection.Of(o.Session)
	if len(written.list) == 0 {
		written.gitMark = git.Open(o.Workspace).Mark()
	}
	written.list = slices.DeleteFunc(written.list, func(entry file) bool { return entry.name == name })
	entry := file{name: name, flags: unsealed}
	if !reviewed {
		entry.flags |= unjudged
	}
	var ok bool
	if entry.fingerprint, ok = takeFingerprint(path, fingerprint{}); ok && entry.size >= 0 {
		written.list = session.Latest(append(written.list, entry), maxFiles)
	}
}

// exposeFiles notes that the agent may have changed any file without saying which.
func (o *observer) exposeFiles() {
	if filesSection.Mentions(o.Session, unexposedMark) {
		written := filesSection.Of(o.Session)
		for i := range written.list {
			written.list[i].flags |= exposed
		}
	}
}

func (o *observer) forgetFiles() { filesSection.Of(o.Session).list = nil }

// sealFiles notes how the agent left its files at the end of a turn.
func (o *observer) sealFiles() {
	o.lookAtFiles(false)
	written := filesSection.Of(o.Session)
	for i := range written.list {
		written.list[i].flags &^= unsealed
	}
}

// judgeFiles counts what the person has left alone, now that they have had their turn.
func (o *observer) judgeFiles() {
	o.lookAtFiles(true)
	written := filesSection.Of(o.Session)
	for i := range written.list {
		if entry := &written.list[i]; entry.flags&unjudged != 0 {
			entry.flags = entry.flags&^unjudged | kept
			tallySection.Of(o.Session).Kept++
		}
	}
}

// lookAtFiles records the changes that only the person can have made, and takes
// all others as the new starting point. An edited file is the person's from then on.
func (o *observer) lookAtFiles(personsTurn bool) {
	written := filesSection.Of(o.Session)
	if len(written.list) == 0 {
		return
	}
	repo := git.Open(o.Workspace)
	gitMoved := repo.MovedFilesSince(written.gitMark)
	written.gitMark = repo.Mark()
	var remaining []file
	for _, entry := range written.list {
		now, ok := takeFingerprint(o.Workspace.Abs(entry.name), entry.fingerprint)
		justWritten := entry.flags&unsealed != 0 && time.Duration(now.modified-entry.modified) < formatterTime
		if !o.stopped.IsZero() && now.modified > o.stopped.Add(time.Second).UnixNano() {
			entry.flags &^= exposed // no command outlived the interrupt
		}
		switch {
		case !ok, now.sameContent(entry.fingerprint):
		case entry.flags&exposed != 0 && !personsTurn:
		case entry.flags&exposed != 0, gitMoved, o.writtenByAnotherSession(entry.name):
			entry.flags &^= unjudged // nobody can tell what the person made of it
		case justWritten && (!personsTurn || written.reformats):
			written.reformats = true
		default:
			o.add(Observation{Type: typeEdit, Modified: true})
			if entry.flags&kept != 0 {
				tallySection.Of(o.Session).Kept--
			}
			continue
		}
		if ok && now.size >= 0 {
			remaining = append(remaining, file{entry.name, now, entry.flags &^ exposed})
		}
	}
	written.list = remaining
}

func (o *observer) writtenByAnotherSession(name string) bool {
	if o.others == nil {
		o.others = map[string]bool{}
		states, _ := session.NewStore(o.Folder).List(o.Now)
		for _, other := range states {
			if other.ID != o.Session.ID && other.LastActive.After(o.Session.Started) {
				for _, edited := range other.Work().Edited {
					o.others[edited] = true
				}
			}
		}
	}
	return o.others[name]
}
