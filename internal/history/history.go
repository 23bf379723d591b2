// Package history keeps a private record of how a work tree changed, and reverses changes.
//
// At each prompt, at each turn's end and round each call that may write, a look
// finds what changed since the last one. Each author's share of that becomes a
// Step, which holds the versions before and after. Undo reverses a step, and
// Restore walks back from the present through all the later ones, so the oldest
// steps can be deleted at any time. With history switched off the looks go on
// and keep no bytes, because they also tell a session what its commands changed.
//
// Everything is in the work tree's share of the state folder:
//
//	history/state       the last look; replacing this file is what commits a step
//	history/index-SUM   git's index at that look
//	history/steps/ID    one step, in JSON
//	history/blobs/ID    a file's bytes, under their git blob id
//	history/pending/    calls under way and edits, left by hooks for the next look
//
// Committed files are not copied until they are needed.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

const (
	folderName = "history"
	lockFile   = "lock"
	scratchDir = "tmp"
)

// ErrNone means that no step has been taken in a work tree.
var ErrNone = errors.New("this work tree has no history yet; it begins at the first prompt that coco's hooks see")

// History is one work tree's.
type History struct {
	ws       *workspace.Workspace
	repo     git.Repo
	settings config.History
	now      time.Time

	dir    string
	folder *workspace.Folder
	blobs  *blobs
	// abandoned is set if the work tree or its repository is gone.
	abandoned bool
	// repositoryGone is set if that, or its replacement by a new one, has only now come to light.
	repositoryGone bool
	// host is the history of the agent's own work tree, if its call has reached into this one.
	host *History

	state state
	tree  *survey.Tree // nil before the first look
	// stateBytes is the size of the state file, which the next one will be close to.
	stateBytes int
}

// Open opens a work tree's history, making its folder if need be.
func Open(ws *workspace.Workspace, settings config.History, now time.Time) (*History, error) {
	h, err := Find(ws, settings, now)
	if !errors.Is(err, ErrNone) {
		return h, err
	}
	private, err := ws.Private()
	if err != nil {
		return nil, err
	}
	defer private.Close()
	if err := os.MkdirAll(private.Path(folderName), 0o700); err != nil {
		return nil, err
	}
	return openAt(private.Path(folderName), ws, settings, now)
}

// Find opens a work tree's history, or returns ErrNone.
func Find(ws *workspace.Workspace, settings config.History, now time.Time) (*History, error) {
	if _, err := workspace.StateDir(); err != nil {
		return nil, err
	}
	dir := filepath.Join(ws.PrivateDir(), folderName)
	h, err := openAt(dir, ws, settings, now)
	if errors.Is(err, ErrNone) && inherit(ws, dir) {
		if h, err = openAt(dir, ws, settings, now); err == nil {
			h.repositoryGone = true
		}
	}
	return h, err
}

func openAt(dir string, ws *workspace.Workspace, settings config.History, now time.Time) (*History, error) {
	folder, err := workspace.OpenPrivate(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	} else if err != nil {
		return nil, fmt.Errorf("cannot open the history: %w", err)
	}
	store := snapshot.Store{Dir: folder.Path(blobsDir)}
	return &History{ws: ws, repo: git.Open(ws), settings: settings, now: now, dir: dir, folder: folder, blobs: &blobs{Store: store}}, nil
}

// Root is the top of the work tree.
func (h *History) Root() string { return h.ws.Root }

// Abandoned reports whether the work tree or its repository is gone.
func (h *History) Abandoned() bool { return h.abandoned }

// Dir is the folder that holds the history.
func (h *History) Dir() string { return h.dir }

// exclusively runs work under the history's lock.
func (h *History) exclusively(work func() error) error {
	unlock, err := h.folder.Lock(lockFile)
	if err != nil {
		return fmt.Errorf("%w; an agent's sandbox may forbid that, so run the command in a terminal of your own", err)
	}
	defer unlock()
	return work()
}

// within gives up on work when a context ends. The work may go on, so the
// process must be about to exit; a look that is cut off anywhere does no harm.
func (h *History) within(ctx context.Context, work func() error) error {
	h.repo = h.repo.WithContext(ctx)
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		done <- work()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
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

func (h *History) sessions() session.Store { return session.NewStore(cmp.Or(h.host, h).ws) }

// DamageError is a part of the store that cannot be read.
type DamageError struct{ Path string }

func (e DamageError) Error() string {
	return "the history is damaged: " + e.Path + " is missing or unreadable, so nothing was changed; " +
		"other steps may still work by their ids, and `coco history --purge` starts afresh"
}
