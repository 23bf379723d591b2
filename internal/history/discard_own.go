package history

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"coco/internal/history/kind"
	"coco/internal/history/survey"
	"coco/internal/shell"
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
	// authored is set if a call named the file, and built if only tests, builds and this very command wrote it.
	authored, built bool
	// merged is set if a merge that stopped for the user began it.
	merged bool
	// copyOf is the destroyed file of which it is a backup. All the rest is then said of that file.
	copyOf snapshot.Path
}

// traceOrigins follows files back through the steps until each was last absent or as committed.
// For a backup, it follows the original.
func (q *inquiry) traceOrigins(suspects []suspect) {
	// tracing leads from a file's name at the time to its suspects: on the disk, and in the index.
	tracing := map[snapshot.Path][]*suspect{}
	backupsByStep := map[string][]*suspect{}
	for i, file := range suspects {
		suspects[i].origin = origin{thisTurn: true, built: true}
		if from := q.originalOf(file.Change); from.step != "" {
			suspects[i].copyOf = from.Path
			backupsByStep[from.step] = append(backupsByStep[from.step], &suspects[i])
		} else {
			tracing[file.Path] = append(tracing[file.Path], &suspects[i])
		}
	}
	for step, err := range q.newestFirst(q.state.Last - maxTraced) {
		if err != nil || len(tracing)+len(backupsByStep) == 0 || q.repo.Err() != nil {
			break
		}
		earlier := map[snapshot.Path][]*suspect{}
		for _, change := range step.Files {
			for _, file := range tracing[change.Path] {
				if name := q.traceThrough(step, change, &file.origin); name != "" {
					earlier[name] = append(earlier[name], file)
				}
			}
			delete(tracing, change.Path)
		}
		for _, file := range backupsByStep[step.ID] {
			earlier[file.copyOf] = append(earlier[file.copyOf], file)
		}
		delete(backupsByStep, step.ID)
		maps.Copy(tracing, earlier)
	}
}

// traceThrough takes one change into an origin. It returns the file's name before it, or "" where the trail ends.
func (q *inquiry) traceThrough(step *Step, change survey.Change, from *origin) snapshot.Path {
	isStart := !change.Before.Exists() || change.Before.Committed
	if step.By != ByAgent || step.Session != q.step.Session {
		// The person's merge stopped here, and they have yet to resolve this file.
		if isStart && step.Merging && q.hasConflict(change.After) {
			from.own, from.merged = true, true
		}
		return ""
	}
	_, unnamed := slices.BinarySearch(step.Unnamed, change.Path)
	from.thisTurn = from.thisTurn && step.Turn == q.step.Turn
	from.authored = from.authored || !unnamed
	from.built = from.built && unnamed && (step.Builds || step.Summary == q.step.Summary)
	if !isStart {
		return change.Path
	}
	source := step.sourceOf(change)
	if source == "" {
		// What comes out of a stash may be anyone's.
		from.own = len(step.Unstashed) == 0
		from.created, from.merged = !change.Before.Exists(), step.Merging
	}
	return source
}

func (q *inquiry) hasConflict(version survey.Version) bool {
	content, _ := q.text(version.ID)
	return bytes.Contains(content, []byte("\n>>>>>>> "))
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

// markTidied marks what the agent may remove without a word: its scratch files,
// the by-products of commands, and an edit that it takes back.
func (q *inquiry) markTidied(suspects []suspect) {
	var sweptBytes int64
	for _, file := range suspects {
		if file.authored && !q.call.picksOut(file.Path) && !isScratch(file.Path) {
			sweptBytes += file.Before.Size
		}
	}
	sparesCommitted := !slices.ContainsFunc(q.step.Files, func(c survey.Change) bool { return c.Before.Committed && !c.After.Exists() })
	for i, file := range suspects {
		named := q.step.call == nil || q.call.picksOut(file.Path)
		// A folder or a pattern that took no committed file was aimed at these.
		aimed := sparesCommitted && q.call.aims(q.pathOf(file.Path), shell.Removed) && (!file.authored || sweptBytes <= maxScratchBytes)
		suspects[i].tidied = q.isTidied(file, named, aimed) || (len(suspects) <= maxCompared && q.isGenerated(file.Change))
	}
}

func (q *inquiry) isTidied(file suspect, named, aimed bool) bool {
	command := q.call.shell
	switch {
	case !file.own:
		return file.Before.Base == "" && kind.IsLitter(string(file.Path))
	case file.merged, file.built, file.created && isScratch(file.Path), file.fate == unstaged:
		return true
	case file.fate == overwritten && q.step.call == nil:
		return file.After.Size > 0 // an edit tool may rewrite what it wrote
	case file.fate == overwritten:
		return !isGutted(file.Change) || (file.created && file.thisTurn && file.Before.Size <= maxScratchBytes && file.After.Size > 0)
	case !file.authored:
		return named || (file.thisTurn && (aimed || !command.Destroys))
	case !file.thisTurn:
		return false // the person has been handed it as work
	case file.created && file.fate == deleted:
		return named || aimed
	default:
		isSmall := q.added(linesOf, file.Before.Base, file.Before.ID).size() <= maxRetractedLines
		return file.fate == reverted && !command.Destroys && (command.InPlace || isSmall)
	}
}

// picksOut reports whether the call names a file, or has a pattern that spells the start of its name.
func (c *call) picksOut(file snapshot.Path) bool {
	const leastSpelled = 3
	return c.mentions(file) || slices.ContainsFunc(strings.FieldsFunc(c.Command, endsName), func(word string) bool {
		if strings.IndexAny(word, "*?[") < leastSpelled {
			return false
		}
		matches, _ := path.Match(word, path.Base(string(file)))
		return matches
	})
}

// isScratch goes by the whole name in a place, and by the last part of one elsewhere.
func isScratch(name snapshot.Path) bool {
	if IsOutside(string(name)) {
		return kind.IsScratch(path.Base(string(name)))
	}
	return kind.IsScratch(string(name))
}

// isGenerated recognises a lock file, a compiled program in the place, and code which says that a program wrote it.
func (h *History) isGenerated(change survey.Change) bool {
	const headerBytes = 400
	content := h.startOf(change.Before.ID)
	if kind.IsProgram(content) {
		return !IsOutside(string(change.Path))
	}
	header := strings.ToLower(string(content[:min(len(content), headerBytes)]))
	saysSo := strings.Contains(header, "@generated") || (strings.Contains(header, "generated") && strings.Contains(header, "do not edit"))
	return saysSo || kind.IsLock(string(change.Path))
}

// isInOwnClone reports whether the place is a repository that the session has made in this turn, and now removes.
func (q *inquiry) isInOwnClone() bool {
	if q.host == nil || !q.step.Unlinked.exist() || q.step.Unlinked.Own != q.step.Unlinked.Common {
		return false
	}
	name := q.host.names.of(q.names.root())
	for step, err := range q.host.newestFirst(q.host.state.Last - maxStepsOfMove) {
		if err != nil || step.Session != q.step.Session || step.Turn != q.step.Turn {
			continue
		}
		if change, isChanged := step.change(name); isChanged && change.IsCreation() {
			return true
		}
	}
	return false
}
