// Package history keeps a private record of how folders changed, and reverses changes.
//
// A place is a folder in which an agent works, with or without a repository, and each
// has a History. At each prompt and round each call that may write,
// a look finds what changed there since the last one. What a call names beyond the
// look's reach is held while it runs. Each author's share of the changes becomes a
// Step, which has the versions before and after: some bytes, nothing, or unknown for a
// reason. Undo reverses a step, and Restore walks back from the present through all the
// later ones, so the oldest steps can be deleted at any time.
//
// With history switched off the looks go on and keep no bytes, because they
// also tell a session what its commands changed.
//
// Everything is in the place's share of the state folder:
//
//	history/state       the last look; replacing this file is what commits a step
//	history/index-SUM   git's index at that look
//	history/steps/ID    one step, in JSON
//	history/blobs/      files' bytes, and with chunks/ those of large ones (package store)
//	history/dropped     the ids of bytes that were let go on purpose
//	history/pending/    calls under way and edits, left by hooks for the next look
//	history/held/       what those calls name (package hold)
//	history/reached/    the other places that its sessions have changed
//
// Committed files are left to git, whose folder has a copy of its own (package gitcopy).
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/history/store"
	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const (
	folderName = "history"
	scratchDir = "tmp"
	// Whoever changes the state has lockFile. Whoever adds bytes without it shares
	// writersLock, and tidying takes both.
	lockFile    = "lock"
	writersLock = "writers.lock"
	// lockPatience is how long a command waits for either.
	lockPatience = 30 * time.Second
)

// ErrNone means that no step has been taken in a place.
var ErrNone = errors.New("this folder has no history yet; it begins at the first prompt that coco's hooks see")

// History is one place's.
type History struct {
	archive  *Archive
	ws       *workspace.Workspace
	repo     git.Repo
	settings config.History
	now      time.Time
	// ctx ends the work of a hook.
	ctx context.Context

	key    workspace.Key
	dir    string
	folder *workspace.Folder
	blobs  *store.Store
	// host is the history of the agent's own folder, if its call has reached into this one.
	host *History
	// isAnnex is set for the history in git's folder, which annex.go explains.
	isAnnex bool

	state state
	tree  *survey.Tree // nil before the first look
	// lookedBefore is when the last look had been, as this process first found it.
	lookedBefore time.Time
	names        namer
	rules        *rules
	// restored are the keys of the repositories that this process has brought back.
	restored []string
	// conversionsAhead has those of every file that EachDiff will read.
	conversionsAhead map[string]git.Conversion
}

// Root is the top of the place.
func (h *History) Root() string { return h.ws.Root }

// Dir is the folder that holds the history.
func (h *History) Dir() string { return h.dir }

// Abandoned reports whether the place's folder or its repository is gone.
func (h *History) Abandoned() bool {
	return !workspace.Exists(h.ws.Root) || (!h.ws.InGit() && h.state.Repository != "")
}

// IsSuperseded reports whether another repository now stands at the place's path.
func (h *History) IsSuperseded() bool {
	now := workspace.At(h.ws.Root)
	return !h.ws.InGit() && now.InGit() && now.Key() != h.key
}

// within has all later work stop when a context ends. A look that is cut off anywhere does no harm.
func (h *History) within(ctx context.Context) {
	h.ctx, h.repo = ctx, h.repo.WithContext(ctx)
}

// lock takes the history's lock.
func (h *History) lock() (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(h.ctx, lockPatience)
	defer cancel()
	unlock, err = h.folder.LockWithin(ctx, lockFile)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, busyError{err}
	case err != nil:
		return nil, UnwritableError{err}
	}
	return unlock, nil
}

// exclusively runs work under the history's lock.
func (h *History) exclusively(work func() error) error {
	unlock, err := h.lock()
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// asWriter runs work that adds bytes, and keeps tidying away until it has said what they are for.
func (h *History) asWriter(work func() error) error {
	unlock, err := h.folder.ShareWithin(h.ctx, writersLock)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// scratch makes a private folder for temporary files. It is in the history if
// that can be written, where a kill leaves nothing that tidying does not find.
func (h *History) scratch() (dir string, remove func(), err error) {
	_ = os.Mkdir(h.folder.Path(scratchDir), 0o700)
	if dir, err = os.MkdirTemp(h.folder.Path(scratchDir), ""); err != nil {
		dir, err = os.MkdirTemp("", "coco-")
	}
	return dir, func() { _ = os.RemoveAll(dir) }, err
}

// disk reads and rewrites the place's files.
func (h *History) disk() *snapshot.Reading {
	reading := snapshot.InFolder(h.ws.Root, h.state.Marks.Conventions)
	reading.KeepsFolders = true
	return reading
}

// keep stores bytes, unless history is switched off.
func (h *History) keep() snapshot.Keep {
	if !h.settings.Enabled {
		return nil
	}
	return h.blobs.Keep
}

func (h *History) sessions() session.Store { return session.NewStore(cmp.Or(h.host, h).ws) }

// DamageError is a part of the store that cannot be read.
type DamageError struct{ Path string }

func (e DamageError) Error() string {
	return "the history is damaged: " + e.Path + " is missing or unreadable, so nothing was changed; " +
		"other steps may still work by their ids, and `coco history --purge` starts afresh"
}

// UnwritableError means that the state folder cannot be written, as from an agent's sandbox.
type UnwritableError struct{ Cause error }

func (e UnwritableError) Error() string {
	return fmt.Sprintf("%v; an agent's sandbox may forbid that, so run the command in a terminal of your own", e.Cause)
}

func (e UnwritableError) Unwrap() error { return e.Cause }

// busyError means that another process kept the lock for too long.
type busyError struct{ error }

func (e busyError) Unwrap() error { return e.error }
