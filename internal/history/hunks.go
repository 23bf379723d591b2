package history

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Hunk is one `@@` part of a step's diff, or a piece of one.
type Hunk struct {
	git.Hunk
	// Step is the id that the diff was asked for by, and Number counts through all of that diff, from 1.
	Step   string
	Number int
	// Piece counts the parts of a hunk that was split, and is 0 for a whole one.
	Piece int
	// File is named as the project's home would.
	File *HunkFile
}

// HunkFile is the file that some hunks are of.
type HunkFile struct {
	Name             string
	IsNew, IsDeleted bool

	// step is the newest of the diff's steps in the file's place.
	step   Listed
	change survey.Change
	// before and after are the two sides of the diff. In a renamed file, the first had another name.
	before, after []byte
	isRenamed     bool
}

// ID is how the command line names the hunk.
func (h Hunk) ID() string {
	if h.Piece > 0 {
		return fmt.Sprintf("%s:%d.%d", h.Step, h.Number, h.Piece)
	}
	return fmt.Sprintf("%s:%d", h.Step, h.Number)
}

// Split makes a hunk of each run of changed lines.
func (h Hunk) Split() (pieces []Hunk) {
	runs := h.Hunk.Split()
	if len(runs) == 1 {
		return []Hunk{h}
	}
	for at, run := range runs {
		pieces = append(pieces, Hunk{Hunk: run, Step: h.Step, Number: h.Number, Piece: at + 1, File: h.File})
	}
	return pieces
}

// standing leaves out of a hunk what has been undone.
func (h Hunk) standing(undone []string) []Hunk {
	isUndone := func(hunk Hunk) bool { return slices.Contains(undone, hunk.ID()) }
	switch {
	case isUndone(h):
		return nil
	case slices.ContainsFunc(h.Split(), isUndone):
		return slices.DeleteFunc(h.Split(), isUndone)
	default:
		return []Hunk{h}
	}
}

// Hunks lists those of the diff that `coco diff ID` prints. It also names the files that have changed, and have none.
func (p *Project) Hunks(id string) (hunks []Hunk, whole []snapshot.Failure, err error) {
	diff, err := p.Diff(Selection{ID: id})
	if err != nil {
		return nil, nil, err
	}
	byPath := map[string]FileDiff{}
	for _, file := range diff.contents {
		byPath[cmp.Or(file.After.Path, file.Before.Path)] = file
	}
	whole = diff.Unshown
	for patch := range git.ReadPatch(diff.Patch) {
		now, was := byPath[patch.Path], byPath[cmp.Or(patch.From, patch.Path)]
		file := &HunkFile{
			Name: now.Name, IsNew: patch.IsNew, IsDeleted: patch.IsDeleted, isRenamed: patch.From != "",
			step: now.step, change: now.change, before: was.Before.Content, after: now.After.Content,
		}
		for _, hunk := range patch.Hunks {
			hunks = append(hunks, Hunk{Hunk: hunk, Step: id, Number: len(hunks) + 1, File: file})
		}
		if reason := whyNotByHunk(patch); reason != "" {
			whole = append(whole, snapshot.Failure{Path: now.Name, Reason: reason})
		}
	}
	return hunks, whole, nil
}

// StandingHunks is Hunks for the selected steps that are not undone, oldest first, in the selected files.
func (p *Project) StandingHunks(wanted Selection) (hunks []Hunk, whole []snapshot.Failure, err error) {
	_, steps, err := p.pickAll(wanted)
	if err != nil {
		return nil, nil, err
	}
	var covered []Listed // the diff of one step is that of its whole call
	for _, step := range slices.Backward(steps) {
		if step.UndoneBy != "" || slices.ContainsFunc(covered, step.Is) {
			continue
		}
		more, others, err := p.Hunks(step.ID)
		if err != nil {
			return nil, nil, err
		}
		for _, hunk := range more {
			hunks = append(hunks, hunk.standing(step.UndoneHunks)...)
		}
		whole, covered = append(whole, others...), append(covered, p.groupOf(step)...)
	}
	hunks = slices.DeleteFunc(hunks, func(hunk Hunk) bool { return !wanted.Paths.covers(hunk.File.Name) })
	whole = slices.DeleteFunc(whole, func(file snapshot.Failure) bool { return !wanted.Paths.covers(file.Path) })
	return hunks, whole, nil
}

func whyNotByHunk(patch git.FilePatch) string {
	switch {
	case patch.From != "":
		return "was renamed from " + text.Path(patch.From)
	case patch.IsBinary:
		return "is binary"
	case patch.NewMode != "":
		return "has a new mode"
	case len(patch.Hunks) == 0:
		return "is empty"
	default:
		return ""
	}
}

// hunk finds one by the number that follows a step's id and a colon. known keeps each step's for the next call.
func (p *Project) hunk(id, number string, known map[string][]Hunk) (Hunk, error) {
	var whole []snapshot.Failure
	if known[id] == nil {
		var err error
		if known[id], whole, err = p.Hunks(id); err != nil {
			return Hunk{}, err
		}
	}
	hunks := known[id]
	ofWhole, _, _ := strings.Cut(number, ".")
	if at, err := strconv.Atoi(ofWhole); err == nil && at >= 1 && at <= len(hunks) {
		for _, hunk := range append(hunks[at-1].Split(), hunks[at-1]) {
			if hunk.ID() == id+":"+number {
				return hunk, nil
			}
		}
	}
	if len(hunks) > 0 {
		return Hunk{}, fmt.Errorf("there is no hunk %q in step %s, so nothing was changed; `coco diff %[2]s` shows its %s, which count from 1",
			number, id, text.Count(len(hunks), "hunk"))
	}
	var why string
	if len(whole) > 0 {
		why = " (" + text.Path(whole[0].Path) + " " + whole[0].Reason + ")"
	}
	return Hunk{}, fmt.Errorf("step %s has no hunks%s, so nothing was changed; `coco undo %[1]s` reverses all of it", id, why)
}

// reverseHunks takes back those of some hunks that belong to a step, as if it had changed nothing else.
func (r reversal) reverseHunks(step Listed, hunks []Hunk) error {
	edits := map[*HunkFile][]git.LineEdit{}
	for _, hunk := range hunks {
		if hunk.File.step.ID == step.ID {
			edits[hunk.File] = append(edits[hunk.File], hunk.Edits()...)
			r.own.UndoesHunks = append(r.own.UndoesHunks, hunk.ID())
		}
	}
	if len(edits) == 0 {
		return nil
	}
	part := &Step{ID: step.ID, Folders: step.Folders}
	r.wanted = nil
	left := step.Paths()
	for _, file := range slices.SortedFunc(maps.Keys(edits), func(a, b *HunkFile) int { return strings.Compare(a.Name, b.Name) }) {
		change, err := r.changeOf(file, edits[file])
		if err != nil {
			return err
		}
		part.Files, r.wanted = append(part.Files, change), append(r.wanted, string(change.Path))
		if change.Before.Same(file.change.Before) {
			left = without(left, []string{string(change.Path)})
		}
	}
	err := r.reverse(part)
	if len(left) > 0 || !step.GitChanges.isEmpty() {
		r.own.Undoes = without(r.own.Undoes, []string{step.ID})
	}
	return err
}

// changeOf leads from a file without some edits to the file as the step left it.
func (r reversal) changeOf(file *HunkFile, edits []git.LineEdit) (survey.Change, error) {
	change := file.change
	if file.IsNew || file.IsDeleted {
		return change, nil
	}
	content := withoutEdits(file.before, file.after, edits)
	if !file.isRenamed && change.Before.Perm == change.After.Perm && bytes.Equal(content, file.before) {
		return change, nil
	}
	after := change.After
	change.Before = survey.Version{File: after.File, Size: int64(len(content)), Inode: after.Inode, Ignored: after.Ignored}
	change.Before.Base, change.Before.Staged = file.change.Before.Base, file.change.Before.Staged
	var err error
	change.Before.ID, err = r.blobs.PutBytes(r.state.Marks.Conventions, content)
	return change, err
}

// withoutEdits takes some of the edits that lead from one text to another out of the second.
func withoutEdits(before, after []byte, edits []git.LineEdit) []byte {
	slices.SortFunc(edits, func(a, b git.LineEdit) int { return cmp.Compare(a.New, b.New) })
	oldLines, lines := slices.Collect(bytes.Lines(before)), slices.Collect(bytes.Lines(after))
	for _, edit := range slices.Backward(slices.Compact(edits)) {
		lines = slices.Replace(lines, edit.New, edit.NewEnd, oldLines[edit.Old:edit.OldEnd]...)
	}
	return bytes.Join(lines, nil)
}
