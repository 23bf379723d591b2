package hooks

import (
	"cmp"
	"errors"
	"strings"

	"coco/install"
	"coco/internal/clock"
	"coco/internal/session"
	"coco/recovery"
)

// postCheckout takes git's arguments: the commit left, the commit reached, and
// "1" for a branch or "0" for files.
func (h *gitHook) postCheckout(args []string) error {
	if len(args) == 1 { // post-merge, where one script serves both hooks
		return nil
	}
	if len(args) < 3 {
		return errors.New(`post-checkout came without git's three arguments; the hook should pass "$@" on`)
	}
	from, to := args[0], args[1]
	if args[2] != "1" || !isCommitID(to) {
		return nil
	}
	var err error
	if strings.Trim(from, "0") == "" {
		err = install.CopyToWorktree(h.ws)
	} else if isCommitID(from) && from != to {
		if h.settings.Hatch.Enabled {
			err = h.markStale(from, to)
		}
		line := h.site().StrandedReminder(from)
		if line != "" {
			h.tell("coco: " + line)
		}
	}
	return cmp.Or(err, h.nameCheckpoint(from == to))
}

// isCommitID is false for the zeros of a clone or a new worktree, and for anything git could take as an option.
func isCommitID(id string) bool {
	return len(id) >= 40 && strings.Trim(id, "0123456789abcdef") == "" && strings.Trim(id, "0") != ""
}

func (h *gitHook) markStale(from, to string) error {
	live, err := h.sessions.Live(h.now)
	if len(live) == 0 {
		return err
	}
	changed, err := h.repo.Differing(from, to)
	if len(changed) == 0 {
		return err
	}
	names := make([]string, len(changed))
	for i, file := range changed {
		names[i] = file.Path
	}
	for _, state := range live {
		err = errors.Join(err, h.sessions.Update(state.ID, func(state *session.Record) { state.Ledger().Suspect(names) }))
	}
	return err
}

func (h *gitHook) nameCheckpoint(sameCommit bool) error {
	head, err := h.repo.Head()
	if err != nil || head.Branch == "" {
		return err
	}
	line, snapshot := h.site().BranchReminder(head)
	if snapshot == nil {
		return nil
	}
	if sameCommit { // git runs the hook for a checkout of the present branch too
		previous, _ := h.repo.Run("rev-parse", "--symbolic-full-name", "@{-1}")
		if previous == "refs/heads/"+head.Branch {
			return nil
		}
	}
	told := readLedger(h.folder, h.now)
	if !told.once("checkpoint " + snapshot.ID) {
		return nil
	}
	if err := told.save(h.folder); err != nil {
		return err
	}
	h.tell("coco: " + line)
	return nil
}

func (h *gitHook) site() recovery.Site {
	return recovery.Site{Workspace: h.ws, Now: h.now, Context: clock.Until(h.call.due)}
}
