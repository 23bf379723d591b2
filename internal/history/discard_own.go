package history

import (
	"path"
	"slices"
	"strings"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

const (
	// A file whose uncommitted content is older than so many steps counts as the person's.
	maxTraced = 400
	// Files that the agent wrote and then removed without naming each are scratch up to this size in all.
	maxScratchBytes = 400
	// Taking back so few lines of its own is an edit like any other.
	maxRetractedLines = 10
)

// origin is how a file came by its uncommitted content.
type origin struct {
	// own is set if all of it is this session's doing, and thisTurn if also this turn's.
	own, thisTurn bool
	created       bool
	// authored is set if a call named the file, and built if only tests and builds wrote it.
	authored, built bool
	// merged is set if a merge that stopped for the user began it.
	merged bool
}

// originsOf follows files back through the steps until each was last absent or as committed.
func (q *inquiry) originsOf(suspects []suspect) map[snapshot.Path]origin {
	origins := map[snapshot.Path]origin{}
	// tracing leads from a file's name at the time to its name now.
	tracing := map[snapshot.Path]snapshot.Path{}
	for _, file := range suspects {
		origins[file.Path], tracing[file.Path] = origin{thisTurn: true, built: true}, file.Path
	}
	for step, err := range q.newestFirst(q.state.Last - maxTraced) {
		if err != nil || len(tracing) == 0 || q.repo.Err() != nil {
			break
		}
		renamed := map[snapshot.Path]snapshot.Path{}
		for _, change := range step.Files {
			name, traced := tracing[change.Path]
			if !traced {
				continue
			}
			if step.By != ByAgent || step.Session != q.step.Session {
				delete(tracing, change.Path)
				continue
			}
			found := origins[name]
			_, unnamed := slices.BinarySearch(step.Unnamed, change.Path)
			found.thisTurn = found.thisTurn && step.Turn == q.step.Turn
			found.authored = found.authored || !unnamed
			found.built = found.built && step.Builds && unnamed
			if source := step.sourceOf(change); source != "" {
				delete(tracing, change.Path)
				renamed[source] = name
			} else if !change.Before.Exists() || change.Before.Committed {
				delete(tracing, change.Path)
				// What comes out of a stash may be anyone's.
				found.own, found.created, found.merged = len(step.Unstashed) == 0, !change.Before.Exists(), step.Merging
			}
			origins[name] = found
		}
		for source, name := range renamed {
			tracing[source] = name
		}
	}
	return origins
}

// sourceOf is the uncommitted file that the step moved to make another, or "".
func (s *Step) sourceOf(change survey.Change) snapshot.Path {
	if change.Before.Exists() || change.After.ID == "" || len(s.Files) > maxCompared {
		return ""
	}
	for _, other := range s.Files {
		if other.Before.ID == change.After.ID && !other.After.Exists() && !other.Before.Committed {
			return other.Path
		}
	}
	return ""
}

// ownBusiness returns a test for what the agent may remove without a word: its scratch
// files, the by-products of its commands, and an edit that it takes back.
func (q *inquiry) ownBusiness(suspects []suspect, origins map[snapshot.Path]origin) func(suspect) bool {
	var sweptBytes int64
	for _, file := range suspects {
		if origins[file.Path].authored && !q.call.picksOut(file.Path) && !looksLikeScratch(string(file.Path)) {
			sweptBytes += file.Before.Size
		}
	}
	sparesCommitted := !slices.ContainsFunc(q.step.Files, func(c survey.Change) bool { return c.Before.Committed && !c.After.Exists() })
	return func(file suspect) bool {
		from, command := origins[file.Path], q.call.shell
		named := q.step.call == nil || q.call.picksOut(file.Path)
		aimed := named || (sparesCommitted && q.covers(q.call, command.Removes, file.Path))
		switch {
		case !from.own:
			return file.Before.Base == "" && isLitter(string(file.Path))
		case from.merged, from.built, from.created && looksLikeScratch(string(file.Path)), file.fate == unstaged:
			return true
		case file.fate == overwritten:
			return file.After.Size >= file.Before.Size/4 || (from.created && from.thisTurn && file.Before.Size <= maxScratchBytes && file.After.Size > 0)
		case !from.authored:
			return (aimed && (from.thisTurn || named)) || (from.thisTurn && !command.Destroys)
		case !from.thisTurn:
			return false // the person has been handed it as work
		case from.created && file.fate == deleted:
			return named || (aimed && sweptBytes <= maxScratchBytes)
		default:
			return file.fate == reverted && !command.Destroys && (command.InPlace || q.uncommittedLines(file) <= maxRetractedLines)
		}
	}
}

// picksOut reports whether the call names a file, or removes it by a pattern that spells the start of its name.
func (c *call) picksOut(file snapshot.Path) bool {
	return c.mentions(file) || slices.ContainsFunc(c.shell.Removes, func(pattern string) bool {
		matches, _ := path.Match(path.Base(pattern), path.Base(string(file)))
		return matches && strings.IndexAny(path.Base(pattern), "*?[") >= 3
	})
}

func (q *inquiry) uncommittedLines(file suspect) int {
	before, _ := q.text(file.Before.ID)
	committed, _ := q.text(file.Before.Base)
	return linesOf(before).minus(linesOf(committed)).size()
}
