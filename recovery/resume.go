package recovery

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"coco/internal/brief"
	"coco/internal/cocoplus"
	"coco/internal/engine"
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

// ResumeRecorded is the task of the site's session, which was rebuilt from a transcript.
func (s Site) ResumeRecorded() *Resumption {
	return s.resumption(thread{id: s.Session.ID, state: s.Session}, true)
}

// thread is one session's task, from its state, its record or both.
type thread struct {
	id     string
	state  *session.Record
	saved  *record
	active time.Time
}

// isLive reports whether the session's own state has the story, which is then newer than any save.
func (t thread) isLive() bool { return t.state != nil && (t.saved == nil || t.state.Task() != "") }

func (t thread) story() session.Story {
	if t.isLive() {
		return t.state.Story()
	}
	return t.saved.Story
}

func (t thread) isCutOff() bool {
	latest, _ := t.story().Talk.Task().Latest()
	return latest.IsCutOff()
}

func (t thread) task() string { return t.story().Talk.Task().Request }

func (t thread) hasWork() bool { return t.saved != nil || t.state.HasWork() }

// Resume finds the task to carry on with. named asks for one session's. Otherwise
// it is the caller's own, unless that session has only just begun, and then the
// latest that got beyond talk.
func (s Site) Resume(named string, callerIsSession bool) (*Resumption, error) {
	if named != "" {
		if found, _ := session.NewStore(s.Workspace).Find(named, s.Now); found != nil {
			s.Session = found
		}
	}
	threads, fault := s.threads()
	pick := func(wanted func(thread) bool) int { return slices.IndexFunc(threads, wanted) }
	at := -1
	if named != "" {
		if at = pick(func(t thread) bool { return t.id == named }); at < 0 {
			begins := func(t thread) bool { return strings.HasPrefix(t.id, named) }
			if at = pick(begins); at >= 0 && slices.ContainsFunc(threads[at+1:], begins) {
				return nil, fmt.Errorf("several sessions start with %q; give more of the id", named)
			}
		}
		if at < 0 {
			return nil, cmp.Or(fault, fmt.Errorf("no session %q has a task in this work tree; leave out --session for the latest", named))
		}
	}
	own := func(t thread) bool { return callerIsSession && t.id == s.sessionID() }
	for _, wanted := range []func(thread) bool{
		func(t thread) bool { return own(t) && t.hasWork() },
		thread.hasWork,
	} {
		if at < 0 {
			at = pick(wanted)
		}
	}
	note, body, noteErr := cocoplus.ReadCheckpoint(s.Workspace.Path(workspace.CheckpointNote))
	if !errors.Is(noteErr, fs.ErrNotExist) {
		fault = errors.Join(fault, noteErr)
	}
	switch {
	case at >= 0:
	case noteErr == nil && (len(threads) == 0 || own(threads[0]) || note.Date.After(threads[0].active)):
		return &Resumption{Brief: s.briefFromNote(note, body), Session: note.Session, Snapshot: note.Snapshot, Fault: fault}, nil
	case len(threads) == 0:
		return &Resumption{}, fault
	default:
		at = max(pick(func(t thread) bool { return !own(t) }), 0)
	}
	return s.resumeThread(threads, at, fault), nil
}

func (s Site) resumeThread(threads []thread, at int, fault error) *Resumption {
	chosen := threads[at]
	s.catchUp(chosen)
	resumption := s.resumption(chosen, true)
	resumption.Fault = fault
	for i, other := range threads {
		if i != at && other.id != "" && other.hasWork() && other.task() != chosen.task() {
			resumption.Others = append(resumption.Others, other.id)
			resumption.OtherNames = append(resumption.OtherNames, session.Name(other.id, other.task()))
		}
	}
	return resumption
}

func (s Site) resumption(t thread, asked bool) *Resumption {
	gathered := s.briefOf(t, asked)
	resumption := &Resumption{Brief: gathered.Text(brief.OnRequest, nil), Session: t.id, Story: t.story(), gathered: gathered}
	if saved := s.checkpointOf(t); saved != nil {
		resumption.Snapshot = saved.Snapshot
	}
	return resumption
}

// catchUp takes in what a thread's transcript has gained since its last hook, such as the agent's last words.
func (s Site) catchUp(t thread) {
	if t.state != nil {
		_ = engine.CatchUp(t.state, s.Workspace) // its Record is enough, should the transcript be gone
	}
}

// threads lists the sessions that have a task or a record, last active first.
func (s Site) threads() ([]thread, error) {
	states, err := session.NewStore(s.Workspace).List(s.Now)
	if s.Session != nil && !slices.ContainsFunc(states, func(state *session.Record) bool { return state.ID == s.Session.ID }) {
		states = append(states, s.Session) // it is older than the list, or from elsewhere
	}
	var records []*record
	var fault error
	if folder, err := s.openRecords(); err == nil {
		records, fault = readRecords(folder)
		folder.Close()
	}
	var threads []thread
	for _, state := range states {
		t := thread{id: state.ID, state: state, active: state.LastActive}
		if at := slices.IndexFunc(records, func(saved *record) bool { return saved.Session == state.ID }); at >= 0 {
			t.saved = records[at]
			records = slices.Delete(records, at, at+1)
		}
		if t.saved != nil && t.saved.Time.After(t.active) {
			t.active = t.saved.Time
		}
		if t.saved != nil || state.Edits > 0 || state.Task() != "" {
			threads = append(threads, t)
		}
	}
	for _, saved := range records {
		threads = append(threads, thread{id: saved.Session, saved: saved, active: saved.Time})
	}
	slices.SortStableFunc(threads, func(a, b thread) int { return b.active.Compare(a.active) })
	return threads, errors.Join(fault, err)
}

// briefFromNote serves a fresh clone, or a checkpoint that CocoPlus wrote.
func (s Site) briefFromNote(note cocoplus.Checkpoint, body string) string {
	heading := prompt.BriefHeading + "\nThis machine has no record of the session. This is " + checkpointNotePath + ", written " + text.Ago(note.Date, s.Now) + ".\n\n"
	return heading + text.ClipMiddle(secret.Shown(body), brief.Limit-len(heading)) + "\n"
}
