package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/shell"
	"coco/internal/snapshot"
)

// A hook leaves each of these in a file of its own, so that it needs no lock.
const (
	pendingDir = "pending"
	callPrefix = "call-"
	editPrefix = "edit-"
)

// call is a shell or MCP call whose changes have yet to be looked for.
type call struct {
	Author
	Command  string        `json:"command,omitempty"`
	Dir      snapshot.Path `json:"dir"`
	SubAgent bool          `json:"sub_agent,omitempty"`
	// Began is by the real clock, as files' times are.
	Began time.Time `json:"began"`
	// Ended is set if it is over, and there was no time to look.
	Ended bool `json:"ended,omitempty"`
	// Background is set if it is over, but something that it started goes on.
	Background bool `json:"background,omitempty"`
	// Found lists the files that looks on other occasions put down to it.
	Found []snapshot.Path `json:"found,omitempty"`
	// Tips are where the branches were before a command that may drop one.
	Tips []string `json:"tips,omitempty"`
	// Reaches are the folders of the histories of other work trees in which it may destroy work.
	Reaches []snapshot.Path `json:"reaches,omitempty"`

	name  string
	shell shell.Command
	// ran is when it really began, after any wait for permission; zero if unknown.
	ran time.Time
}

// edit is what an edit tool's files held just before it ran, or just after.
// Only those files are read, so an edit costs no look at the work tree.
type edit struct {
	Author           // zero before the call
	Time   time.Time `json:"time"`
	// Noted is Time by the real clock.
	Noted time.Time   `json:"noted"`
	Files []notedFile `json:"files"`
	// Stored is what it added to the size of the history.
	Stored int64 `json:"stored,omitempty"`

	name string
}

type notedFile struct {
	Path    snapshot.Path `json:"path"`
	File    snapshot.File `json:"file"`
	Size    int64         `json:"size"`
	Written time.Time     `json:"written"`
}

func callName(sessionID string, tool agent.Call) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, sessionID, "\x00", tool.ID)
	if tool.ID == "" {
		_, _ = fmt.Fprint(hash, tool.Tool, tool.Command)
	}
	return fmt.Sprintf("%s/%s%016x", pendingDir, callPrefix, hash.Sum64())
}

func editName() string {
	return fmt.Sprintf("%s/%s%019d-%d", pendingDir, editPrefix, time.Now().UnixNano(), os.Getpid())
}

func leave[T call | edit](h *History, name string, note *T) error {
	data, err := json.Marshal(note)
	if err != nil {
		return err
	}
	return h.folder.WriteFile(name, data)
}

func (h *History) readCall(name string) *call {
	c := &call{name: name}
	data, err := h.folder.ReadFile(name)
	if err != nil || json.Unmarshal(data, c) != nil {
		return nil
	}
	return c
}

// openCalls returns the calls that have begun, oldest first, but for some that end now.
func (h *History) openCalls(ending ...*call) []*call {
	var calls []*call
	for _, name := range h.pendingNames(callPrefix) {
		c := h.readCall(name)
		if c == nil {
			_ = h.folder.Remove(name)
			continue
		}
		if at := slices.IndexFunc(ending, func(other *call) bool { return other.name == name }); at >= 0 {
			ending[at].Found = c.Found // a parallel look may have added to it, while this one waited for the lock
			continue
		}
		c.shell = shell.Command{Effect: shell.Writes}
		if c.Command != "" {
			c.shell = shell.Parse(c.Command)
		}
		calls = append(calls, c)
	}
	slices.SortFunc(calls, func(a, b *call) int { return a.Began.Compare(b.Began) })
	return calls
}

// notedEdits returns the edits since the last look, oldest first.
func (h *History) notedEdits() []*edit {
	var edits []*edit
	for _, name := range h.pendingNames(editPrefix) {
		e := &edit{name: name}
		if data, err := h.folder.ReadFile(name); err != nil || json.Unmarshal(data, e) != nil {
			e = &edit{name: name} // its files are still found, and put down to whoever was at work
		}
		edits = append(edits, e)
	}
	return edits
}

func (h *History) pendingNames(prefix string) (names []string) {
	entries, _ := h.folder.ReadDir(pendingDir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			names = append(names, pendingDir+"/"+entry.Name())
		}
	}
	return names
}

// noteEdit reads an edit tool's files, and reports whether any is now gone or empty.
func (h *History) noteEdit(paths []string, author Author) (emptied bool, err error) {
	last, ok := peek(h.dir)
	if !ok {
		return false, nil // the first look will take the files as they then are
	}
	disk := snapshot.InFolder(h.ws.Root, last.Marks.Conventions)
	h.blobs.limit = max(h.settings.MaxBytes-last.Bytes, 1)
	note := edit{Author: author, Time: h.now, Noted: time.Now()}
	for _, name := range paths {
		noted := notedFile{Path: snapshot.Path(name), Written: time.Now()}
		if info := disk.Lstat(name); info != nil {
			noted.Size, noted.Written = info.Size(), snapshot.ChangeTime(info)
		}
		if noted.Size > h.settings.MaxFileBytes {
			continue
		}
		if err := disk.Read([]string{name}, h.keep()); err != nil {
			return false, err
		}
		if file, read := disk.Files[name]; read {
			noted.File = file
			note.Files = append(note.Files, noted)
			emptied = emptied || noted.Size == 0
		}
	}
	if len(note.Files) == 0 {
		return false, nil
	}
	note.Stored, h.blobs.added = h.blobs.added, 0
	return emptied, leave(h, editName(), &note)
}

// keep stores bytes, unless history is switched off.
func (h *History) keep() snapshot.Keep {
	if !h.settings.Enabled {
		return nil
	}
	return h.blobs.keep
}

// mentions reports whether the call's text has a file's name anywhere, as in a script that edits it.
func (c *call) mentions(file snapshot.Path) bool { return hasName(c.Command, path.Base(string(file))) }

func hasName(text, name string) bool {
	for rest := text; strings.Contains(rest, name); {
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

func (h *History) writes(c *call, file snapshot.Path) bool { return h.covers(c, c.shell.Writes, file) }

// namesOf gives the work-tree names of what a write to some paths may change. For a
// symlink that is either the link or its target.
func (h *History) namesOf(paths []string) (names []string) {
	for _, abs := range paths {
		target, _ := filepath.EvalSymlinks(abs)
		for _, candidate := range []string{abs, cmp.Or(target, abs)} {
			if name, inside := h.ws.Rel(candidate); inside && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// covers reports whether one of a command's paths or patterns is a file, or a folder above it.
func (h *History) covers(c *call, patterns []string, file snapshot.Path) bool {
	for _, pattern := range patterns {
		for _, abs := range agent.Absolute(string(c.Dir), pattern) {
			name, inside := h.ws.Rel(abs)
			matches := func(candidate string) bool {
				matched, _ := path.Match(name, candidate)
				return matched || name == candidate
			}
			if inside && (matches(string(file)) || slices.ContainsFunc(snapshot.Parents(string(file)), matches)) {
				return true
			}
		}
	}
	return false
}
