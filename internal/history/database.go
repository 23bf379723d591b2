package history

import (
	"io"
	"slices"

	"coco/internal/history/kind"
	"coco/internal/history/sqlite"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// reverseDatabase puts back all the files of a database as they were together, if it still holds what the step
// left. Its files may well have changed: SQLite moves its log into the database when the last program closes it.
func (r reversal) reverseDatabase(step *Step, change survey.Change) (isClean bool, err error) {
	main := sqlite.Main(string(change.Path))
	var before, after, now []survey.Version
	for _, part := range sqlite.Parts(main) {
		present, err := r.planned(part)
		if err != nil {
			return false, err
		}
		one, isChanged := step.change(snapshot.Path(part))
		if isChanged && part < string(change.Path) && r.wanted.covers(part) {
			return true, nil // that one has decided for all
		}
		if !isChanged {
			if one.After, err = r.versionAfter(step, part); err != nil {
				return false, err
			}
			one.Before = one.After
		}
		before, after, now = append(before, one.Before), append(after, r.withKnownAfter(one, present).After), append(now, present)
	}
	isAsLeft := slices.EqualFunc(after, now, survey.Version.Same) || (!after[0].Exists() && !now[0].Exists())
	if !isAsLeft && before[0].LeftOut == "" && !r.holdSameRows(after, now) {
		return false, nil
	}
	for i, part := range sqlite.Parts(main) {
		r.files[part] = before[i]
		delete(r.optional, part)
	}
	return true, nil
}

// versionAfter is a file as it was just after a step that did not change it.
func (p *plan) versionAfter(step *Step, name string) (survey.Version, error) {
	version, err := p.present(name)
	for later, damage := range p.newestFirst(step.number() + 1) {
		if damage != nil {
			return version, damage
		}
		if change, isChanged := later.change(snapshot.Path(name)); isChanged {
			version = change.Before
		}
	}
	return version, err
}

// holdSameRows compares two states of a database, each given as its sqlite.Parts.
func (h *History) holdSameRows(a, b []survey.Version) bool {
	one, isRead := readDatabase(h, a, sqlite.Content)
	other, isReadToo := readDatabase(h, b, sqlite.Content)
	return isRead && isReadToo && one == other
}

// readDatabase hands read a database's file and its log, if the history has both and no transaction is half done.
func readDatabase[T any](h *History, parts []survey.Version, read func(file, log io.Reader) (T, error)) (result T, ok bool) {
	file, err := h.blobs.Reader(parts[0].ID)
	if err != nil {
		return result, false
	}
	defer func() { _ = file.Close() }()
	var log io.Reader
	if parts[1].Exists() {
		reader, err := h.blobs.Reader(parts[1].ID)
		if err != nil {
			return result, false
		}
		defer func() { _ = reader.Close() }()
		log = reader
	}
	result, err = read(file, log)
	return result, err == nil && parts[2].Size == 0
}

// fateOfDatabase counts rows, since a database that has been emptied is mostly as large as before.
func (q *inquiry) fateOfDatabase(change survey.Change) fate {
	const maxCountedBytes = 32 << 20
	var before, after []survey.Version
	var bytes int64
	for _, part := range sqlite.Parts(sqlite.Main(string(change.Path))) {
		one, isChanged := q.step.change(snapshot.Path(part))
		if !isChanged {
			one.Before, one.After = q.tree.At(part), q.tree.At(part)
		}
		before, after, bytes = append(before, one.Before), append(after, one.After), bytes+one.Before.Size
	}
	isLost := isGutted(survey.Change{Before: before[0], After: after[0]})
	if bytes <= maxCountedBytes {
		had, wasRead := readDatabase(q.History, before, sqlite.Count)
		has, isRead := readDatabase(q.History, after, sqlite.Count)
		if wasRead && isRead {
			isLost = had.IsWipedIn(has)
		}
	}
	if isLost {
		return overwritten
	}
	return edited
}

// isCheckpointed recognises a database's log that has gone into its file.
func (q *inquiry) isCheckpointed(change survey.Change) bool {
	name := string(change.Path)
	main := snapshot.Path(sqlite.Main(name))
	return kind.IsDatabase(name) && main != change.Path && workspace.Exists(q.pathOf(main))
}
