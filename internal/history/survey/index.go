package survey

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"unsafe"

	"coco/internal/git"
	"coco/internal/history/store"
	"coco/internal/snapshot"
)

// index is git's index beside HEAD, sorted by path. A look seldom needs more
// than a few rows of it, so they stay encoded.
type index []indexLine

// indexLine holds, for a path that is the same in HEAD, its mode and id, and
// otherwise an indexRow in JSON.
type indexLine struct{ path, row string }

type indexRow struct {
	Staging snapshot.Staging `json:"staging"`
	Base    string           `json:"base,omitempty"`
}

const modeLength = len(git.Regular)

// updated returns the index with new lines for the paths that a status covers.
func (x index) updated(reading *snapshot.Reading, asked *status) index {
	bases := map[string]string{}
	for _, change := range reading.Changes {
		if change.Conflicted {
			bases[change.Path] = change.InIndex[2].ID
		} else if !change.Untracked {
			bases[change.Path] = change.InHead.ID
		}
	}
	lines := make(index, 0, len(reading.Index))
	for _, line := range x {
		if !asked.covers(line.path) {
			lines = append(lines, line)
		}
	}
	for _, entry := range reading.Index {
		if !asked.covers(entry.Path) {
			continue
		}
		if _, differs := reading.Staging[entry.Path]; !differs {
			lines = append(lines, indexLine{entry.Path, string(entry.Mode) + entry.ID})
		}
	}
	for path, staging := range reading.Staging {
		if !asked.covers(path) {
			continue
		}
		base, listed := bases[path]
		if !listed {
			base = staging.Stages[0].ID // only a flag sets it apart
		}
		row, _ := json.Marshal(indexRow{staging, base})
		lines = append(lines, indexLine{path, string(row)})
	}
	slices.SortFunc(lines, func(a, b indexLine) int { return strings.Compare(a.path, b.path) })
	return lines
}

// differsFrom lists the paths at which git's index may have become another.
func (x index) differsFrom(entries []git.IndexEntry, sparse bool) (paths []string) {
	for len(x) > 0 || len(entries) > 0 {
		switch {
		case len(entries) == 0 || (len(x) > 0 && x[0].path < entries[0].Path):
			if x[0].decode().Staging != (snapshot.Staging{}) {
				paths = append(paths, x[0].path)
			}
			x = x[1:]
		case len(x) == 0 || entries[0].Path < x[0].path:
			paths, entries = append(paths, entries[0].Path), entries[1:]
		default:
			if !x[0].matches(entries[0], sparse) {
				paths = append(paths, x[0].path)
			}
			x, entries = x[1:], entries[1:]
		}
	}
	return paths
}

// matches is false for a conflict and for `git add -N`, which take a status to tell.
func (l indexLine) matches(entry git.IndexEntry, sparse bool) bool {
	if !l.isPlain() {
		return l.decode().Staging == snapshot.StagingOf(entry)
	}
	isFlagged := entry.AssumeUnchanged || (entry.SkipWorktree && !sparse)
	return entry.Stage == 0 && !isFlagged && l.row[:modeLength] == string(entry.Mode) && l.row[modeLength:] == entry.ID
}

func (x index) search(path string) (int, bool) {
	return slices.BinarySearchFunc(x, path, func(line indexLine, path string) int { return strings.Compare(line.path, path) })
}

// has reports whether a file is tracked, or with a final slash, any in a folder.
func (x index) has(path string) bool {
	at, found := x.search(path)
	return found || (strings.HasSuffix(path, "/") && at < len(x) && strings.HasPrefix(x[at].path, path))
}

func (x index) at(path string) indexRow {
	at, found := x.search(path)
	if !found {
		return indexRow{}
	}
	return x[at].decode()
}

func (l indexLine) isPlain() bool { return l.row[0] != '{' }

func (l indexLine) decode() (row indexRow) {
	if l.isPlain() {
		id := l.row[modeLength:]
		return indexRow{snapshot.Staged(git.Entry{Mode: git.Mode(l.row[:modeLength]), ID: id}), id}
	}
	_ = json.Unmarshal([]byte(l.row), &row) // the name of the stored index is its checksum
	return row
}

// stagedBlobs lists what only the index may hold.
func (x index) stagedBlobs() []string {
	var ids []string
	for _, line := range x {
		if line.isPlain() {
			continue
		}
		row := line.decode()
		if staged := row.Staging.Stages[0]; staged.ID != "" && staged.ID != row.Base && staged.Mode != git.Submodule {
			ids = append(ids, staged.ID)
		}
	}
	return ids
}

// since lists the paths, of some or of all, whose entries differ from those of an earlier index.
func (x index) since(old index, paths []string) (changes []Restaging) {
	if len(paths) == 0 {
		for _, line := range slices.Concat(old, x) {
			paths = append(paths, line.path)
		}
		slices.Sort(paths)
		paths = slices.Compact(paths)
	}
	for _, path := range paths {
		before, after := old.at(path), x.at(path)
		if before.Staging != after.Staging {
			changes = append(changes, Restaging{snapshot.Path(path), before.Staging, after.Staging, before.Staging.Stages[0].ID != before.Base})
		}
	}
	return changes
}

func (x index) encode() []byte {
	size := 0
	for _, line := range x {
		size += len(line.path) + len(line.row) + 4
	}
	data := make([]byte, 0, size)
	for _, line := range x {
		data = appendText(appendText(data, line.path), line.row)
	}
	return data
}

func indexName(data []byte) string { return fmt.Sprintf("index-%08x", crc32.ChecksumIEEE(data)) }

func (s *survey) loadIndex() (index, error) { return s.last.loadIndex(s.LastIndex) }

func (t *Tree) loadIndex(read func() ([]byte, error)) (index, error) {
	if t.IndexName == "" {
		return nil, nil
	}
	data, err := read()
	if err != nil || indexName(data) != t.IndexName {
		return nil, ErrDamaged
	}
	lines := make(index, 0, t.Count()+t.Count()/8)
	// The data is never written again, and a copy would cost as much as the read.
	for r := (reader{unsafe.String(unsafe.SliceData(data), len(data))}); r.rest != ""; {
		lines = append(lines, indexLine{r.text(), r.text()})
	}
	return lines, nil
}

// Indexed is what git's index and HEAD held at a look.
type Indexed struct{ lines index }

// Indexed reads that from the stored index. It is empty if that is damaged.
func (t *Tree) Indexed(read func() ([]byte, error)) (Indexed, error) {
	lines, err := t.loadIndex(read)
	return Indexed{lines}, err
}

// Staging is what was staged for a path.
func (x Indexed) Staging(path string) snapshot.Staging { return x.lines.at(path).Staging }

// InHead is a path's blob in HEAD, even where the file is gone.
func (x Indexed) InHead(path string) string { return x.lines.at(path).Base }

// StagedBlobs lists what only the index may hold.
func (x Indexed) StagedBlobs() []string { return x.lines.stagedBlobs() }

// Unstaging is what would change if the index of this look went back to HEAD.
func (t *Tree) Unstaging(read func() ([]byte, error)) (changes []Restaging) {
	lines, _ := t.loadIndex(read) // the look has reported a damaged one
	for _, line := range lines {
		if line.isPlain() {
			continue
		}
		row := line.decode()
		change := Restaging{Path: snapshot.Path(line.path), Before: row.Staging, WasStaged: true}
		if row.Base != "" {
			change.After = snapshot.Staged(git.Entry{Mode: cmp.Or(row.Staging.Stages[0].Mode, git.Regular), ID: row.Base})
		}
		changes = append(changes, change)
	}
	return changes
}

// keepStaged copies the staged blobs, which `git gc` deletes once they are unstaged. Large ones are left to the copy of git's folder.
func (s *survey) keepStaged() error {
	if s.Blobs == nil || s.status == nil {
		return nil
	}
	lines, err := s.index()
	if err != nil {
		return err
	}
	ids := slices.DeleteFunc(lines.stagedBlobs(), s.Blobs.Has)
	return Copy(s.repo, ids[:min(len(ids), max(s.Budget.Files, 0))], store.MaxWholeBytes, s.Blobs.Keep)
}

// Copy hands keep those of some blobs that the repository has, up to a size.
func Copy(repo git.Repo, ids []string, maxBytes int64, keep snapshot.Keep) error {
	sizes, err := repo.Sizes(ids)
	if err != nil {
		return err
	}
	var wanted []string
	var wantedSizes []int64
	for i, size := range sizes {
		if size >= 0 && size <= maxBytes {
			wanted, wantedSizes = append(wanted, ids[i]), append(wantedSizes, size)
		}
	}
	return repo.EachBlob(wanted, func(i int, content io.Reader) error {
		err := keep(snapshot.Content{Reader: content, File: snapshot.File{Entry: git.Entry{Mode: git.Regular, ID: wanted[i]}}, Size: wantedSizes[i]})
		if errors.Is(err, store.NoRoom) {
			return nil
		}
		return err
	})
}
