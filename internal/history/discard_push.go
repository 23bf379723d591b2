package history

import (
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/shell"
)

// ForcedPush is a remote branch from which a push took commits that had been fetched.
type ForcedPush struct {
	survey.RefChange
	Commits []Commit `json:"commits"`
}

// Branch is the name that git shows, as origin/main.
func (p ForcedPush) Branch() string { return strings.TrimPrefix(p.Name, git.RemotePrefix) }

// Mend is the command that puts the branch back, unless someone has pushed to it since.
func (p ForcedPush) Mend() string {
	remote, branch, _ := strings.Cut(p.Branch(), "/")
	lease := shell.Quote(branch + ":" + git.Short(p.After))
	return "git push --force-with-lease=" + lease + " " + shell.Quote(remote) + " " + shell.Quote(git.Short(p.Before)+":"+git.BranchPrefix+branch)
}

// findForcedPushes names the commits that a push dropped, and takes every other push out of the step.
// After a rebase, an amend or a squash their work is still there, and nothing is lost.
func (q *inquiry) findForcedPushes(discard *Discard) (err error) {
	q.step.Refs = slices.DeleteFunc(q.step.Refs, func(ref survey.RefChange) bool {
		if !strings.HasPrefix(ref.Name, git.RemotePrefix) || q.step.wentWithRemote(ref) {
			return false
		}
		var dropped []Commit
		if err == nil {
			dropped, err = q.droppedByPush(ref)
		}
		if len(dropped) > 0 {
			discard.Pushes = append(discard.Pushes, ForcedPush{ref, dropped})
		}
		return len(dropped) == 0
	})
	return err
}

func (q *inquiry) droppedByPush(ref survey.RefChange) ([]Commit, error) {
	commits, changes, err := q.leftBehind(ref.Before)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	gone, err := q.goneFromFiles(changes)
	if err != nil || len(gone) == 0 {
		return nil, err
	}
	return q.withoutCopies(ref, commits), nil
}

// wentWithRemote recognises a remote branch that git has only forgotten, as its remote was removed or renamed.
func (s *Step) wentWithRemote(ref survey.RefChange) bool {
	return ref.After == "" && s.call != nil && s.call.shell.DropsRemote && !s.call.shell.Pushes
}
