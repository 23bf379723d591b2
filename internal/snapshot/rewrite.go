package snapshot

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"coco/internal/disk"
)

// Edit replaces what was read at a path. A zero To deletes it. Without a Perm,
// the new file gets the old one's, or else what the umask allows.
type Edit struct {
	Path     string
	From, To File
	// InPlace writes into the file that is there, so that its other hard links show it too.
	InPlace bool
}

// Failure is a path that a Rewrite left as it was.
type Failure struct {
	Path   string `json:"path"`
	Reason string `json:"reason"` // worded to follow the path
}

// Rewritten is what a Rewrite did, with each list sorted.
type Rewritten struct {
	Written, Deleted []string
	Failed           []Failure
}

// The reasons for a Failure that are not the system's.
const (
	ChangedMeanwhile LeftOut = "was changed just now by something else"
	StagedMeanwhile  LeftOut = "was staged just now by something else"
	ContentLost      LeftOut = "has saved content that is missing or damaged"
	Blocked          LeftOut = "has another file or a folder in its way"
	Outside          LeftOut = "is not a path in the work tree"
)

// rewriter is one Rewrite under way.
type rewriter struct {
	*Reading
	tree   *os.Root
	drafts string
	done   Rewritten
}

// Rewrite carries out edits, deletions first. Each file is replaced whole, and
// only while it holds the bytes of From, which the caller has saved. One that
// cannot be is named and does not stop the rest. drafts is a folder for
// temporary files, best on the same file system.
func (r *Reading) Rewrite(edits []Edit, source Source, drafts string) Rewritten {
	w := &rewriter{Reading: r, drafts: drafts}
	tree, err := os.OpenRoot(r.root)
	if err != nil {
		for _, edit := range edits {
			w.note(edit, err)
		}
		return w.done
	}
	defer tree.Close()
	w.tree = tree
	var writes []Edit
	for _, edit := range slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return strings.Compare(a.Path, b.Path) }) {
		switch {
		case !IsPath(edit.Path) && (!r.MayWriteGit || !IsBelow(edit.Path)):
			w.note(edit, Outside)
		case edit.To.Exists():
			writes = append(writes, edit)
		default:
			w.note(edit, w.delete(edit))
		}
	}
	w.writeAll(writes, source)
	clear(r.folders)
	slices.Sort(w.done.Written)
	slices.SortFunc(w.done.Failed, func(a, b Failure) int { return strings.Compare(a.Path, b.Path) })
	return w.done
}

// Predict is what Rewrite does if nothing fails.
func Predict(edits []Edit) Rewritten {
	var w rewriter
	for _, edit := range edits {
		w.note(edit, nil)
	}
	return w.done
}

func (w *rewriter) writeAll(writes []Edit, source Source) {
	if len(writes) == 0 {
		return
	}
	ids := make([]string, len(writes))
	for i, edit := range writes {
		ids[i] = edit.To.ID
	}
	served := make([]bool, len(writes))
	err := source(ids, func(i int, content io.Reader) error {
		served[i] = true
		w.note(writes[i], w.write(writes[i], content))
		return nil
	})
	for i, edit := range writes {
		if !served[i] {
			w.note(edit, cmp.Or[error](err, ContentLost))
		}
	}
}

func (w *rewriter) note(edit Edit, err error) {
	if errors.Is(err, ChangedMeanwhile) && !edit.From.Exists() {
		if other := new(disk.Speller).Respelled(w.root, edit.Path); other != edit.Path {
			err = LeftOut("is one name with " + other + " on this disk; `coco restore ID PATH --to DIR` writes it elsewhere")
		}
	}
	switch {
	case err != nil:
		w.done.Failed = append(w.done.Failed, Failure{edit.Path, reasonFor(err)})
	case edit.To.Exists():
		w.done.Written = append(w.done.Written, edit.Path)
	default:
		w.done.Deleted = append(w.done.Deleted, edit.Path)
	}
}

func reasonFor(err error) string {
	if reason, ok := errors.AsType[LeftOut](err); ok {
		return string(reason)
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // the draft's name would only confuse
	}
	return "cannot be changed: " + err.Error()
}

// present describes what is at a path at this very moment, and checks that a
// file there is the one that the edit replaces.
func (w *rewriter) present(edit Edit) (fs.FileInfo, error) {
	if _, err := os.Lstat(w.abs(edit.Path)); errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	clear(w.folders)
	info := w.Lstat(edit.Path)
	if info == nil || info.IsDir() {
		return info, nil
	}
	if !w.holds(w.abs(edit.Path), edit.From.ID) {
		return nil, ChangedMeanwhile
	}
	return info, nil
}

// delete removes a file, and the folders that this empties.
func (w *rewriter) delete(edit Edit) error {
	info, err := w.present(edit)
	if err != nil || info == nil {
		return err
	}
	if info.IsDir() {
		return ChangedMeanwhile
	}
	err = w.withDraft(edit.Path, func(aside string) error {
		if err := disk.Rename(w.abs(edit.Path), aside); err != nil {
			return err
		}
		if w.holds(aside, edit.From.ID) {
			return os.Remove(aside)
		}
		return w.putBack(aside, edit.Path)
	})
	if err != nil || w.KeepsFolders {
		return err
	}
	here, _ := os.Stat(".")
	for folder := path.Dir(edit.Path); folder != "."; folder = path.Dir(folder) {
		info := w.Lstat(folder)
		if info == nil || !info.IsDir() || os.SameFile(here, info) || w.tree.Remove(folder) != nil {
			break // the user's shell stands in it, or it is not empty
		}
	}
	return nil
}
