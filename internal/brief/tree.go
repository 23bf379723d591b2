package brief

import (
	"slices"
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

const commitsShown = 4

// tree is what git tells of the work.
type tree struct {
	ws        *workspace.Workspace
	head      git.Head
	operation string       // a merge or rebase in progress
	changes   []git.Change // the uncommitted work, that which the agent wrote last first
	isKnown   bool         // git gave the changes in time
	history   []string
}

// Saved is a checkpoint of the task.
type Saved struct {
	Note  string
	Noted time.Time
	Head  git.Head

	Snapshot     string // "" if there is none
	SnapshotTime time.Time
	// Changed names the files that differ from the snapshot now, if Compared.
	Changed  []string
	Compared bool
}

// AddSaved adds the task's last checkpoint. Call it before AddTree.
func (b *Brief) AddSaved(saved Saved) { b.saved = &saved }

// AddDiscard says that a command destroyed work which has not been brought back.
// With needsGit, the way back ends in a git command.
func (b *Brief) AddDiscard(command, what, wayBack string, needsGit bool) {
	effect := "brings it back"
	if needsGit {
		effect = "shows how to bring it all back"
	}
	b.setbacks = append(b.setbacks, "`"+command+"` discarded work ("+what+"). `"+wayBack+"` "+effect+", which is the user's decision.")
}

// AddRewrite says that a command of coco's, undo or restore, has put files back.
func (b *Brief) AddRewrite(command, files string, when time.Time) {
	line := "`coco " + command + "` put back earlier versions " + text.Ago(when, b.now) + " (" + files + "), so work described here may be gone from them."
	if !slices.Contains(b.setbacks, line) {
		b.setbacks = append(b.setbacks, line)
	}
}

// NameTree says that the work lies in another work tree than the reader's.
func (b *Brief) NameTree(root string) { b.elsewhere = root }

// AddTree adds the branch, the uncommitted files, and the commits since start, if that is known.
// After an error the brief has whatever git could tell.
func (b *Brief) AddTree(ws *workspace.Workspace, repo git.Repo, start string) error {
	if !ws.InGit() {
		return nil
	}
	head, err := repo.Head()
	if err != nil {
		return err
	}
	changes, err := repo.Status()
	asInstalled, edited := ws.AsInstalled(), b.story.Work.Edited
	changes = slices.DeleteFunc(changes, func(change git.Change) bool { return workspace.IsBookkeeping(change.Path) || asInstalled(change.Path) })
	slices.SortStableFunc(changes, func(a, b git.Change) int { return slices.Index(edited, b.Path) - slices.Index(edited, a.Path) })
	b.tree = &tree{ws: ws, head: head, operation: repo.InProgress(), changes: changes, isKnown: err == nil}
	if b.saved != nil {
		b.tree.history = slices.Concat(
			commitsBetween(repo, "Committed before the checkpoint: ", start, b.saved.Head.Commit),
			commitsBetween(repo, "Committed since: ", b.saved.Head.Commit, head.Commit))
	} else {
		b.tree.history = commitsBetween(repo, "Committed in this session: ", start, head.Commit)
	}
	return err
}

// commitsBetween describes the latest commits in a range, oldest first.
func commitsBetween(repo git.Repo, label, from, to string) []string {
	if from == "" || to == "" || from == to || strings.HasPrefix(from, "-") || strings.HasPrefix(to, "-") {
		return nil
	}
	commits, err := repo.Between(from, to, commitsShown)
	if err == nil && len(commits) == 0 {
		return []string{"HEAD has moved back from " + git.Short(from) + "."}
	}
	var lines []string
	for _, commit := range slices.Backward(commits) {
		lines = append(lines, label+git.Short(commit.ID)+" "+commit.Subject)
	}
	return lines
}

func (b *Brief) addTree(l *layout) {
	l.section("Files and commits")
	l.add(item{rank: essential, label: "- The work is not here, but in ", words: b.elsewhere, short: 400, cut: onOneLine})
	others := slices.DeleteFunc(slices.Clone(b.story.Work.Edited), func(name string) bool {
		return workspace.IsBookkeeping(name) || slices.Contains(b.story.Work.TurnFiles, name) || b.tree.isUncommitted(name)
	})
	slices.Reverse(others)
	history := b.ownCommits()
	if b.tree != nil {
		b.addUncommitted(l)
		if len(b.tree.history) > 0 {
			history = b.tree.history
		}
	}
	for _, setback := range b.setbacks {
		l.line(important, setback, 350)
	}
	l.files(useful, "- Edited in earlier turns: ", others, 250)
	for i, line := range history {
		if i == len(history)-1 {
			l.line(important, line, 130)
		} else {
			l.line(useful, line, 130)
		}
	}
	if b.saved != nil {
		b.addSnapshot(l)
	}
}

func (t *tree) isUncommitted(name string) bool {
	return t != nil && slices.ContainsFunc(t.changes, func(change git.Change) bool { return change.Path == name })
}

// ownCommits are the commits that the agent was seen to make, for where git cannot tell.
func (b *Brief) ownCommits() []string {
	var lines []string
	for _, commit := range session.Latest(b.commits, commitsShown) {
		if commit.ID != "" || commit.Subject != "" {
			lines = append(lines, "Committed in this session: "+git.Short(commit.ID)+" "+commit.Subject)
		}
	}
	return lines
}

func (b *Brief) addUncommitted(l *layout) {
	line := "On " + b.tree.head.Describe()
	if b.tree.operation != "" {
		line += ", in the middle of a " + b.tree.operation
	}
	if b.tree.isKnown && len(b.tree.changes) == 0 {
		line += ", with nothing uncommitted"
	}
	l.line(essential, line+".", 200)
	var own, others []string
	for _, change := range b.tree.changes {
		if owner := b.owners[change.Path]; owner != nil {
			others = append(others, text.Path(change.Path)+" (session "+session.ShortID(owner.ID)+")")
		} else {
			own = append(own, text.Path(change.Path)+" ("+describeChange(change)+")")
		}
	}
	l.files(important, "- Not committed: ", own, 350)
	l.files(important, "- Not committed, and holding work of another session: ", others, 200)
}

func describeChange(change git.Change) string {
	status := fileStatus(change)
	switch {
	case change.Conflicted:
		return "conflicted"
	case status == "untracked" || status == "created":
		return "new"
	default:
		return status
	}
}

func (b *Brief) addSnapshot(l *layout) {
	saved := b.saved
	if b.tree != nil && saved.Head.Branch != b.tree.head.Branch {
		l.line(vital, "The task was saved on "+saved.Head.Describe()+".", 200)
	}
	if saved.Snapshot == "" {
		return
	}
	l.line(essential, "Snapshot "+saved.Snapshot+", made "+text.Ago(saved.SnapshotTime, b.now)+", holds the files as they were then.", 200)
	if len(saved.Changed) > 0 {
		l.line(important, "Different now from that snapshot: "+text.Paths(saved.Changed, 12)+".", 400)
	} else if saved.Compared {
		l.line(important, "No file has changed since that snapshot.", 100)
	}
}
