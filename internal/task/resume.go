package task

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"coco/internal/brief"
	"coco/internal/cocoplus"
	"coco/internal/prompt"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Resumption is a task to carry on with.
type Resumption struct {
	Brief    string // "" if there is nothing to resume
	Session  string // whose task it is; "" if no session's
	Snapshot string
	Story    session.Story
	// Elsewhere is the work tree of the task, if that is not the present one.
	Elsewhere string
	// Others are further sessions that have a task, latest first, and OtherNames the same for people.
	Others, OtherNames []string
	// Fault is damage that the brief could do without.
	Fault error

	gathered *brief.Brief // nil if Brief is only checkpoint.md
}

// Text is the brief for another occasion, in a size that fits.
func (r *Resumption) Text(occasion brief.Occasion, fits func(string) bool) string {
	if r.gathered == nil {
		return r.Brief
	}
	return r.gathered.Text(occasion, fits)
}

// FirstPrompt is the brief as a new session's first prompt. Its last line lets that session's hooks take the task over.
func (r *Resumption) FirstPrompt() string {
	if r.Session == "" {
		return r.Text(brief.PickingUp, nil)
	}
	return r.Text(brief.PickingUp, nil) + "\n" + prompt.BriefSource + text.Line(r.Session) + "."
}

// ResumeRecorded is the task of the keeper's session, which was rebuilt from a transcript.
func (k Keeper) ResumeRecorded() *Resumption {
	return k.resumption(thread{id: k.Session.ID, state: k.Session}, true)
}

// Resume finds the task to carry on with. named asks for one session's. Otherwise
// it is the caller's own, unless that session has only just begun, and then the
// latest that got beyond talk.
func (k Keeper) Resume(named string, callerIsSession bool) (*Resumption, error) {
	if named != "" {
		return k.resumeNamed(named)
	}
	threads, fault := k.threads()
	note, body, noteErr := cocoplus.ReadCheckpoint(k.Workspace.Path(workspace.CheckpointNote))
	if !errors.Is(noteErr, fs.ErrNotExist) {
		fault = errors.Join(fault, noteErr)
	}
	isOwn := func(t thread) bool { return callerIsSession && t.id == k.sessionID() }
	at := slices.IndexFunc(threads, func(t thread) bool { return isOwn(t) && t.hasWork() })
	if at < 0 {
		at = slices.IndexFunc(threads, thread.hasWork)
	}
	switch {
	case at >= 0:
	case noteErr == nil && (len(threads) == 0 || isOwn(threads[0]) || note.Date.After(threads[0].active)):
		return &Resumption{Brief: k.briefFromNote(note, body), Session: note.Session, Snapshot: note.Snapshot, Fault: fault}, nil
	case len(threads) == 0:
		return &Resumption{}, fault
	case isOwn(threads[0]) && len(threads) > 1:
		at = 1
	default:
		at = 0
	}
	return k.resumeThread(threads, at, fault), nil
}

// resumeNamed follows a session to its own work tree, where its files are.
func (k Keeper) resumeNamed(id string) (*Resumption, error) {
	here := k.Workspace.Root
	if found, _ := session.NewStore(k.Workspace).Find(id, k.Now); found != nil {
		k.Session = found
		if found.Root != here && workspace.Exists(found.Root) {
			k.Workspace = workspace.At(found.Root)
		}
	}
	threads, fault := k.threads()
	begins := func(t thread) bool { return strings.HasPrefix(t.id, id) }
	at := slices.IndexFunc(threads, func(t thread) bool { return t.id == id })
	if at < 0 {
		at = slices.IndexFunc(threads, begins)
	}
	switch {
	case at < 0:
		return nil, cmp.Or(fault, fmt.Errorf("no session %q has a task in this work tree; leave out --session for the latest", id))
	case threads[at].id != id && slices.ContainsFunc(threads[at+1:], begins):
		return nil, fmt.Errorf("several sessions start with %q; give more of the id", id)
	}
	resumption := k.resumeThread(threads, at, fault)
	if k.Workspace.Root != here {
		resumption.Elsewhere = k.Workspace.Root
		resumption.gathered.NameTree(k.Workspace.Root)
		resumption.Brief = resumption.Text(brief.OnRequest, nil)
	}
	return resumption, nil
}

func (k Keeper) resumeThread(threads []thread, at int, fault error) *Resumption {
	chosen := threads[at]
	k.catchUp(chosen)
	resumption := k.resumption(chosen, true)
	resumption.Fault = fault
	for i, other := range threads {
		if i != at && other.id != "" && other.hasWork() && other.task() != chosen.task() {
			resumption.Others = append(resumption.Others, other.id)
			resumption.OtherNames = append(resumption.OtherNames, session.Name(other.id, other.task()))
		}
	}
	return resumption
}

func (k Keeper) resumption(t thread, asked bool) *Resumption {
	gathered := k.briefOf(t, asked)
	resumption := &Resumption{Brief: gathered.Text(brief.OnRequest, nil), Session: t.id, Story: t.story(), gathered: gathered}
	if saved := k.checkpointOf(t); saved != nil {
		resumption.Snapshot = saved.Snapshot
	}
	return resumption
}

// briefFromNote serves a fresh clone, or a checkpoint that CocoPlus wrote.
func (k Keeper) briefFromNote(note cocoplus.Checkpoint, body string) string {
	const notePath = workspace.FolderName + "/" + workspace.CheckpointNote
	heading := prompt.BriefHeading + "\nThis machine has no record of the session. This is " + notePath + ", written " + text.Ago(note.Date, k.Now) + ".\n\n"
	return heading + text.ClipMiddle(secret.Shown(body), brief.Limit-len(heading)) + "\n"
}

// ResumeCommand names the session only where another's task would be the default.
func (k Keeper) ResumeCommand(sessionID string) string {
	threads, _ := k.threads()
	byDefault := slices.IndexFunc(threads, thread.hasWork)
	named := slices.IndexFunc(threads, func(t thread) bool { return t.id == sessionID })
	// An id that is its own file name is also safe in a command.
	if named < 0 || byDefault < 0 || session.Stem(sessionID) != sessionID || threads[named].task() == threads[byDefault].task() {
		return "coco resume"
	}
	return "coco resume --session " + sessionID
}
