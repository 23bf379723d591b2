package history

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Files hands keep the bytes of some files that another store holds, and says
// what each is. missing are those that it should hold and cannot give.
type Files func(wanted func(path string) bool, keep snapshot.Keep) (files map[string]snapshot.File, missing []string, err error)

// RestoreFrom writes files from a checkpoint or another history into the work tree.
func (h *History) RestoreFrom(id string, from Files, paths []string, dryRun bool) (Rewritten, error) {
	own := &Step{Author: Author{By: ByRestore, Summary: "coco restore " + id}}
	return h.rewrite(own, dryRun, func(p *plan) error {
		files, missing, err := from(Selection{Paths: paths}.covers, func(content snapshot.Content) error {
			if h.tree.At(content.Path).ID == content.File.ID {
				return nil // as most of a checkpoint's files are
			}
			return h.blobs.keep(content)
		})
		if err != nil {
			return err
		}
		for path, file := range files {
			version := h.tree.At(path)
			if version.ID != file.ID {
				version = survey.Version{Size: sizeOf(h.blobs.path(file.ID))}
			}
			if file.Perm == 0 && file.Mode == version.Mode {
				file.Perm = version.Perm
			}
			version.File = file
			p.files[path] = version
		}
		for _, path := range missing {
			p.fail(path, snapshot.ContentLost)
		}
		return checkHeld(id, paths, slices.AppendSeq(missing, maps.Keys(files)))
	})
}

func checkHeld(id string, paths, held []string) error {
	for _, path := range paths {
		if !slices.ContainsFunc(held, Selection{Paths: []string{path}}.covers) {
			return fmt.Errorf("%s has no file at %s", id, text.Path(path))
		}
	}
	return nil
}

// FilesAt returns the files at a moment, or only the uncommitted ones. The committed
// files of a deleted repository are left out.
func (h *History) FilesAt(moment Moment, uncommitted bool) Files {
	return func(wanted func(string) bool, keep snapshot.Keep) (map[string]snapshot.File, []string, error) {
		if err := h.load(); err != nil || h.tree == nil {
			return nil, nil, DamageError{h.folder.Path(stateFile)}
		}
		h.blobs.liftLimits()
		was, err := h.walkBack(moment, nil)
		if err != nil {
			return nil, nil, err
		}
		all := maps.Collect(h.tree.All())
		if moment.Session != "" {
			clear(all)
		}
		maps.Copy(all, was.files)
		maps.DeleteFunc(all, func(path string, version survey.Version) bool {
			return !wanted(path) || !version.Exists() || (version.LeftOut != "" && version.Ignored) ||
				(version.Committed && (uncommitted || (version.InCommit != "" && !h.hasObjects())))
		})
		found, err := h.resolve(all)
		if err != nil {
			return nil, nil, err
		}
		return found.files, slices.Sorted(maps.Keys(found.missing)), h.handOver(found.files, all, keep)
	}
}

func (h *History) handOver(files map[string]snapshot.File, from versions, keep snapshot.Keep) error {
	paths := slices.Sorted(maps.Keys(files))
	ids := make([]string, len(paths))
	for i, path := range paths {
		ids[i] = files[path].ID
	}
	return h.source()(ids, func(i int, content io.Reader) error {
		return keep(snapshot.Content{Reader: content, Path: paths[i], File: files[paths[i]], Size: from[paths[i]].Size})
	})
}

// WriteTo writes files into a folder outside the history's care, and replaces nothing there.
func WriteTo(dir, id string, from Files, paths []string, dryRun bool) (Rewritten, error) {
	scratch, err := os.MkdirTemp("", "coco-restore-")
	if err != nil {
		return Rewritten{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	staged := &blobs{dir: scratch}
	staged.liftLimits()
	files, missing, err := from(Selection{Paths: paths}.covers, staged.keep)
	if err != nil {
		return Rewritten{}, err
	}
	maps.DeleteFunc(files, func(_ string, file snapshot.File) bool { return !file.Exists() })
	names := slices.Sorted(maps.Keys(files))
	if err := checkHeld(id, paths, slices.Concat(names, missing)); err != nil {
		return Rewritten{}, err
	}
	isSHA256 := len(names) > 0 && len(files[names[0]].ID) > 40
	disk := snapshot.InFolder(dir, git.Conventions{FileMode: true, Symlinks: true, SHA256: isSHA256})
	if err := disk.Read(names, nil); err != nil {
		return Rewritten{}, err
	}
	var edits []snapshot.Edit
	for _, name := range names {
		if disk.Files[name].ID != files[name].ID {
			edits = append(edits, snapshot.Edit{Path: name, To: files[name]})
		}
	}
	if err := checkRoom(disk, edits); err != nil {
		return Rewritten{}, fmt.Errorf("in %s, %w, or name a new folder", dir, err)
	}
	p := new(plan)
	if dryRun {
		p.predict(edits)
	} else if err := os.MkdirAll(dir, 0o777); err != nil {
		return Rewritten{}, err
	} else {
		p.done.Rewritten = snapshot.InFolder(dir, disk.Conventions).Rewrite(edits, staged.source, scratch)
	}
	for _, path := range missing {
		p.fail(path, "was left out, or its bytes are gone")
	}
	return p.done, nil
}
