package history

import (
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/history/kind"
	"coco/internal/history/sqlite"
	"coco/internal/history/survey"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/snapshot"
)

// This file is the one rule for who changed a file. Each call that is not over makes a claim
// to each change, and the strongest wins. With no claim the change is the person's. A claim
// may come with a doubt: the change is then in the call's step, but undo leaves it and says why.
//
//	              names it    mentions it    anything else
//	sed -i, rm    its own     its own        not its own, if those that it names did change
//	npm test      its own     by-products and deletions are its own; the rest is unsure
//	./script      its own     its own        its own, unless another agent's script ran too
//	cmd &         its own     unsure         unsure
const (
	// Another agent's call that began so lately is taken to be running. One of
	// the same agent has been refused, unless both were sent together.
	runningFor, sentTogether = time.Minute, 2 * time.Second
	// hookDelay is how long before its hook a call may have ended.
	hookDelay = 2 * time.Second
	// No event says when a command in the background ends.
	backgroundFor = 10 * time.Minute
	// A call that never ended is forgotten after this.
	abandonedAfter = 24 * time.Hour
)

// The doubts, each worded to follow a file's name.
const (
	doubtUpkeep     = "was saved while the command ran, and is not what a test, a build or an install writes"
	doubtUnnamed    = "is not one of the files that the command spells out"
	doubtBackground = "changed while the command was running in the background"
	doubtUnfinished = "changed after the command was announced, and no hook said that it ran"
	doubtUnseen     = "may have changed before the command, when coco did not look"
	doubtRestless   = "also changes while no command runs"
	doubtMovedIn    = "was moved in from a place that coco does not watch, so this may be its only copy"
)

// gitsFolder stands for the index, HEAD, the refs and the stash, which have one author.
const gitsFolder snapshot.Path = ".git"

type strength int

const (
	noClaim strength = iota
	unsure
	plausible // no hook said that the call ran, but this is what it would do
	likely
	mentioned
	named
)

type claim struct {
	call *call
	strength
	doubt string
}

// authors decides the changes of one look.
type authors struct {
	*looking
	// sawDestruction is set if the look found anything deleted or reverted.
	sawDestruction bool
	hit            map[*call]bool
}

func (l *looking) authors() *authors {
	a := &authors{looking: l, sawDestruction: slices.ContainsFunc(l.found.Files, isGoneOrReverted), hit: map[*call]bool{}}
	for _, c := range l.calls() {
		a.hit[c] = l.hasHitItsTargets(c)
	}
	return a
}

// calls are those that may have a claim, with the one that wins a tie last.
func (l *looking) calls() []*call { return slices.Concat(l.open, l.at.ending) }

// hasHitItsTargets reports whether anything that a call spells out has changed, which shows that it was read rightly.
func (l *looking) hasHitItsTargets(c *call) bool {
	isTarget := func(name snapshot.Path) bool { return c.spellsOut(l.names.path(name)) }
	switch {
	case !c.Spelled:
		return false
	case slices.ContainsFunc(l.held, func(held heldChanges) bool { return held.call == c && len(held.Files)+len(held.Moves) > 0 }):
		return true
	case slices.ContainsFunc(l.found.Folders, func(change survey.FolderChange) bool { return isTarget(change.Path) }):
		return true
	default:
		return slices.ContainsFunc(l.found.Files, func(change survey.Change) bool { return isTarget(change.Path) })
	}
}

// of returns the claim that wins. Its call is nil for the person.
func (a *authors) of(change survey.Change) claim {
	var best claim
	var rival *call
	for _, c := range a.calls() {
		next := a.claimOf(c, change)
		if next.strength == noClaim || next.strength < best.strength {
			continue
		}
		if next.strength > best.strength {
			rival = nil
		} else if next.strength >= likely && !c.isSameAgentAs(best.call) {
			rival = best.call
		}
		best, best.call = next, c
	}
	if rival != nil {
		best.doubt = "changed while `" + rival.Describe(40) + "` of session " + session.ShortID(rival.Session) + " was running too"
	}
	return best
}

func (a *authors) claimOf(c *call, change survey.Change) claim {
	switch {
	case c.Background && !a.at.ends(c):
		return a.claimInBackground(c, change)
	case a.hasEnded(c), a.isRunning(c):
		return a.claimOfRun(c, change)
	default:
		return a.claimOfUnfinished(c, change)
	}
}

func (a *authors) claimOfRun(c *call, change survey.Change) claim {
	switch {
	case c.isOutsideItsTime(change):
		return claim{}
	case a.isSpelledOutBy(c, change):
		return claim{strength: named}
	case c.waitedThrough(change), a.hit[c]:
		return claim{}
	case change.Path == gitsFolder && (c.isUpkeep() || c.Spelled):
		return claim{}
	case c.isUpkeep():
		return a.claimOfUpkeep(c, change)
	case c.mentions(change.Path):
		return claim{strength: mentioned}
	case c.Spelled && !a.destroys(change):
		return claim{strength: unsure, doubt: doubtUnnamed}
	case c.Unseen != "" && change.Time.IsZero() && change.Path != gitsFolder && !a.destroys(change):
		return claim{strength: unsure, doubt: doubtUnseen}
	case a.isRestless(change):
		return claim{strength: unsure, doubt: doubtRestless}
	default:
		return claim{strength: likely}
	}
}

func (a *authors) claimOfUpkeep(c *call, change survey.Change) claim {
	name := string(change.Path)
	isByProduct := kind.IsResult(name) || kind.IsDatabase(name) || (change.IsIgnored() && !kind.IsHandWritten(name))
	switch {
	case a.isRestless(change):
		return claim{strength: unsure, doubt: doubtRestless}
	case isByProduct, isMachineMade(change), c.shell.Installs && kind.IsManifest(name):
		return claim{strength: likely}
	case change.IsDeletion(), change.Before.Exists() && isGutted(change):
		return claim{strength: likely} // it must be told, and to bring it back costs nobody anything
	default:
		return claim{strength: unsure, doubt: doubtUpkeep}
	}
}

func (a *authors) claimInBackground(c *call, change survey.Change) claim {
	mayHaveDestroyed := c.isKnownToDestroy() && !c.Spelled && a.destroys(change)
	switch {
	case change.Path == gitsFolder && !c.shell.RunsGit:
		return claim{}
	case a.isSpelledOutBy(c, change) && (!c.Outlasted || a.destroys(change)):
		return claim{strength: named}
	case c.mentions(change.Path) && !c.Outlasted && change.IsCreation():
		return claim{strength: mentioned, doubt: doubtBackground}
	case c.Outlasted && !mayHaveDestroyed:
		return claim{} // the person has the floor
	case c.Spelled, a.isRestless(change):
		return claim{}
	default:
		return claim{strength: unsure, doubt: doubtBackground}
	}
}

// claimOfUnfinished is for a call that no hook has ended. It may have been refused, or
// cut short, or have deleted the hooks themselves, and the person has had time to act.
func (a *authors) claimOfUnfinished(c *call, change survey.Change) claim {
	path := a.names.path(change.Path)
	mayHaveBeenRefused := c.Session == a.at.session && a.at.kind != agent.TurnEnd
	switch {
	case a.at.byCommand && len(c.Found) > 0:
		return claim{} // an earlier look has found what it did
	case change.Path == gitsFolder:
		if a.sawDestruction && (c.shell.RunsGit || c.mayChange(path)) {
			return claim{strength: plausible}
		}
		return claim{}
	case c.Spelled && mayHaveBeenRefused && !a.destroys(change):
		return claim{} // it takes no time, so it was hardly cut short
	case c.spellsOut(path) && mayHaveBeenRefused && !a.destroys(change):
		return claim{strength: unsure, doubt: doubtUnfinished}
	case c.spellsOut(path):
		return claim{strength: plausible}
	case c.Spelled, c.isUpkeep(), !a.destroys(change):
		return claim{}
	case mayHaveBeenRefused && !c.mayChange(path):
		return claim{strength: unsure, doubt: doubtUnfinished}
	default:
		return claim{strength: plausible}
	}
}

func (a *authors) isSpelledOutBy(c *call, change survey.Change) bool {
	path := a.names.path(change.Path)
	switch {
	case change.Path == gitsFolder:
		return c.shell.RunsGit || c.spellsOut(path) || c.leadsThrough(path)
	case c.spellsOut(path):
		return true
	case kind.IsDatabase(path):
		return c.spellsOut(sqlite.Main(path))
	default:
		return change.After.IsFolder() && c.leadsThrough(path)
	}
}

func (l *looking) hasEnded(c *call) bool {
	return c.Ended || l.at.ends(c) || (l.at.kind == agent.Interrupt && c.Session == l.at.session)
}

// mayNotHaveRun recognises a call that no hook has ended, and that is not taken to be running.
func (a *authors) mayNotHaveRun(c *call) bool {
	isOwnWork := a.at.own != nil && c == a.at.own.call
	return !isOwnWork && !c.Background && !a.hasEnded(c) && !a.isRunning(c)
}

func (a *authors) isRunning(c *call) bool {
	age := a.archive.Clock().Sub(c.Began)
	switch {
	case a.at.byCommand && (len(c.Found) > 0 || a.sawDestruction):
		return false // more likely it took the hooks with it
	case c.Session != a.at.session || c.SubAgent || a.at.subAgent:
		return age < clock.Moments(runningFor)
	default:
		return age < clock.Moments(sentTogether) && !a.at.endsTurn()
	}
}

// isOutsideItsTime goes by a file's time where no look came just before the call, or just after.
func (c *call) isOutsideItsTime(change survey.Change) bool {
	switch {
	case change.Time.IsZero():
		return false
	case (c.Unseen != "" || c.IsNarrow) && change.Time.Before(c.Began.Add(-clockTick)):
		return true
	default:
		return !c.EndedAt.IsZero() && change.After.Exists() && change.Time.After(c.EndedAt)
	}
}

// waitedThrough reports whether a file was changed while the call waited for permission, or earlier.
func (c *call) waitedThrough(change survey.Change) bool {
	return !c.ran.IsZero() && !change.Time.IsZero() && change.Time.Before(c.ran.Add(-clock.Moments(hookDelay)))
}

// isRestless recognises a file that something else, such as a server, keeps writing.
func (a *authors) isRestless(change survey.Change) bool {
	const times = 2
	if !change.Before.Exists() || !change.After.Exists() || isGutted(change) {
		return false
	}
	return len(a.state.Restless)-len(without(a.state.Restless, []snapshot.Path{change.Path})) >= times
}

func isGoneOrReverted(change survey.Change) bool {
	return !change.After.Exists() || (change.After.Committed && !change.Before.Committed)
}

func (a *authors) destroys(change survey.Change) bool {
	switch {
	case change.Path == gitsFolder:
		return a.sawDestruction
	case isGoneOrReverted(change), change.After.Committed:
		return true
	case !change.Before.Exists():
		return false
	default:
		return change.Before.Perm != change.After.Perm || change.After.Size < change.Before.Size/2 || a.isRewritten(change, "")
	}
}

// movesAway reports whether a call says that it moves a real path elsewhere.
func (c *call) movesAway(path string) bool { return c.aims(path, shell.Moved) }

func without[T comparable](all, some []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(some, item) })
}
