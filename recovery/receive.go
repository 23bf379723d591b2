package recovery

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// ReceiveOptions say which task file to take in.
type ReceiveOptions struct {
	Path          string // absolute
	Force, DryRun bool
}

// Received is what came of a task file.
type Received struct {
	Restored
	// Head is where the sender was. Parked is the branch that has their commits, if HEAD could not go there. No file is written then.
	Head   git.Head
	Parked string
	// WhyParked is a clause.
	WhyParked string
	// Withheld are the hooks and settings that it would have changed.
	Withheld []string
	HasTask  bool
	// Of Withheld, these are now unlike HEAD because its commits changed them. For OwnOverHead, what is here is in no commit.
	BehindHead, OwnOverHead []string
	// Rewrote is the branch whose commits the sender has amended or rebased. It stays, and HEAD goes to a new one.
	Rewrote string
}

// Receive puts a task file's commits, files, staging and task in this work tree.
func (s Site) Receive(options ReceiveOptions) (*Received, error) {
	var err error
	if s.quarantine, err = os.MkdirTemp("", "coco-"); err != nil {
		return nil, err
	}
	defer removeScratch(s.quarantine)
	a, err := s.unpack(options.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s, so nothing was changed: %w", options.Path, err)
	}
	a.saved.Skipped = sortedSkips(append(a.sent.onlyOnItsMachine(), a.sent.skipped...))
	received := &Received{Restored: Restored{Snapshot: a.saved, Unfinished: a.sent.inProgress}, Head: a.sent.head, HasTask: a.task.HasTask()}
	if options.DryRun {
		return received, s.receive(a, received, options)
	}
	return received, s.exclusively(func(*workspace.Folder) error {
		if err := s.receive(a, received, options); err != nil || (!a.task.HasTask() && a.task.Note == "") {
			return err
		}
		if err := s.Tasks().TakeIn("from-"+a.saved.ID, a.task); err != nil {
			return fmt.Errorf("the files are here, but the task could not be saved: %w; correct that and run it again", err)
		}
		return nil
	})
}

func (s Site) receive(a *arrival, received *Received, options ReceiveOptions) error {
	present, err := s.captureToRewrite(nil, options.DryRun)
	if err != nil {
		return err
	}
	defer present.close()
	if present.InProgress != "" {
		return fmt.Errorf("a %s is under way here, so nothing was changed; finish or abort it first", present.InProgress)
	}
	r := receipt{capture: present, arrival: a, options: options, resumed: s.unfinishedRestoreOf(a.saved.ID), uncommitted: a.uncommitted()}
	wanted, err := r.choose(received)
	if err != nil {
		return err
	}
	if !options.DryRun {
		if err := s.git().Admit(s.quarantine); err != nil {
			return err
		}
	}
	if received.Parked != "" {
		return r.park(received.Parked)
	}
	if options.DryRun { // the history would look for the staged blobs in the repository
		restaged := sortedKeys(wanted.Staging)
		wanted.Staging = nil
		defer func() { received.Restaged = restaged }()
	} else {
		_, _ = s.archive().Open(s.Workspace) // a fresh clone has no history yet, and without one the annex serves
	}
	return present.bringIn(wanted, &received.Restored)
}

// receipt works out what an arrival changes in a work tree.
type receipt struct {
	*capture
	*arrival
	options ReceiveOptions
	resumed *history.Operation
	// uncommitted are the paths at which the sender's files or staging differ from their commit.
	uncommitted []string
	// own is the uncommitted work here that the sender has never had.
	own []git.Change
}

func (a *arrival) uncommitted() []string {
	same := func(a, b git.Entry) bool { return a == b }
	paths := slices.Concat(differing(a.committed, entriesOf(a.sent.work), same), differing(a.committed, entriesOf(a.sent.staged), same))
	for path, staging := range a.sent.unusual {
		if staging.Stages[0].Mode == "" {
			paths = append(paths, path)
		}
	}
	return distinct(paths)
}

// choose decides where HEAD goes, and which files come.
func (r receipt) choose(received *Received) (wanted history.Import, err error) {
	s, here, there := r.site, r.Head, r.saved.Head
	ours := map[string]git.Entry{}
	if here.Commit != "" {
		if ours, err = s.git().Tree(here.Commit); err != nil {
			return wanted, err
		}
	}
	committed := differing(ours, r.committed, func(a, b git.Entry) bool { return a == b })
	isTouchedSince := slices.ContainsFunc(r.uncommitted, func(path string) bool { return ours[path] != r.committed[path] })
	limits, err := s.offLimits()
	if err != nil {
		return wanted, err
	}
	returning := r.sentAhead(limits)
	r.own = slices.DeleteFunc(s.counted(r.Changes), func(change git.Change) bool {
		_, isReturning := slices.BinarySearch(returning, change.Path)
		return isReturning
	})
	paths := distinct(slices.Concat(r.uncommitted, returning))
	branch, isRewritten := r.saved.Branch, r.isRewritten()
	if isRewritten {
		branch, received.Rewrote = r.parkedName(), here.Branch
	}
	head, obstacle := r.headToTake(branch)
	canMove := obstacle == ""
	inTheWay := r.inHeadsWay(head, committed)
	switch isClean := len(inTheWay) == 0 || r.resumed != nil; {
	case here == head, here.Commit == there && here.Branch == r.parkedName():
	case canMove && isClean:
		wanted.Head, paths = head, distinct(append(committed, paths...))
	case here.Commit == there, there != "" && !isTouchedSince && !isRewritten && s.git().IsAncestor(there, here.Commit):
	case canMove:
		return wanted, fmt.Errorf("the file brings commits, and there is uncommitted work here (%s), so nothing was changed; set it aside with `%s`, and run this again",
			text.Paths(inTheWay, 10), r.stashCommand(inTheWay))
	default:
		received.Parked, received.WhyParked = r.parkedName(), obstacle
		return wanted, nil
	}
	if err := r.fill(&wanted, paths, limits, received); err != nil {
		return wanted, err
	}
	if wanted.Head != (git.Head{}) {
		r.sortWithheld(received, ours)
	}
	wanted.Summary, wanted.Source, wanted.Resumes = "coco restore --from "+shell.Quote(r.options.Path), r.saved.ID, r.resumed
	wanted.Force, wanted.DryRun = r.options.Force, r.options.DryRun
	return wanted, r.checkOwnWork(wanted)
}

func (r receipt) sortWithheld(received *Received, ours map[string]git.Entry) {
	for _, path := range received.Withheld {
		switch {
		case r.committed[path].Mode == "" || r.committed[path] == ours[path]:
		case ours[path].Mode == "" && workspace.Exists(r.site.Workspace.Abs(path)):
			received.OwnOverHead = append(received.OwnOverHead, path)
		default:
			received.BehindHead = append(received.BehindHead, path)
		}
	}
}

// inHeadsWay lists the work that keeps HEAD from moving. As in git, an untracked file does not,
// and nor does one that the new commits of its own branch leave alone.
func (r receipt) inHeadsWay(head git.Head, committed []string) []string {
	return pathsOf(slices.DeleteFunc(slices.Clone(r.own), func(change git.Change) bool {
		return change.Untracked || (head.Branch == r.Head.Branch && !slices.Contains(committed, change.Path))
	}))
}

// stashCommand names the files, as a plain stash would also take those that were sent, and could then not be popped.
func (r receipt) stashCommand(paths []string) string {
	command := history.GitCommand(r.site.Workspace, "stash push -u", paths)
	// git refuses the name of a file whose deletion is staged.
	hasLeftIndex := func(change git.Change) bool { return change.Staged == 'D' && slices.Contains(paths, change.Path) }
	if command == "" || slices.ContainsFunc(r.Changes, hasLeftIndex) {
		return "git stash -u"
	}
	return command
}

// headToTake is the sender's commit on a branch. HEAD can go there if that makes the
// branch, or only moves it forward. Otherwise the obstacle says why it cannot.
func (r receipt) headToTake(name string) (head git.Head, obstacle string) {
	repo := r.site.git()
	head = git.Head{Branch: name, Commit: r.saved.Head}
	if head.Commit == "" {
		return r.Head, ""
	}
	if r.Head.Branch == "" && r.Head.Commit != head.Commit && !repo.IsAncestor(r.Head.Commit, head.Commit) {
		return head, "HEAD is detached here, at a commit that the file lacks"
	}
	if head.Branch == "" {
		return head, ""
	}
	branch := "The branch " + text.Line(head.Branch)
	for _, tree := range r.site.Workspace.WorkTrees() {
		if other, _ := git.Open(tree).Head(); other.Branch == head.Branch && tree.Root != r.site.Workspace.Root {
			return head, branch + " is in use in " + text.Path(tree.Root)
		}
	}
	tips, err := repo.Tips()
	if err != nil {
		return head, "The branches here cannot be read"
	}
	ref := git.BranchPrefix + head.Branch
	for other := range tips {
		if other != ref && (strings.HasPrefix(fold(other), fold(ref)) || strings.HasPrefix(fold(ref), fold(other))) {
			return head, branch + " cannot exist beside " + text.Line(strings.TrimPrefix(other, git.BranchPrefix))
		}
	}
	if tips[ref] != "" && !repo.IsAncestor(tips[ref], head.Commit) {
		return head, branch + " has commits here that the file lacks"
	}
	return head, ""
}

// fill gives an import the sender's version of some paths.
func (r receipt) fill(wanted *history.Import, paths []string, limits offLimits, received *Received) error {
	work, index, staged := entriesOf(r.sent.work), r.sent.index(), r.wholeIndex()
	now := r.state().files()
	wanted.Files, wanted.Staging = map[string]snapshot.File{}, map[string]snapshot.Staging{}
	var toCheckOut []string
	for _, path := range paths {
		staging, held := index[path].Unflagged(), r.sent.held[path]
		switch {
		case limits.has(path):
			if staging = staged[path]; wanted.Head != (git.Head{}) {
				staging = snapshot.Staged(r.committed[path])
			}
			if now[path].Entry != work[path] && (!workspace.IsBookkeeping(path) || r.committed[path].Mode != "") {
				received.Withheld = append(received.Withheld, path)
			}
		case work[path].Mode == "" || work[path].Mode == git.Submodule:
			wanted.Files[path] = snapshot.File{}
		case r.OutsideCheckout(r.Indexed(path)) && work[path] == r.committed[path]:
		case held.changed && held.place == inGit && held.Entry == work[path]:
			wanted.Files[path] = held.File
		default:
			toCheckOut = append(toCheckOut, path)
		}
		if staging = staging.WithFlagsOf(staged[path]); staging != staged[path] {
			wanted.Staging[path] = staging
		}
	}
	if err := r.checkSize(paths, work); err != nil {
		return err
	}
	// What is not uncommitted work is written as git would here, with this machine's line endings and filters.
	checkedOut := snapshot.Store{Dir: filepath.Join(r.scratch, "checked-out")}
	files, err := r.CheckOut(r.saved.Commit, toCheckOut, r.scratch, checkedOut.Put)
	for _, path := range toCheckOut {
		file := cmp.Or(files[path], snapshot.File{Entry: work[path]}) // as git does with a pointer whose content LFS lacks
		wanted.Files[path] = snapshot.File{Entry: file.Entry}
	}
	wanted.Bytes = snapshot.Sources(checkedOut.Serve, r.site.git().EachBlob)
	return err
}

func (r receipt) checkSize(paths []string, work map[string]git.Entry) error {
	var ids []string
	for _, path := range paths {
		if entry := work[path]; entry.Mode != "" && entry.Mode != git.Submodule {
			ids = append(ids, entry.ID)
		}
	}
	sizes, err := r.site.git().Sizes(ids)
	var total int64
	for _, size := range sizes {
		total += size
	}
	if total > maxArrivalBytes {
		return fmt.Errorf("its files take %s, and the limit is %s, so nothing was changed", text.Bytes(total), text.Bytes(maxArrivalBytes))
	}
	return err
}

// checkOwnWork refuses to replace what is uncommitted here, unless that is asked for.
func (r receipt) checkOwnWork(wanted history.Import) error {
	if r.options.Force || r.resumed != nil {
		return nil
	}
	var replaced []string
	for _, change := range r.own {
		file, isWritten := wanted.Files[change.Path]
		_, isRestaged := wanted.Staging[change.Path]
		isOwnVersion := r.held[change.Path].Exists() || change.Unstaged == 'D'
		losesFile := isWritten && isOwnVersion && r.held[change.Path].ID != file.ID
		if losesFile || (isRestaged && !change.Untracked && change.Staged != '.') {
			replaced = append(replaced, change.Path)
		}
	}
	if replaced = distinct(replaced); len(replaced) > 0 {
		return fmt.Errorf("it would replace uncommitted work here (%s), so nothing was changed; set it aside with `%s`, or pass --force, which can be undone",
			text.Paths(replaced, 10), r.stashCommand(replaced))
	}
	return nil
}

func (a *arrival) parkedName() string {
	return cmp.Or(strings.ReplaceAll(a.saved.Branch, "/", "-"), "task") + "-" + git.Short(a.saved.Head)
}

// park gives the sender's commits a branch of their own.
func (r receipt) park(branch string) error {
	if r.options.DryRun {
		return nil
	}
	repo := r.site.git().Unwatched()
	if tips, _ := repo.Tips(); tips[git.BranchPrefix+branch] == r.saved.Head {
		return nil
	}
	return repo.MoveRef(git.BranchPrefix+branch, "", r.saved.Head, "coco restore --from")
}
