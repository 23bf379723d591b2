package install

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"coco/internal/jsonedit"
	"coco/internal/workspace"
)

const recordVersion = 1

// record is what uninstall needs to give back the original bytes. A repository's
// paths are relative to its common git folder, and a plain folder's to coco's, so that it may move; the user's are absolute.
type record struct {
	Version int                     `json:"version"`
	Files   map[string]recordedFile `json:"files"`
	Folders []string                `json:"folders"` // those that install made

	path, base string
}

type recordedFile struct {
	Original []byte `json:"original"`
	Existed  bool   `json:"existed"`
	Written  string `json:"written_sha256"`
}

func repositoryRecord(d *draft, ws *workspace.Workspace) *record {
	return loadRecord(d, ws.InstallRecord(), cmp.Or(ws.CommonDir, ws.Path(workspace.RunDir)))
}

func loadRecord(d *draft, path, base string) *record {
	r := &record{path: path, base: base}
	if err := json.Unmarshal([]byte(d.read(path).data), r); err != nil {
		*r = record{path: path, base: base} // coco's marks in the files are enough to go on
	}
	if r.Version > recordVersion {
		d.fail(fmt.Errorf("%s was written by a newer coco; use that one", r.path))
	}
	if r.Files == nil {
		r.Files = map[string]recordedFile{}
	}
	return r
}

func (r *record) key(path string) string {
	if relative, err := filepath.Rel(r.base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (r *record) paths() []string {
	var paths []string
	for _, key := range slices.Sorted(maps.Keys(r.Files)) {
		if filepath.IsAbs(key) {
			paths = append(paths, filepath.Clean(key))
		} else {
			paths = append(paths, filepath.Join(r.base, key))
		}
	}
	return paths
}

func checksum(f file) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(f.data))) }

// original returns what a file was before install, if nobody has edited it since.
func (r *record) original(path string, current file) (was file, known bool) {
	entry := r.Files[r.key(path)]
	if entry.Written != checksum(current) {
		return file{}, false
	}
	if entry.Existed {
		was = file{current.mode, string(entry.Original)}
	}
	return was, true
}

func (r *record) holds(path string) bool {
	_, found := r.Files[r.key(path)]
	return found
}

// wroteWhole reports whether install made the file, and it is as install left it.
func (r *record) wroteWhole(path string, current file) bool {
	was, known := r.original(path, current)
	return known && !was.exists()
}

// madeFolder errs towards yes without a record: only an empty folder is ever removed.
func (r *record) madeFolder(dir string) bool {
	return r.Version == 0 || slices.Contains(r.Folders, r.key(dir))
}

// plan takes in an install's changes, and returns the edit that saves the record.
func (r *record) plan(d *draft, changes []*edit) *edit {
	for _, e := range changes {
		if !e.after.exists() || isChained(e.path) || isWrapper(e.after) { // a chained hook is its own record
			delete(r.Files, r.key(e.path))
			continue
		}
		was, err := r.without(e.path, e.before)
		d.fail(err)
		if e.before.exists() && !was.exists() && isLFSHook(withoutBlocks(e.after.data)) {
			delete(r.Files, r.key(e.path)) // coco had kept Git LFS's hook out, and uninstall leaves it in
			continue
		}
		r.Files[r.key(e.path)] = recordedFile{[]byte(was.data), was.exists(), checksum(e.after)}
	}
	const ownerOnly fs.FileMode = 0o600 // settings may hold keys
	saved := &edit{path: r.path, before: d.read(r.path), after: file{mode: ownerOnly}}
	for _, dir := range missingFolders(append([]*edit{saved}, changes...)) {
		r.Folders = append(r.Folders, r.key(dir))
	}
	slices.Sort(r.Folders)
	r.Version, r.Folders = recordVersion, slices.Compact(r.Folders)
	saved.after.data = string(jsonedit.Compact(r)) + "\n"
	return saved
}

// namesIn lists the files of a work tree that are as install left them.
func (r *record) namesIn(tree *workspace.Workspace) []string {
	var names []string
	for _, path := range r.paths() {
		current, _ := readFile(path)
		_, untouched := r.original(path, current)
		if name, inside := tree.Rel(path); inside && untouched && !within(r.base, path) {
			names = append(names, name)
		}
	}
	return names
}
