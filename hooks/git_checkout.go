package hooks

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"coco/checks/hatch"
	"coco/internal/session"
)

// postCheckout takes git's arguments: the commit left, the commit reached, and
// "1" for a branch or "0" for files.
func (h *gitHook) postCheckout(args []string) error {
	if len(args) < 3 { // the pre-commit framework passes them as variables
		args = []string{os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_CHECKOUT_TYPE")}
	}
	from, to := args[0], args[1]
	if args[2] != "1" || !isCommitID(to) {
		return nil
	}
	var err error
	if isCommitID(from) && from != to && h.settings.Hatch.Enabled {
		err = h.markStale(from, to)
	}
	return cmp.Or(err, h.nameCheckpoint())
}

// isCommitID is false for the zeros of a clone or a new worktree, and for anything git could take as an option.
func isCommitID(id string) bool {
	return len(id) >= 40 && strings.Trim(id, "0123456789abcdef") == "" && strings.Trim(id, "0") != ""
}

func (h *gitHook) markStale(from, to string) error {
	live, err := h.liveSessions()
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
		err = errors.Join(err, session.NewStore(h.folder).Update(state.ID, func(state *session.State) { hatch.MarkStale(state, names) }))
	}
	return err
}

func (h *gitHook) nameCheckpoint() error {
	return nil
}
