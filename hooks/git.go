package hooks

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// gitHook is one run of a git hook.
type gitHook struct {
	call     *invocation
	ws       *workspace.Workspace
	folder   *workspace.Folder // the work tree's share of the state folder
	sessions session.Store
	repo     git.Repo
	settings *config.Settings
	now      time.Time
}

// runGit handles `coco hook git <name> [args]`.
func runGit(call *invocation, args []string) error {
	ws := installedHere()
	if ws == nil {
		return nil
	}
	call.ws.Store(ws)
	if len(args) == 0 {
		return errors.New("no git hook was named; the hook should run `coco hook git <name>`")
	}
	hook := &gitHook{call: call, ws: ws, repo: git.Open(ws).WithContext(clock.Until(call.due)), settings: config.Load(ws), now: clock.Now()}
	operation := hook.repo.InProgress()
	if operation == "rebase" || operation == "git am" || os.Getenv("COCO_COMMITTING") != "" {
		return nil
	}
	hook.sessions = session.NewStore(ws)
	var err error
	hook.folder, err = ws.Private()
	if err != nil {
		return err
	}
	defer hook.folder.Close()
	switch args[0] {
	case "pre-commit":
		return hook.preCommit()
	case "post-checkout":
		return hook.postCheckout(args[1:])
	default:
		return errors.New("coco has no such git hook; it has pre-commit and post-checkout")
	}
}

// tell writes paragraphs to the terminal that git shares with its hooks.
func (h *gitHook) tell(paragraphs ...string) {
	for _, paragraph := range paragraphs {
		_, _ = fmt.Fprintln(h.call.stderr, strings.ReplaceAll(text.Wrap(text.Line(paragraph), 78), "\n", "\n  "))
	}
}
