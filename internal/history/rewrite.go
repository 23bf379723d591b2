package history

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Rewritten is what an undo or a restore did, or in a dry run would do.
type Rewritten struct {
	snapshot.Rewritten
	// Step is the id of the step that it made, which can itself be undone.
	Step     string
	Restaged []string
	// StagedSince lists the paths whose staging was left, because it has changed since.
	StagedSince []string
	// WithRepository counts the committed files that were deleted along with the repository.
	WithRepository int
	// Head is set if HEAD was elsewhere when the files were like this. It is never moved.
	Head *git.Head
}

// IsEmpty reports whether nothing differed.
func (r Rewritten) IsEmpty() bool {
	return len(r.Written)+len(r.Deleted)+len(r.Restaged)+len(r.Failed) == 0
}

// plan is how the work tree should be.
type plan struct {
	files   versions
	staging map[string]snapshot.Staging
	folders []survey.FolderChange
	// imported are more files, from a checkpoint or another history.
	imported snapshot.Export

	// stageAt is the staging now, and toGiveBack the wanted blobs that git has deleted.
	stageAt    func(path string) snapshot.Staging
	toGiveBack []string
	scratch    string
	done       Rewritten
}

// ErrOff refuses to overwrite files while nothing would be saved of them.
var ErrOff = errors.New("history is switched off, so it could not save what it would replace; set history.enabled = true, or use `coco recover restore` for a checkpoint")

// rewrite takes a look, has the plan made, and unless it is a dry run carries that out as the step own.
func (h *History) rewrite(own *Step, dryRun bool, makePlan func(*plan) error) (Rewritten, error) {
	if !h.settings.Enabled {
		return Rewritten{}, ErrOff
	}
	scratch, remove, err := h.scratch()
	if err != nil {
		return Rewritten{}, err
	}
	defer remove()
	p := &plan{files: versions{}, staging: map[string]snapshot.Staging{}, scratch: scratch}
	err = h.exclusively(func() error {
		_, err := h.look(occasion{})
		if err != nil {
			return err
		}
		h.blobs.liftLimits()
		if p.stageAt, _, err = h.tree.Staging(h.readIndex); err != nil {
			return DamageError{h.folder.Path(h.tree.IndexName)}
		}
		if err := makePlan(p); err != nil {
			return err
		}
		edits, err := h.prepare(p)
		if err != nil || dryRun {
			p.done.add(snapshot.Predict(edits))
			return err
		}
		return h.carryOut(p, edits, own)
	})
	return p.done, err
}

func (r *Rewritten) fail(path string, reason snapshot.LeftOut) {
	r.Failed = append(r.Failed, snapshot.Failure{Path: path, Reason: string(reason)})
}

func (r *Rewritten) add(done snapshot.Rewritten) {
	r.Written, r.Deleted = done.Written, done.Deleted
	r.Failed = append(r.Failed, done.Failed...)
}

// prepare proves that both what will be written and what it replaces are held.
func (h *History) prepare(p *plan) ([]snapshot.Edit, error) {
	maps.DeleteFunc(p.files, func(path string, version survey.Version) bool {
		now := h.tree.At(path)
		return version.Same(now) || (version.LeftOut != "" || now.LeftOut != "") && (version.Ignored || now.Ignored)
	})
	maps.DeleteFunc(p.staging, func(path string, staging snapshot.Staging) bool { return h.abandoned || staging == p.stageAt(path) })
	if err := h.repo.CheckIndexFree(); err != nil && len(p.staging) > 0 {
		return nil, err
	}
	wanted, err := h.resolve(p.files)
	if err != nil {
		return nil, err
	}
	h.noteMissing(p, wanted)
	maps.Copy(wanted.files, p.imported.Files)
	paths := slices.Sorted(maps.Keys(wanted.files))
	disk := h.disk()
	err = disk.Read(paths, func(content snapshot.Content) error {
		if h.tree.At(content.Path).ID == "" || h.blobs.Proves(content.File.ID) {
			return nil
		}
		return h.blobs.put(content)
	})
	if err != nil {
		return nil, err
	}
	var edits []snapshot.Edit
	for _, path := range paths {
		now, from, to := h.tree.At(path), disk.Files[path], wanted.files[path]
		switch {
		case isAlready(from, to) && disk.Odd[path] == "":
		case now.LeftOut != "" || disk.Odd[path] != "":
			p.done.fail(path, "cannot be saved first, as it "+cmp.Or(now.LeftOut, disk.Odd[path]))
		case from.Exists() && !now.Exists():
			p.done.fail(path, "cannot be saved first, as it is in a folder that history leaves out")
		case from.ID != now.ID && now.InCommit == "":
			p.done.fail(path, snapshot.ChangedMeanwhile)
		default:
			edits = append(edits, snapshot.Edit{Path: path, From: from, To: to})
		}
	}
	if err := h.prepareStaging(p); err != nil {
		return nil, err
	}
	return edits, checkRoom(disk, edits)
}

// isAlready reports whether a file is as wanted. Where git's mode is all that is known, that decides.
func isAlready(file, wanted snapshot.File) bool {
	if wanted.Perm == 0 {
		return file.Entry == wanted.Entry
	}
	return file.ID == wanted.ID && file.Perm == wanted.Perm
}

func (h *History) noteMissing(p *plan, wanted resolved) {
	for _, path := range slices.Sorted(maps.Keys(wanted.missing)) {
		if wanted.missing[path] == onlyInGit && !h.hasObjects() {
			p.done.WithRepository++
		} else {
			p.done.fail(path, wanted.missing[path])
		}
	}
}

// checkRoom refuses to write where later work stands in a folder's place, or a folder in a file's.
func checkRoom(disk *snapshot.Reading, edits []snapshot.Edit) error {
	planned := map[string]snapshot.Edit{}
	for _, edit := range edits {
		planned[edit.Path] = edit
	}
	var inTheWay []string
	for _, edit := range edits {
		if !edit.To.Exists() || edit.From.Exists() {
			continue
		}
		for _, obstacle := range disk.Obstacles(edit.Path) {
			if other, found := planned[obstacle]; !found || other.To.Exists() {
				inTheWay = append(inTheWay, obstacle)
			}
		}
	}
	if len(inTheWay) > 0 {
		return fmt.Errorf("other files are in the way (%s), so nothing was changed; move them first", text.Paths(slices.Compact(inTheWay), 10))
	}
	return nil
}

// carryOut writes the files and the staging, and records whatever part of that came about.
func (h *History) carryOut(p *plan, edits []snapshot.Edit, own *Step) error {
	source := p.imported.Source
	if source == nil {
		source = h.source()
	}
	_ = os.MkdirAll(h.ws.Root, 0o777) // for a removed worktree; Rewrite reports a failure
	h.setFolders(p.folders, 0o700)
	done := h.disk().Rewrite(edits, source, p.scratch)
	h.setFolders(p.folders, 0)
	late, stagingErr := h.restage(p)
	done.Failed = append(done.Failed, late...)
	p.done.add(done)
	if stagingErr != nil || len(done.Failed) > 0 {
		own.Undoes = nil // so that it can be tried again
	}
	_, err := h.look(occasion{own: own})
	p.done.Step = own.ID
	h.tellOfRewrite(own.By, slices.Concat(done.Written, done.Deleted))
	if stagingErr != nil {
		return fmt.Errorf("the files are back, but not the staging: %w", stagingErr)
	}
	return err
}

// setFolders brings back folders, empty ones too, with their permissions and some more.
func (h *History) setFolders(folders []survey.FolderChange, more os.FileMode) {
	root, err := os.OpenRoot(h.ws.Root)
	if err != nil {
		return // Rewrite reports it for every file
	}
	defer root.Close()
	for _, folder := range folders {
		// Where a file is in the way, or the folder is someone else's, the files' own results say so.
		_ = root.MkdirAll(string(folder.Path), 0o777)
		if info := h.disk().Lstat(string(folder.Path)); info != nil && info.IsDir() {
			_ = root.Chmod(string(folder.Path), folder.Before.Perm()|more)
		}
	}
}
