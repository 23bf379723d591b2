package session

import (
	"slices"
	"strings"
	"time"
)

// Author is who changed a file.
type Author string

// The authors.
const (
	ByAgent        Author = "agent"     // through an edit tool, a command or a sub-agent
	ByFormatter    Author = "formatter" // a hook that rewrites what the agent has just written
	ByGit          Author = "git"       // a switch, pull, reset or stash
	ByOtherSession Author = "session"
	ByPerson       Author = "person"
	ByUnknown      Author = "unknown" // something of the agent's was running in the background
)

// Change is a change to a file that an event brought to light.
type Change struct {
	Name string
	By   Author
	Gone bool // it was deleted
}

// Edit is a file that the agent has changed. It may lie outside the work tree: see IsOutside.
type Edit struct {
	Name  string `json:"name"`
	Turn  int    `json:"turn,omitempty"` // of the latest change; 0 in an earlier session
	Count int    `json:"count,omitempty"`
	// Revision is Record.Revision after the latest change.
	Revision int `json:"revision,omitempty"`
	// Elsewhere is set if that was in a work tree which the session has since left, or in another folder.
	Elsewhere bool `json:"elsewhere,omitempty"`
}

// Version is a content that the agent gave a file, or found in it before that.
type Version struct {
	Name string `json:"name"`
	Sum  uint32 `json:"sum"`
	Call int    `json:"call"`
}

// StaleFile is one that changed outside the agent's calls since it last saw it.
type StaleFile struct {
	Name string `json:"name"`
	By   Author `json:"by"`
	Gone bool   `json:"gone,omitempty"`
	Told bool   `json:"told,omitempty"` // the model has heard so
}

// tracking is the part of the ledger that every call reads.
type tracking struct {
	Stale []StaleFile `json:"stale,omitempty"`
	// Suspects are looked at by the next event, wherever they stand in the table.
	Suspects []string `json:"suspects,omitempty"`
	SweepAt  int      `json:"sweep_at,omitempty"` // the row at which the rotating look goes on
	GitMark  string   `json:"git_mark,omitempty"` // when every file was last looked at

	Running         []runningCall `json:"running,omitempty"`
	BackgroundUntil time.Time     `json:"background_until,omitzero"`
	HelperSeen      time.Time     `json:"helper_seen,omitzero"` // when a sub-agent last showed itself

	// Echoes counts changes that came hard on the agent's own write of the file.
	// Reformats is set once one came before the person had their turn.
	Echoes    int  `json:"echoes,omitempty"`
	Reformats bool `json:"reformats,omitempty"`
}

// edits is the part that only an edit reads.
type edits struct {
	Files    []Edit    `json:"files,omitempty"`    // latest last
	Versions []Version `json:"versions,omitempty"` // oldest first
	Dropped  int       `json:"dropped,omitempty"`
}

const (
	trackingSection Section[tracking] = "ledger"
	editsSection    Section[edits]    = "ledger.edits"

	maxEdits     = 300
	maxVersions  = 24
	maxStale     = 200
	maxNameBytes = 400
)

// Ledger says which files a session has read and edited, and who else changed them.
type Ledger struct{ record *Record }

// Ledger returns the session's ledger.
func (r *Record) Ledger() Ledger { return Ledger{r} }

// Edits lists the files that the agent and its sub-agents changed, latest last.
func (l Ledger) Edits() []Edit { return editsSection.Of(l.record).Files }

// Edited is the names in Edits.
func (l Ledger) Edited() []string {
	var names []string
	for _, edit := range l.Edits() {
		names = append(names, edit.Name)
	}
	return names
}

// DroppedEdits counts the files that Edits no longer has room for.
func (l Ledger) DroppedEdits() int { return editsSection.Of(l.record).Dropped }

// Versions lists the contents of the files that the agent edited lately, oldest first.
func (l Ledger) Versions() []Version { return editsSection.Of(l.record).Versions }

// Tracked is the number of files that the agent relies on.
func (l Ledger) Tracked() int { return len(filesSection.Of(l.record).rows) }

// Written lists those of them that it has edited and that still exist, last used first.
func (l Ledger) Written() []File {
	table := filesSection.Of(l.record)
	var files []File
	for at := range table.rows {
		if file := table.get(at); file.Written && file.Stamp != 0 {
			files = append(files, file)
		}
	}
	return files
}

// Stale lists the files of which the agent holds an old copy. One that it knows
// to be deleted is left out, as it cannot be read again.
func (l Ledger) Stale() []StaleFile {
	return slices.DeleteFunc(slices.Clone(trackingSection.Of(l.record).Stale), func(file StaleFile) bool { return file.Gone && file.Told })
}

// MarkTold notes that the model has heard that these files are stale.
func (l Ledger) MarkTold(names []string) {
	stale := trackingSection.Of(l.record).Stale
	for i := range stale {
		stale[i].Told = stale[i].Told || slices.Contains(names, stale[i].Name)
	}
}

// Suspect has the next event look at these files, if the agent relies on them.
func (l Ledger) Suspect(names []string) {
	if len(names) == 0 {
		return
	}
	named := make(map[string]bool, len(names))
	for _, name := range names {
		named[name] = true
	}
	table := filesSection.Of(l.record)
	for at := range table.rows {
		if name := table.get(at).Name; named[name] {
			trackingSection.Of(l.record).suspect(name)
		}
	}
}

func (t *tracking) suspect(name string) { t.Suspects = appendLatest(t.Suspects, name, maxStale) }

func (t *tracking) staleAt(name string) int {
	return slices.IndexFunc(t.Stale, func(file StaleFile) bool { return file.Name == name })
}

func (t *tracking) refresh(name string) {
	t.Stale = slices.DeleteFunc(t.Stale, func(file StaleFile) bool { return file.Name == name })
}

func (e *edits) add(edit Edit) {
	if at := slices.IndexFunc(e.Files, func(other Edit) bool { return other.Name == edit.Name }); at >= 0 {
		edit.Count += e.Files[at].Count
		e.Files = slices.Delete(e.Files, at, at+1)
	} else if len(e.Files) == maxEdits {
		e.Dropped++
	}
	edit.Elsewhere = edit.Elsewhere || IsOutside(edit.Name)
	edit.Name = strings.Clone(edit.Name) // or it would keep a transcript's whole line alive
	e.Files = Latest(append(e.Files, edit), maxEdits)
}

func (e *edits) addVersion(name string, before, after uint32, call int) {
	isFirst := !slices.ContainsFunc(e.Versions, func(version Version) bool { return version.Name == name })
	if isFirst && before != 0 {
		e.Versions = append(e.Versions, Version{name, before, call})
	}
	e.Versions = Latest(append(e.Versions, Version{name, after, call}), maxVersions)
}

// isCopy reports whether the agent has just given another name this content, as a write through a link does.
func (e *edits) isCopy(name string, sum uint32) bool {
	return sum != 0 && slices.ContainsFunc(e.Versions, func(version Version) bool { return version.Sum == sum && version.Name != name })
}
