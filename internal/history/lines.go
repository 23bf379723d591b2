package history

import (
	"bytes"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"coco/internal/history/survey"
	"coco/internal/parallel"
	"coco/internal/snapshot"
)

// Counting and blaming go through thousands of steps, which is too many for a run of git each,
// or even for one run of it. So they compare lines here. Whatever is shown as a diff comes from git.

// lineEdit replaces some lines of a text, which follow the first At.
type lineEdit struct {
	at             int
	removed, added []string
}

// lineChange is a change to a file, line by line. It has no edits unless both sides are text that can be had.
type lineChange struct {
	edits  []lineEdit
	isText bool
}

func (c lineChange) count() (added, removed int) {
	for _, edit := range c.edits {
		added, removed = added+len(edit.added), removed+len(edit.removed)
	}
	return added, removed
}

// eachLineChange compares the two sides of each change, and gives the results in order.
func (h *History) eachLineChange(changes []survey.Change, visit func(at int, lines lineChange)) {
	const batchBytes, jobChanges = 16 << 20, 64
	for done := 0; done < len(changes); {
		end, size := done, int64(0)
		for ; end < len(changes) && size < batchBytes; end++ {
			size += changes[end].Before.Size + changes[end].After.Size
		}
		batch := changes[done:end]
		texts, results := h.textsOf(batch), make([]lineChange, len(batch))
		parallel.Each((len(batch)+jobChanges-1)/jobChanges, func(job int) {
			own := texts
			for at := job * jobChanges; at < min((job+1)*jobChanges, len(batch)); at++ {
				before, isText := own.read(batch[at].Before)
				if after, isTextToo := own.read(batch[at].After); isText && isTextToo {
					results[at] = lineChange{editsBetween(before, after), true}
				}
			}
		})
		for at, result := range results {
			visit(done+at, result)
		}
		done = end
	}
}

// textReader reads versions of files. Each goroutine takes a copy.
type textReader struct {
	history *History
	// fromGit has those that the history leaves to git.
	fromGit map[string][]byte
	// A change often starts where the one before it ended.
	lastID string
	last   []byte
}

// textsOf asks git once for all that some changes need of it.
func (h *History) textsOf(changes []survey.Change) textReader {
	var ids []string
	wanted := map[string]survey.Change{}
	for _, change := range changes {
		for _, version := range [...]survey.Version{change.Before, change.After} {
			mayBeInGit := version.ID != "" && (version.InCommit != "" || version.ID == version.Base)
			if _, isKnown := wanted[version.ID]; mayBeInGit && !isKnown && version.Size <= maxShownBytes && h.blobs.Size(version.ID) != version.Size {
				ids, wanted[version.ID] = append(ids, version.ID), survey.Change{Path: change.Path, After: version}
			}
		}
	}
	reader := textReader{history: h, fromGit: map[string][]byte{}}
	if objects, exist := h.objects(); exist && len(ids) > 0 {
		_ = objects.EachBlob(ids, func(at int, content io.Reader) (err error) { // what is missing counts as no text
			reader.fromGit[ids[at]], err = io.ReadAll(content)
			return err
		})
	}
	for id, content := range reader.fromGit {
		if file := wanted[id]; int64(len(content)) != file.After.Size { // git converts it on its way to the disk
			reader.fromGit[id] = h.converted(string(file.Path), file.After)
		}
	}
	return reader
}

func (h *History) converted(name string, version survey.Version) []byte {
	found, _ := h.resolve(versions{name: version})
	if file, isFound := found.files[name]; isFound {
		content, _ := h.content(file.ID)
		return content
	}
	return nil
}

// read takes an absent file for an empty text.
func (r *textReader) read(version survey.Version) (content []byte, isText bool) {
	switch {
	case !version.Exists():
		return nil, true
	case version.LeftOut != "", version.Size > maxShownBytes:
		return nil, false
	case version.ID == r.lastID:
		return r.last, true
	}
	content, isKnown := r.fromGit[version.ID]
	if !isKnown {
		var err error
		if content, err = os.ReadFile(r.history.blobs.Path(version.ID)); err != nil { // it may be in chunks
			content, _ = r.history.blobs.Read(version.ID)
		}
	}
	if int64(len(content)) != version.Size || isBinary(content) {
		return nil, false
	}
	r.lastID, r.last = version.ID, content
	return content, true
}

// isBinary goes by git's rule.
func isBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }

// editsBetween lists what turns one text into another, from the top down.
func editsBetween(before, after []byte) (edits []lineEdit) {
	start, end := sharedEnds(before, after)
	start = bytes.LastIndexByte(before[:start], '\n') + 1
	startsLine := func(content []byte) bool { return len(content)-end == start || content[len(content)-end-1] == '\n' }
	if !startsLine(before) || !startsLine(after) {
		_, rest, _ := bytes.Cut(before[len(before)-end:], []byte{'\n'})
		end = len(rest)
	}
	above := bytes.Count(before[:start], []byte{'\n'})
	from, to := splitLines(before[start:len(before)-end]), splitLines(after[start:len(after)-end])
	for _, gap := range differences(from, to) {
		edits = append(edits, lineEdit{above + gap.Start, cloneLines(from[gap.Start:gap.End]), cloneLines(to[gap.ReplStart:gap.ReplEnd])})
	}
	return edits
}

func splitLines(content []byte) []string {
	return slices.AppendSeq(make([]string, 0, bytes.Count(content, []byte{'\n'})+1), strings.Lines(string(content)))
}

// cloneLines lets go of the text that they were cut from.
func cloneLines(lines []string) []string {
	return splitLines([]byte(strings.Join(lines, "")))
}

// differences asks the library, which is exact for a short diff, and gives up on the middle of a long one.
func differences(from, to []string) []lcs.Diff {
	const shortLines = 50
	gaps, changed := lcs.DiffLines(from, to), 0
	for _, gap := range gaps {
		changed += gap.End - gap.Start + gap.ReplEnd - gap.ReplStart
	}
	if changed < shortLines {
		return gaps
	}
	gaps = nil
	var fromAt, toAt int
	for _, pair := range append(commonLines(from, to), [2]int{len(from), len(to)}) {
		if pair[0] > fromAt || pair[1] > toAt {
			gaps = append(gaps, lcs.Diff{Start: fromAt, End: pair[0], ReplStart: toAt, ReplEnd: pair[1]})
		}
		fromAt, toAt = pair[0]+1, pair[1]+1
	}
	return gaps
}

// commonLines pairs the places of the lines that stay through a long diff. The library
// gets only the lines that both sides have, and is asked again for what it leaves.
func commonLines(from, to []string) (pairs [][2]int) {
	if len(from) == 0 || len(to) == 0 {
		return nil
	}
	shared := func(lines, others []string) (kept []string, places []int) {
		isThere := setOf(others)
		for at, line := range lines {
			if isThere[line] {
				kept, places = append(kept, line), append(places, at)
			}
		}
		return kept, places
	}
	a, aPlaces := shared(from, to)
	b, bPlaces := shared(to, from)
	var aAt, bAt int
	for _, gap := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a), End: len(a), ReplStart: len(b), ReplEnd: len(b)}) {
		for ; aAt < gap.Start; aAt, bAt = aAt+1, bAt+1 {
			pairs = append(pairs, [2]int{aPlaces[aAt], bPlaces[bAt]})
		}
		if gap.End-gap.Start < len(a) || gap.ReplEnd-gap.ReplStart < len(b) {
			for _, pair := range commonLines(a[gap.Start:gap.End], b[gap.ReplStart:gap.ReplEnd]) {
				pairs = append(pairs, [2]int{aPlaces[gap.Start+pair[0]], bPlaces[gap.ReplStart+pair[1]]})
			}
		}
		aAt, bAt = gap.End, gap.ReplEnd
	}
	return pairs
}

// renames finds, for each file that a step made of one that it deleted, that deletion. As for git, half of the lines must be the same.
func (h *History) renames(step *Step) map[string]survey.Change {
	const mostCompared, leastShared = 400, 0.5
	var gone, made []survey.Change
	for _, change := range step.Files {
		if change.IsDeletion() {
			gone = append(gone, change)
		} else if change.IsCreation() {
			made = append(made, change)
		}
	}
	if len(gone) == 0 || len(made) == 0 {
		return nil
	}
	found, byID := map[string]survey.Change{}, map[string][]survey.Change{}
	for _, change := range gone {
		byID[change.Before.ID] = append(byID[change.Before.ID], change)
	}
	made = slices.DeleteFunc(made, func(change survey.Change) bool {
		same := byID[change.After.ID]
		if len(same) == 0 || change.After.ID == "" {
			return false
		}
		found[string(change.Path)], byID[change.After.ID] = same[0], same[1:]
		return true
	})
	gone = slices.DeleteFunc(gone, func(change survey.Change) bool {
		return !slices.ContainsFunc(byID[change.Before.ID], func(left survey.Change) bool { return left.Path == change.Path })
	})
	if len(gone)*len(made) == 0 || len(gone)*len(made) > mostCompared {
		return found
	}
	texts := h.textsOf(slices.Concat(gone, made))
	linesIn := func(version survey.Version) bag {
		content, _ := texts.read(version)
		return linesOf(content)
	}
	bags := make([]bag, len(gone))
	for at, change := range gone {
		bags[at] = linesIn(change.Before)
	}
	for _, change := range made {
		lines, best, bestShare := linesIn(change.After), -1, leastShared
		for at, old := range bags {
			if share := min(old.shareIn(lines), lines.shareIn(old)); share >= bestShare && len(old) > 0 {
				best, bestShare = at, share
			}
		}
		if best >= 0 {
			found[string(change.Path)], bags[best] = gone[best], nil
		}
	}
	return found
}

// LineCount is how many lines a step added and removed, in the text files that git does not ignore.
type LineCount struct{ Added, Removed int }

// CountLines counts them for each of some steps, in the selected files.
func (p *Project) CountLines(steps []Listed, wanted Names) []LineCount {
	counts := make([]LineCount, len(steps))
	for _, place := range p.Places() {
		// Each file's changes are read in their order, so that each version is read once.
		byFile, names := map[snapshot.Path][]counted{}, p.namesIn(place, wanted)
		for at, step := range slices.Backward(steps) {
			if step.Place != place {
				continue
			}
			for _, change := range place.countedIn(step.Step, names) {
				byFile[change.Path] = append(byFile[change.Path], counted{change, &counts[at]})
			}
		}
		all := slices.Concat(slices.Collect(maps.Values(byFile))...)
		changes := make([]survey.Change, len(all))
		for at := range all {
			changes[at] = all[at].change
		}
		place.eachLineChange(changes, func(at int, lines lineChange) {
			added, removed := lines.count()
			all[at].sum.Added += added
			all[at].sum.Removed += removed
		})
	}
	return counts
}

type counted struct {
	change survey.Change
	sum    *LineCount
}

// countedIn lists a step's changes with each rename as one.
func (h *History) countedIn(step *Step, wanted Names) (changes []survey.Change) {
	renames, isSource := h.renames(step), map[string]bool{}
	for _, source := range renames {
		isSource[string(source.Path)] = true
	}
	for _, change := range step.Files {
		name := string(change.Path)
		if source, isRenamed := renames[name]; isRenamed {
			change.Before = source.Before
		}
		isPassedOver := change.Incidental || change.IsIgnored() || IsOutside(name)
		if wanted.covers(name) && !isSource[name] && (!isPassedOver || wanted.spells(name)) {
			changes = append(changes, change)
		}
	}
	return changes
}
