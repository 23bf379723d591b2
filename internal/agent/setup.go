package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// SetupTimeout is in seconds, and outlasts the longest that a hook allows itself.
const SetupTimeout = 10

// DirectFlag ends the arguments of an entry that has no shell code to keep a crash from blocking the agent.
const DirectFlag = "--direct"

// Setup is what the installer must know of one agent. Paths are slash-separated
// and relative to the top of a work tree.
//
// An install takes one of two forms: entries in the client's JSON settings (Events
// and Entry), or a file that is all coco's (Plugin).
type Setup struct {
	Name, Title string

	// Programs on PATH, ProjectSigns in the work tree and HomeSign in the
	// user's home each show that the agent is in use.
	Programs, ProjectSigns []string
	HomeSign               string

	// SharedFile is meant for committing. LocalFile is "" if the agent has none.
	SharedFile, LocalFile string
	// SkillsDir is "" if the agent has no skills. If other clients read it too,
	// OwnSkillsDir is the one that only this client reads.
	SkillsDir, OwnSkillsDir string
	// Commands spells what only the user may start. Left out, it is AsSkill.
	Commands CommandForm
	// User says where an install for every repository goes.
	User func(env Env) UserPlace
	// ProfileVariable, if set, moves that place from HomeSign to any folder.
	// The client makes ProfileSign in a folder that it has used.
	ProfileVariable, ProfileSign string
	// FollowsMainCheckout is set if, in a linked worktree, the client reads the
	// main checkout's copy of the file that a plain install writes.
	FollowsMainCheckout bool
	// MergesSameCommands is set if a command that both files hold runs once.
	MergesSameCommands bool

	// Rejects is what the client was seen not to load in a settings file.
	Rejects Syntax

	Events []HookEvent
	Entry  func(command Command) Entry
	// Plugin returns the JavaScript or TypeScript that goes in SharedFile or the user's File.
	// The binary is coco's path, or "" for a file that may be committed and must look on PATH.
	Plugin func(binary string) string
	// Versioned files need "version": 1 at the top.
	Versioned bool
	// InputAppended is set if a client may hand an entry its payload by appending
	// a here-document to the command, as Cursor does.
	InputAppended bool
	// UsesCmd is set if, on Windows, the client runs an entry in cmd.exe or Git Bash and not in PowerShell.
	UsesCmd bool
	// StatusLineFiles lists the settings that may hold the user's status line.
	// It is nil if a project cannot set one.
	StatusLineFiles func(root string, env Env) []string

	// TrustStep is what the user must do before the client runs new entries.
	TrustStep string
	// Obstacles reads, and never writes, what keeps the client from running the
	// entries in a file. It is nil if nothing is known.
	Obstacles func(root, file string, env Env) []Obstacle
	// Caution is what the client will grumble about, though it runs the entries in a file; or "".
	Caution func(file string, env Env) string
	// CountsTokens is set if a session without a measured reading is a fault.
	CountsTokens bool
	// TestPayload is the start of a session in a folder.
	TestPayload func(dir string) string
}

// UserPlace is where a client looks in every repository. Its paths are absolute.
type UserPlace struct {
	File, SkillsDir string
	// Manifest, if set, is a file without which the client does not look there.
	Manifest, ManifestContent string
	TrustStep                 string
}

// UserPlaceIn is the usual UserPlace: a file, and a skills folder, in the client's own folder.
func UserPlaceIn(dir, file string) UserPlace {
	return UserPlace{File: filepath.Join(dir, file), SkillsDir: filepath.Join(dir, "skills")}
}

// Syntax is a choice of departures from plain JSON.
type Syntax struct{ Comments, TrailingCommas, ByteOrderMark bool }

// HookEvent is an event that coco registers for.
type HookEvent struct {
	Name string
	// Matcher limits the event to some tools, which spares the others a process.
	Matcher string
	// CoveredBy is the event that reports those other tools. Without it there is no matcher.
	CoveredBy string
	// Shown is set if the client prints the entry's command on the user's screen.
	Shown bool
	// NeedsNoShell is set if every client that knows the event can start a program with
	// a list of arguments, and goes on if that program is missing.
	NeedsNoShell bool
	// MaxTimeout is the most that the client allows the event, in the entry's unit; 0 is no limit.
	MaxTimeout int
	// Since is the first version known to accept the name. It is set only where
	// an unknown name does harm.
	Since string
	// Recent events are left out when the client's version is unknown.
	Recent bool
}

// BeforeWriting is the event ahead of the tools that may change a file: the shell, edits and MCP.
func BeforeWriting(name, matcher string) HookEvent {
	return HookEvent{Name: name, Matcher: matcher}
}

// KnownTo reports whether a client accepts the event; "" is an unknown version.
func (e HookEvent) KnownTo(version string) bool {
	if version == "" {
		return !e.Recent
	}
	return CompareVersions(version, e.Since) >= 0
}

// Command is one call of coco, spelled for each shell.
type Command struct {
	POSIX, PowerShell string
	// Native is for a client that takes one command, whichever shell it then uses.
	Native string
	// Args, if set, make Native a program that the client starts with no shell.
	Args []string
}

// Entry is a hook entry, or a group of them, in any agent's spelling.
type Entry struct {
	Matcher    string   `json:"matcher,omitempty"`
	Hooks      []Entry  `json:"hooks,omitempty"`
	Name       string   `json:"name,omitempty"`
	Type       string   `json:"type,omitempty"`
	Command    string   `json:"command,omitempty"`
	Args       []string `json:"args,omitempty"`
	Bash       string   `json:"bash,omitempty"`
	PowerShell string   `json:"powershell,omitempty"`
	Timeout    int      `json:"timeout,omitempty"`
	TimeoutSec int      `json:"timeoutSec,omitempty"`
}

// Obstacle is a reason why a client does not run coco's entries.
type Obstacle struct {
	Cause, Fix string
	// NeverRun is set if the cause may only be that the client is not used on this machine.
	NeverRun bool
}

// EntryFor returns what an event's list gains.
func (s Setup) EntryFor(event HookEvent, command Command) Entry {
	added := s.Entry(command)
	added.Matcher = event.Matcher
	for i := range added.Hooks {
		added.Hooks[i].Timeout = cmp.Or(event.MaxTimeout, added.Hooks[i].Timeout)
	}
	return added
}

// Files lists the settings files that can hold the agent's entries.
func (s Setup) Files() []string {
	if s.LocalFile == "" {
		return []string{s.SharedFile}
	}
	return []string{s.LocalFile, s.SharedFile}
}

// HasSigns reports whether the user's home, or one of the work trees, shows the agent in use.
func (s Setup) HasSigns(env Env, roots ...string) bool {
	paths := []string{InHome(env, s.HomeSign)}
	for _, root := range roots {
		for _, sign := range s.ProjectSigns {
			paths = append(paths, filepath.Join(root, sign))
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	return false
}

// HookEvents reads a list of names.
func HookEvents(names string) []HookEvent {
	var events []HookEvent
	for name := range strings.FieldsSeq(names) {
		events = append(events, HookEvent{Name: name})
	}
	return events
}

// GroupedEntry is Claude Code's shape, which others took over.
func GroupedEntry(command Command) Entry {
	return Entry{Hooks: []Entry{{Type: "command", Command: command.Native, Args: command.Args, Timeout: SetupTimeout}}}
}

// StartPayload is Claude Code's SessionStart, which others took over.
func StartPayload(dir string) string {
	return fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","session_id":"doctor","cwd":%s}`, JSONQuoted(dir))
}

// JSONQuoted writes a JSON string.
func JSONQuoted(s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return quoted
}
