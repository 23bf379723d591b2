package history

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// A hook leaves each call and edit in a file of its own, so that it needs no lock.
const (
	pendingDir = "pending"
	callPrefix = "call-"
	editPrefix = "edit-"

	maxCommandBytes = 32 << 10
)

// call is a shell or MCP call whose changes have yet to be looked for. Each place that it reaches has its own note of it.
type call struct {
	Author
	Tool     string        `json:"tool,omitempty"`
	Command  string        `json:"command,omitempty"`
	Dir      snapshot.Path `json:"dir"`
	SubAgent bool          `json:"sub_agent,omitempty"`
	intent
	// Places are the tops of all that it reaches, with the agent's own first.
	Places []snapshot.Path `json:"places,omitempty"`

	// Began is by the real clock, as files' times are.
	Began time.Time `json:"began"`
	// Ended is set if it is over, and there was no time to look. EndedAt is when.
	Ended   bool      `json:"ended,omitempty"`
	EndedAt time.Time `json:"ended_at,omitzero"`
	// Background is set if it is over, but something that it started goes on. Outlasted is set once its turn is over too.
	Background bool `json:"background,omitempty"`
	Outlasted  bool `json:"outlasted,omitempty"`

	// Unseen is why no look came just before it. Stirred is set once a look has found that anything was written.
	Unseen  string `json:"unseen,omitempty"`
	Stirred bool   `json:"stirred,omitempty"`
	// IsNarrow is set if the look before it took in only the files that it spells out.
	IsNarrow bool `json:"narrow,omitempty"`
	// Held names the files and folders that its hold has, and Absent those elsewhere that it may make.
	Held   []snapshot.Path `json:"held,omitempty"`
	Absent []snapshot.Path `json:"absent,omitempty"`
	// Found lists the files that looks on other occasions put down to it.
	Found []snapshot.Path `json:"found,omitempty"`
	// Mark is where the history stood when a check began.
	Mark session.Mark `json:"mark,omitzero"`

	key   string
	shell shell.Command
	// isHalfRead is set if time ran out before all its targets were found.
	isHalfRead bool
	// ran is when it really began, after any wait for permission; zero if unknown.
	ran time.Time
}

// keyOf is the same for a call at its start and at its end.
func keyOf(sessionID string, tool agent.Call) string {
	if tool.ID == "" {
		return digest(sessionID, tool.Tool, tool.Command, tool.Paths)
	}
	return digest(sessionID, tool.ID)
}

func noteOf(key string) string { return pendingDir + "/" + callPrefix + key }

// leave stores the note of a call. If the state folder is full or read-only,
// the note goes among the temporary files, so that a later undo knows of the call.
func (h *History) leave(c *call) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err = h.folder.WriteFile(noteOf(c.key), data); err == nil {
		return nil
	}
	if spare, spareErr := workspace.OpenSpare(true); spareErr == nil {
		defer spare.Close()
		_ = spare.WriteFile(h.spareName(noteOf(c.key)), data) // the user hears of the cause in any case
	}
	return UnwritableError{err}
}

func (h *History) spareName(name string) string { return digest(h.key) + "/" + name }

// eachNoteFolder visits the folders that may have notes of calls, each with the names that they have there.
func (h *History) eachNoteFolder(visit func(folder *workspace.Folder, nameOf func(string) string)) {
	visit(h.folder, func(name string) string { return name })
	if spare, err := workspace.OpenSpare(false); err == nil {
		defer spare.Close()
		visit(spare, h.spareName)
	}
}

// forget removes a call's note and its hold. The note goes first, as half a hold would read as files that could not be held.
func (h *History) forget(key string) {
	h.eachNoteFolder(func(folder *workspace.Folder, nameOf func(string) string) { _ = folder.Remove(nameOf(noteOf(key))) })
	h.letGo(key)
}

// readCall returns nil if there is no note, or none that can be read.
func (h *History) readCall(key string) (found *call) {
	h.eachNoteFolder(func(folder *workspace.Folder, nameOf func(string) string) {
		c := &call{key: key}
		if data, err := folder.ReadFile(nameOf(noteOf(key))); err == nil && json.Unmarshal(data, c) == nil {
			found = c
		}
	})
	return found
}

// openCalls returns the calls that have begun, oldest first, but for some that end now.
func (h *History) openCalls(ending ...*call) (calls []*call) {
	var keys []string
	h.eachNoteFolder(func(folder *workspace.Folder, nameOf func(string) string) {
		keys = append(keys, namesAfter(folder, nameOf(pendingDir), callPrefix)...)
	})
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		c := h.readCall(key)
		if c == nil {
			h.forget(key)
			continue
		}
		if at := slices.IndexFunc(ending, func(other *call) bool { return other.key == key }); at >= 0 {
			// A parallel look may have added to it, while this one waited for the lock.
			ending[at].Found, ending[at].Stirred = c.Found, c.Stirred
			continue
		}
		c.shell = agent.Call{Tool: c.Tool, Command: c.Command}.Parsed()
		calls = append(calls, c)
	}
	slices.SortFunc(calls, func(a, b *call) int { return a.Began.Compare(b.Began) })
	return calls
}

// namesAfter lists what follows a prefix in the names in a folder, in their order.
func namesAfter(folder *workspace.Folder, dir, prefix string) (rests []string) {
	entries, _ := folder.ReadDir(dir) // it need not exist
	for _, entry := range entries {
		if rest, found := strings.CutPrefix(entry.Name(), prefix); found {
			rests = append(rests, rest)
		}
	}
	return rests
}

// isKnownToDestroy is false for a script, which may all the same.
func (c *call) isKnownToDestroy() bool { return c.shell.Destroys || c.removes() }

// mayDestroyRepository is false for a call that spells out other files.
func (c *call) mayDestroyRepository(ws *workspace.Workspace) bool {
	return c.isKnownToDestroy() && (!c.Spelled || c.mayChange(ws.CommonDir) || c.leadsThrough(ws.CommonDir))
}

func (c *call) removes() bool {
	return slices.ContainsFunc(c.Targets, func(t target) bool { return t.Use == shell.Removed })
}

// isUpkeep recognises a test, a build or an install.
func (c *call) isUpkeep() bool { return c.shell.OnlyUpkeep }

// isSameAgentAs is false for two sub-agents of one session, and cannot tell if they are one.
func (c *call) isSameAgentAs(other *call) bool {
	return c.Session == other.Session && !c.SubAgent && !other.SubAgent
}

// mentions reports whether the call's text has a file's name anywhere, as in a script that edits it.
func (c *call) mentions(file snapshot.Path) bool { return hasName(c.Command, path.Base(string(file))) }

func hasName(text, name string) bool {
	for rest := text; name != "" && strings.Contains(rest, name); {
		before, after, _ := strings.Cut(rest, name)
		if !continuesName(before, len(before)-1) && !continuesName(after, 0) {
			return true
		}
		rest = after
	}
	return false
}

func continuesName(text string, at int) bool {
	return at >= 0 && at < len(text) && !endsName(rune(text[at]))
}

func endsName(r rune) bool { return strings.ContainsRune(" \t\n/\\'\"`;&|<>()=,:", r) }

// newCall describes a tool's call, less its intent.
func newCall(event agent.Event, tool agent.Call, author Author, now time.Time) *call {
	c := &call{
		Author: author, Tool: tool.Tool, Command: tool.Command[:min(len(tool.Command), maxCommandBytes)], Dir: snapshot.Path(tool.RunsIn(event.Dir)),
		SubAgent: event.SubAgent, Began: now.Add(-tool.Duration), key: keyOf(event.SessionID, tool), shell: tool.Parsed(),
	}
	c.Summary = cmp.Or(c.shell.Text, tool.Tool)
	return c
}
