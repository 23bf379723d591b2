package history

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// sharing puts the changes of one look into a step for each author.
type sharing struct {
	*authors
	byCall map[*call]*Step // nil stands for the person
}

// shareOut returns the steps, in the order in which they must have happened to each file.
func (l *looking) shareOut() (steps []*Step) {
	s := sharing{l.authors(), map[*call]*Step{}}
	calls := slices.Concat([]*call{nil}, l.calls())
	if own := l.at.own; own != nil {
		s.byCall[own.call], calls = l.begin(own.step), append(calls, own.call)
	}
	holders := s.takeInHolds()
	for _, change := range l.found.Files {
		verdict := claim{call: holders[change.Path]}
		if verdict.call == nil {
			verdict = s.verdictOn(change)
		}
		change.Doubt = verdict.doubt
		step := s.stepOf(verdict.call)
		step.Files = append(step.Files, change)
	}
	for _, change := range l.found.Folders {
		if change.Before == 0 && isBelowName(workspace.FolderName, string(change.Path)) {
			continue // the hooks make their own
		}
		step := s.stepOf(s.ownerOfFolder(change))
		step.Folders = append(step.Folders, change)
	}
	if l.last != nil {
		s.addGit(s.stepOf(s.verdictOn(survey.Change{Path: gitsFolder, Time: l.found.IndexTime}).call))
	}
	for _, c := range calls {
		if step := s.finish(c); !step.isEmpty() {
			steps = append(steps, step)
		}
	}
	return steps
}

// verdictOn gives an undo or a restore what it has written, whoever else was at work.
func (s sharing) verdictOn(change survey.Change) claim {
	if own := s.at.own; own != nil && (change.Path == gitsFolder || own.wrote(change.Path)) {
		return claim{call: own.call}
	}
	return s.of(change)
}

func (s sharing) ownerOfFolder(change survey.FolderChange) *call {
	if s.at.own != nil {
		return s.at.own.call
	}
	// To the rule a folder is a file that cannot be read.
	asFile := survey.Change{Path: change.Path}
	if change.Before != 0 {
		asFile.Before = survey.UnknownFolder(snapshot.Unreadable, 0)
	}
	if change.After != 0 {
		asFile.After = survey.UnknownFolder(snapshot.Unreadable, 0)
	}
	if info, err := os.Lstat(s.names.path(change.Path)); err == nil && disk.HasChangeTime {
		asFile.Time = disk.ChangeTime(info)
	}
	verdict := s.of(asFile)
	// A new folder goes only if undo empties it, so a doubt about it can do no harm.
	if verdict.doubt != "" && change.Before != 0 && change.After != 0 {
		return nil
	}
	return verdict.call
}

func (s sharing) stepOf(c *call) *Step {
	if s.byCall[c] == nil {
		s.byCall[c] = s.newStep(c)
	}
	return s.byCall[c]
}

func (l *looking) newStep(c *call) *Step {
	step := l.begin(&Step{Author: Author{By: ByPerson}, Group: l.at.group, call: c})
	if c != nil {
		step.Author, step.Group, step.Builds, step.Background = c.Author, c.key, c.isUpkeep(), c.Outlasted
		step.Began = c.Began.UnixNano()
	}
	if c != nil && !l.isFirstPlaceOf(c) {
		step.Host = c.Places[0]
	}
	return step
}

func (l *looking) begin(step *Step) *Step {
	head := l.found.Tree.Head
	if l.last != nil {
		head = l.last.Head
	}
	if l.host != nil {
		step.Host = snapshot.Path(l.host.ws.Root)
	}
	step.Time, step.Order, step.From, step.To = l.now, l.archive.Clock().UnixNano(), head, head
	return step
}

// addGit gives a step what the look found of the repository.
func (s sharing) addGit(step *Step) {
	last, now := s.last.Marks, s.found.Tree.Marks
	if s.hasLostRepository() {
		s.noteLostRepository(step)
		return
	}
	step.Staging, step.To = s.found.Staging, now.Head
	step.Commits = step.call != nil && step.call.shell.Commits && !step.call.shell.Destroys && last.Head.Commit != now.Head.Commit
	step.Merging = now.Operation != "" && (last.Operation == "" || last.Head != now.Head)
	if last.Operation != now.Operation || !maps.Equal(last.Merging, now.Merging) {
		step.Operation = &OperationChange{last.Operation, now.Operation, last.Merging, now.Merging}
	}
	if s.host != nil && s.host.ws.CommonDir == s.ws.CommonDir {
		return // worktrees share the rest, and it is told once
	}
	step.Stashed, step.Unstashed = without(now.Stashes, last.Stashes), without(last.Stashes, now.Stashes)
	step.Refs = slices.DeleteFunc(s.found.Refs, func(ref survey.RefChange) bool { return !step.accountsFor(ref) })
}

// accountsFor reports whether a step should record what became of a ref. Other worktrees move branches all the time.
func (s *Step) accountsFor(ref survey.RefChange) bool {
	switch {
	case ref.Before == "":
		return false
	case strings.HasPrefix(ref.Name, git.RemotePrefix):
		return s.wentWithRemote(ref) || (s.call != nil && s.call.shell.Pushes)
	case ref.After == "":
		return true
	case ref.Name == git.BranchPrefix+s.From.Branch && s.From.Branch == s.To.Branch:
		return false // From and To say it
	default:
		return s.By == ByUndo || (s.call != nil && s.call.shell.RunsGit)
	}
}

// finish adds to a step what follows from all its changes together.
func (s sharing) finish(c *call) *Step {
	step := s.stepOf(c)
	survey.Sort(step.Files)
	if step.call != nil {
		s.noteBlindSpots(step)
	}
	if step.call != nil && len(c.Places) > 0 { // or no hook announced it, and its start is unknown
		s.noteMoves(step)
	}
	isOutput := s.outputOutside(step)
	step.Unlisted = slices.DeleteFunc(step.Unlisted, isOutput)
	for i, change := range step.Files {
		step.Files[i].Incidental = isIncidental(change, step) || s.hasOwnHistory(change) || isOutput(change.Path)
		if step.call != nil && step.call.Command != "" && change.After.Exists() && !step.call.mentions(change.Path) {
			step.Unnamed = append(step.Unnamed, change.Path)
		}
	}
	if step.By == ByPerson {
		s.noteRestless(step)
		s.noteEarly(step)
	}
	return step
}

func (s sharing) noteBlindSpots(step *Step) {
	c := step.call
	c.Stirred = c.Stirred || s.found.Stirred || s.last == nil
	hasEnded := c.Ended || s.at.ends(c)
	if !step.isEmpty() || (hasEnded && (c.Stirred || c.isKnownToDestroy())) {
		step.Unseen = c.Unseen
	}
	isUnforeseen := func(change survey.Change) bool {
		return change.Before.Exists() && !c.spellsOut(s.names.path(change.Path))
	}
	if c.IsNarrow && slices.ContainsFunc(step.Files, isUnforeseen) && !s.hit[c] {
		step.Unseen = "the command seemed to name other files"
	}
	if hasEnded && s.isFirstPlaceOf(c) {
		step.Beyond = c.shell.Beyond
	}
}

func (h *History) isFirstPlaceOf(c *call) bool {
	return len(c.Places) == 0 || string(c.Places[0]) == h.ws.Root
}

// hasOwnHistory recognises a repository inside the place that has gone, and whose own history has what was in it.
func (h *History) hasOwnHistory(change survey.Change) bool {
	return change.Before.IsRepository() && h.hasReached(h.ws.Abs(string(change.Path)))
}

// noteMoves finds the files that a call did not make, but only gave a new name.
func (s sharing) noteMoves(step *Step) {
	byInode, ids := map[uint64]survey.Change{}, map[string]bool{}
	for _, change := range step.Files {
		if change.Before.Exists() {
			byInode[change.Before.Inode], ids[change.Before.ID] = change, true
		}
	}
	for i, change := range step.Files {
		after := change.After
		if !after.Exists() || after.Inode == 0 || after.Inode == change.Before.Inode || IsOutside(string(change.Path)) {
			continue
		}
		source, hasSource := byInode[after.Inode]
		isHeld := (hasSource && source.Before.LeftOut == "") || (after.ID != "" && ids[after.ID])
		if isHeld || after.Committed || !isOlderThan(s.names.path(change.Path), step.call.Began) {
			continue
		}
		if hasSource && source.IsDeletion() && change.IsCreation() && source.Before.Size == after.Size {
			step.Moves = append(step.Moves, survey.Move{From: source.Path, To: change.Path})
		} else if change.Doubt == "" {
			step.Files[i].Doubt = doubtMovedIn
		}
	}
}

// isOlderThan reports whether a file that has no other name was made before some moment.
func isOlderThan(path string, moment time.Time) bool {
	born := disk.Born(path)
	if born.IsZero() || !born.Before(moment.Add(-clockTick)) {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && (info.IsDir() || disk.FactsOf(info).Links <= 1)
}

func (s sharing) noteRestless(step *Step) {
	const maxRestless = 40
	for _, change := range step.Files {
		isRewritten := change.Before.Exists() && change.After.Exists()
		if change.Incidental && isRewritten && !kind.IsLitter(string(change.Path)) && !isCocos(change) {
			s.state.Restless = session.Latest(append(s.state.Restless, change.Path), maxRestless)
		}
	}
}

// updateCalls brings the pending calls up to date, and returns the verdicts for the session's ledger.
func (l *looking) updateCalls(steps []*Step) map[string]bool {
	verdicts, hasStep := map[string]bool{}, map[*call]bool{}
	// A client that announces no calls does not say that it has cut one short either.
	mayHideACall := l.at.kind == agent.Interrupt && len(l.open) == 0
	for _, step := range steps {
		hasStep[step.call] = true
		for _, change := range step.Files {
			if step.call != nil && change.Doubt == "" {
				step.call.Found = append(step.call.Found, change.Path)
			} else if isForLedger(change) && (step.call != nil || (step.By == ByPerson && !mayHideACall)) {
				verdicts[string(change.Path)] = false
			}
		}
	}
	for _, c := range l.calls() {
		isOver := l.isOver(c)
		if c.Session == l.at.session && (isOver || l.at.ends(c)) {
			l.handOver(c, verdicts)
		}
		wasOutlasted := c.Outlasted
		c.Outlasted = wasOutlasted || (l.at.endsTurn() && c.Session == l.at.session)
		if isOver {
			l.forget(c.key)
		} else if hasStep[c] || l.at.ends(c) || c.Outlasted != wasOutlasted || (c.Stirred && c.Unseen != "") {
			_ = l.leave(c) // if this fails, the call only claims less
		}
	}
	return verdicts
}

// handOver gives the ledger the files that a call has changed.
func (l *looking) handOver(c *call, verdicts map[string]bool) {
	for _, name := range c.Found {
		change := survey.Change{Path: name, After: l.tree.At(string(name))}
		if l.last != nil {
			change.Before = l.last.At(string(name))
		}
		if isForLedger(change) && l.tree.Watches(string(name)) {
			verdicts[string(name)] = true
		}
	}
	if len(c.Held) == 0 { // or the hold's changes would be found a second time
		c.Found = nil
	}
}

func isForLedger(change survey.Change) bool {
	return !change.IsIgnored() && !change.Before.IsFolder() && !change.After.IsFolder() && !IsOutside(string(change.Path))
}

// isOver reports whether no later change can be a call's.
func (l *looking) isOver(c *call) bool {
	age := l.archive.Clock().Sub(c.Began)
	if c.Background {
		return age > clock.Moments(backgroundFor) && (c.Outlasted || age > abandonedAfter)
	}
	return c.Ended || l.at.ends(c) || (l.at.endsTurn() && c.Session == l.at.session) || age > abandonedAfter
}
