package roster

import (
	"slices"
	"strings"
	"time"

	"coco/internal/clock"
	"coco/internal/git"
	"coco/internal/parallel"
	"coco/internal/workspace"
)

// How long a list waits for git.
const (
	repositoryPatience = 2 * time.Second
	machinePatience    = 50 * time.Millisecond
)

// CountUncommitted fills in each row's Uncommitted. It asks git once for each work
// tree, the first rows first, and leaves unknown what is not answered in time.
func CountUncommitted(rows []Row, wholeMachine bool) {
	patience := repositoryPatience
	if wholeMachine {
		patience = machinePatience
	}
	deadline := time.Now().Add(clock.Limit(patience))
	var trees []*workspace.Workspace
	byTree := map[string][]*Row{}
	for i := range rows {
		row := &rows[i]
		row.edited = slices.DeleteFunc(row.edited, workspace.IsBookkeeping)
		switch {
		case !row.tree.InGit():
		case len(row.edited) == 0:
			row.Uncommitted = new(0)
		default:
			if byTree[row.Worktree] == nil {
				trees = append(trees, row.tree)
			}
			byTree[row.Worktree] = append(byTree[row.Worktree], row)
		}
	}
	parallel.Each(len(trees), func(i int) {
		countIn(git.Open(trees[i]).WithContext(clock.Until(deadline)), byTree[trees[i].Root])
	})
}

// countIn names the files to git, which then need not walk the work tree.
func countIn(repo git.Repo, rows []*Row) {
	var names []string
	for _, row := range rows {
		names = append(names, row.edited...)
	}
	slices.Sort(names)
	args := []string{"--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}
	output, err := repo.Run(append(args, slices.Compact(names)...)...)
	if err != nil {
		return
	}
	uncommitted := map[string]bool{}
	for entry := range strings.SplitSeq(output, "\x00") {
		uncommitted[entry[min(len(entry), len("XY ")):]] = true
	}
	for _, row := range rows {
		row.Uncommitted = new(len(slices.DeleteFunc(row.edited, func(name string) bool { return !uncommitted[name] })))
	}
}
