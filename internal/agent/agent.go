// Package agent holds what all coding agents have in common: the Event that a
// hook or a transcript gives, the Reply that goes back, and the reading of a
// transcript as it grows.
//
// Each agent has a package below this one, with an Adapter that only
// translates. Nothing outside them branches on an agent's name. To add an
// agent, write its package, list it in registry.All, and give it fixtures in
// testdata: the contract test then covers it.
package agent

import (
	"io"
	"unicode/utf16"

	"coco/internal/agent/rawjson"
)

// Env looks up an environment variable.
type Env func(name string) string

// Adapter speaks one agent's protocol. It embeds Defaults, and overrides what its client does otherwise.
type Adapter interface {
	// Name is the word after `coco hook`.
	Name() string
	// Title is the product's name, for people.
	Title() string
	// Setup is what the installer must know.
	Setup() Setup
	// Caller reports whether env is that of a command run by this agent, and
	// gives the session's id where the agent passes it on.
	Caller(env Env) (sessionID string, is bool)
	// StartArgs is the command that opens the client with a first prompt; nil if none is known.
	StartArgs(prompt string) []string

	// Sent reports whether a payload at another client's entry is this client's.
	Sent(payload rawjson.Fields, env Env) bool
	// Decode translates a hook payload.
	Decode(payload rawjson.Fields, env Env) Event
	// Encode writes a reply in the client's form. Output calls it, with only what the event can carry.
	Encode(event Event, reply Reply) []byte
	// Fits reports whether the client passes so much context to the model whole.
	Fits(context string) bool
	// Window is the window that the client works to; its Size is 0 if unknown.
	Window(seen Usage, projectDir string, env Env) Window

	// Transcripts lists the files of every project's sessions, and opens none.
	Transcripts(env Env) []string
	// FiledUnder reports whether the client keeps a file among a folder's. It is asked only of one whose rows name no folder.
	FiledUnder(dir, transcript string, env Env) bool
	// Unpack gives lines for a session that the client keeps or exports as one document, and nil for any other file.
	Unpack(head string, file io.Reader) io.Reader
	// Opens claims a transcript by its first line, where another client's adapter would take it for its own.
	Opens(line rawjson.Fields) bool
	// Read reads one line of a transcript.
	Read(line rawjson.Fields) Row
	// Skips tells from a line's start that it holds nothing which hooks do not give. It spares them long lines.
	Skips(head string) bool
}

// Defaults is a client that answers in Claude Code's shape, runs only its own
// entries and keeps no transcript of a known form.
type Defaults struct{}

// Sent is false.
func (Defaults) Sent(rawjson.Fields, Env) bool { return false }

// Encode writes Claude Code's shape.
func (Defaults) Encode(event Event, reply Reply) []byte { return encodeHookOutput(event, reply) }

// Fits counts UTF-16 units, as a client written in JavaScript does.
func (Defaults) Fits(context string) bool { return len(utf16.Encode([]rune(context))) <= MaxContext }

// StartArgs knows no command.
func (Defaults) StartArgs(string) []string { return nil }

// Transcripts finds none.
func (Defaults) Transcripts(Env) []string { return nil }

// FiledUnder is false.
func (Defaults) FiledUnder(string, string, Env) bool { return false }

// Unpack knows no document.
func (Defaults) Unpack(string, io.Reader) io.Reader { return nil }

// Opens is false.
func (Defaults) Opens(rawjson.Fields) bool { return false }

// Read knows no line.
func (Defaults) Read(rawjson.Fields) Row { return Row{} }

// Skips is false.
func (Defaults) Skips(string) bool { return false }
