package history

import (
	"cmp"
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/snapshot"
)

// What is found at the end of a call is that call's, and what is found at any
// other time is the person's. The rest of this file is for when that is not
// enough: calls that overlap, calls whose end fired no hook, and a person who
// types while a command runs. In doubt a change that destroys is the call's,
// so that it is reported, and one that adds is the person's, so that undo spares it.
const (
	// Another session's call that began so lately is taken to be running. One of
	// the same session has been refused, unless both were sent together.
	runningFor, sentTogether = time.Minute, 2 * time.Second
	// hookDelay is how long before its hook a call may have ended.
	hookDelay = 2 * time.Second
	// A call that never ended is forgotten after this.
	abandonedAfter = 24 * time.Hour
)

// blame shares out the changes of one look.
type blame struct {
	*History
	at    occasion
	found *survey.Result
	// open are the calls that have begun, but for those that end now.
	open []*call
	// only lists all that the call which ends can have changed, if that is known.
	only []string
}

// steps returns what changed, in the order in which it must have happened to each file.
func (b *blame) steps(edits []*edit) []*Step {
	steps, rest := b.replay(edits)
	byCall := map[*call]*Step{}
	if own := b.at.own; own != nil {
		own.Time, own.From = b.now, b.tree.Head
		byCall[nil] = own
	}
	stepOf := func(c *call) *Step {
		if byCall[c] == nil {
			byCall[c] = b.newStep(c)
		}
		return byCall[c]
	}
	destroyed := slices.ContainsFunc(rest, isGoneOrReverted)
	for _, change := range rest {
		step := stepOf(b.owner(change, destroyed))
		step.Files = append(step.Files, change)
	}
	// The index, HEAD and the stash go together, as a deletion would.
	b.addGit(stepOf(b.owner(survey.Change{Time: b.found.IndexTime}, destroyed)))
	for _, c := range b.at.ending {
		stepOf(c).Unbranched = b.tipsDroppedBy(c)
	}
	for _, c := range slices.Concat([]*call{nil}, b.open, b.at.ending) {
		if step := byCall[c]; step != nil && !step.isEmpty() {
			steps = append(steps, step)
		}
	}
	for _, step := range steps {
		step.noteUnnamed()
	}
	return steps
}

// addGit gives a step all that the look found besides files.
func (b *blame) addGit(step *Step) {
	last, now := b.tree.Marks, b.found.Tree.Marks
	step.Staging, step.Folders = b.found.Staging, b.found.Folders
	step.To = now.Head
	step.Stashed = without(now.Stashes, last.Stashes)
	step.Unstashed = without(last.Stashes, now.Stashes)
	step.Merging = now.Operation != "" && (last.Operation == "" || last.Head != now.Head)
	isMoved := step.call != nil && b.covers(step.call, step.call.shell.Moves, ".git")
	step.DeletedRepository = b.repositoryGone && last.Head.Commit != "" && !isMoved
}

func (b *blame) newStep(c *call) *Step {
	step := &Step{Time: b.now, Author: Author{By: ByPerson}, From: b.tree.Head, To: b.tree.Head, call: c}
	if c != nil {
		step.Author, step.Builds = c.Author, c.shell.Effect == shell.Builds
	}
	return step
}

func (s *Step) noteUnnamed() {
	for _, change := range s.Files {
		if s.call != nil && s.call.Command != "" && change.After.Exists() && !s.call.mentions(change.Path) {
			s.Unnamed = append(s.Unnamed, change.Path)
		}
	}
}

func without[T comparable](all, some []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(some, item) })
}

// owner returns the call that made a change, or nil. destroyed is whether the look found anything destroyed.
func (b *blame) owner(change survey.Change, destroyed bool) *call {
	if b.at.own != nil || (b.only != nil && !slices.Contains(b.only, string(change.Path))) {
		return nil
	}
	writes := func(c *call) bool { return b.writes(c, change.Path) }
	mentions := func(c *call) bool {
		return len(b.at.ending) > 0 && c.shell.Effect == shell.Writes && c.mentions(change.Path)
	}
	running := slices.DeleteFunc(slices.Clone(b.open), func(c *call) bool { return !b.hasEnded(c) && !b.isRunning(c) })
	if c := cmp.Or(latest(b.at.ending, writes), latest(running, writes)); c != nil {
		return c
	}
	if c := latest(running, mentions); c != nil && latest(b.at.ending, mentions) == nil {
		return c
	}
	if len(b.at.ending) == 0 {
		return b.openOwner(change, destroyed)
	}
	c := b.at.ending[len(b.at.ending)-1]
	if c.startedAfter(change) || (c.isBesideBuild(change) && !b.destroys(change)) {
		return nil
	}
	return c
}

// openOwner is owner for a look at which no call ends.
func (b *blame) openOwner(change survey.Change, destroyed bool) *call {
	byCommand := b.at.kind == agent.Ignored
	mayHaveRun := func(c *call) bool {
		switch {
		case byCommand && len(c.Found) > 0:
			return false
		case !c.Background && (c.Session != b.at.session || b.at.kind == agent.TurnEnd):
			return b.writes(c, change.Path) || b.destroys(change)
		default: // it may have been refused, and the person has had time to act
			return c.shell.Destroys && b.destroys(change)
		}
	}
	return cmp.Or(
		latest(b.open, b.hasEnded),
		latest(b.open, func(c *call) bool { return b.isRunning(c) && (!byCommand || !destroyed) }),
		latest(b.open, mayHaveRun),
	)
}

func (b *blame) hasEnded(c *call) bool {
	return c.Ended || (b.at.kind == agent.Interrupt && c.Session == b.at.session)
}

func latest(calls []*call, wanted func(*call) bool) *call {
	for _, c := range slices.Backward(calls) {
		if wanted(c) {
			return c
		}
	}
	return nil
}

func (b *blame) isRunning(c *call) bool {
	age := time.Since(c.Began)
	switch {
	case c.Background || (b.at.kind == agent.Ignored && len(c.Found) > 0):
		return false
	case c.Session != b.at.session || c.SubAgent || b.at.subAgent:
		return age < clock.Moments(runningFor)
	default:
		return age < clock.Moments(sentTogether) && !b.at.endsTurn()
	}
}

// startedAfter reports whether a file was changed while the call waited for permission, or earlier.
func (c *call) startedAfter(change survey.Change) bool {
	return !c.ran.IsZero() && !change.Time.IsZero() && change.Time.Before(c.ran.Add(-clock.Moments(hookDelay)))
}

// isBesideBuild recognises source that was written during a long run of tests, which gave the person time to type.
func (c *call) isBesideBuild(change survey.Change) bool {
	isSource := change.After.Exists() && !change.After.Ignored && !session.IsByProduct(string(change.Path))
	return c.shell.Effect == shell.Builds && isSource && time.Since(c.Began) > clock.Moments(hookDelay)
}

func isGoneOrReverted(change survey.Change) bool {
	return !change.After.Exists() || (change.After.Committed && !change.Before.Committed)
}

func (b *blame) destroys(change survey.Change) bool {
	return isGoneOrReverted(change) || change.After.Committed ||
		(change.Before.Exists() && (change.Before.Perm != change.After.Perm || change.After.Size < change.Before.Size/2 || b.isRewritten(change, "")))
}

// settle brings the pending calls up to date, and returns the names for Outcome.Changed.
func (b *blame) settle(steps []*Step) []string {
	changed := []string{}
	claimed := map[*call]bool{}
	for _, step := range steps {
		claimed[step.call] = true
		for _, change := range step.Files {
			if change.Before.Ignored || change.After.Ignored || change.Before.IsFolder() || change.After.IsFolder() {
				continue
			}
			if step.call != nil {
				step.call.Found = append(step.call.Found, change.Path)
			} else if step.By == ByPerson && len(b.at.ending) == 0 {
				changed = append(changed, string(change.Path))
			}
		}
	}
	for _, c := range slices.Concat(b.open, b.at.ending) {
		isOver := c.Ended || (b.at.ends(c) && !c.Background) || (b.at.endsTurn() && c.Session == b.at.session) || time.Since(c.Began) > abandonedAfter
		if c.Session == b.at.session && (isOver || b.at.ends(c)) {
			changed = append(changed, Strings(c.Found)...)
			c.Found = []snapshot.Path{}
		}
		if isOver {
			_ = b.folder.Remove(c.name)
		} else if claimed[c] || b.at.ends(c) {
			_ = leave(b.History, c.name, c) // if this fails, the call only claims less
		}
	}
	return changed
}
