package history

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Exporter gives the wanted files of a checkpoint or a history. Their bytes can
// be had while the scratch folder stands.
type Exporter func(wanted func(path string) bool, scratch string) (snapshot.Export, error)

// export takes the files under some paths, each of which must have one.
func (from Exporter) export(id string, paths []string, scratch string) (snapshot.Export, Rewritten, error) {
	export, err := from(Selection{Paths: paths}.covers, scratch)
	if err != nil {
		return export, Rewritten{}, err
	}
	var done Rewritten
	for _, path := range export.Missing {
		done.fail(path, "was left out, or its bytes are gone")
	}
	return export, done, checkHeld(id, paths, slices.AppendSeq(export.Missing, maps.Keys(export.Files)))
}

// RestoreFrom writes files from a checkpoint or another history into the work tree.
func (h *History) RestoreFrom(id string, from Exporter, paths []string, dryRun bool) (Rewritten, error) {
	own := &Step{Author: Author{By: ByRestore, Summary: "coco restore " + id}}
	return h.rewrite(own, dryRun, func(p *plan) (err error) {
		p.imported, p.done, err = from.export(id, paths, p.scratch)
		// Most of a checkpoint's files are as they were, and need not be read.
		maps.DeleteFunc(p.imported.Files, func(path string, file snapshot.File) bool { return isAlready(h.tree.At(path).File, file) })
		return err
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
func (h *History) FilesAt(moment Moment, uncommitted bool) Exporter {
	return func(wanted func(string) bool, _ string) (snapshot.Export, error) {
		if err := h.load(); err != nil || h.tree == nil {
			return snapshot.Export{}, DamageError{h.folder.Path(stateFile)}
		}
		h.blobs.liftLimits()
		was, err := h.walkBack(moment, nil)
		if err != nil {
			return snapshot.Export{}, err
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
		return snapshot.Export{Files: found.files, Source: h.source(), Missing: slices.Sorted(maps.Keys(found.missing)), Conventions: h.tree.Conventions}, err
	}
}

// WriteTo writes files into a folder outside the history's care, and replaces nothing there.
func WriteTo(dir, id string, from Exporter, paths []string, dryRun bool) (Rewritten, error) {
	scratch, err := os.MkdirTemp("", "coco-restore-")
	if err != nil {
		return Rewritten{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	export, done, err := from.export(id, paths, scratch)
	if err != nil {
		return done, err
	}
	names := slices.Sorted(maps.Keys(export.Files))
	disk := snapshot.InFolder(dir, git.Conventions{FileMode: true, Symlinks: true, SHA256: export.Conventions.SHA256})
	if err := disk.Read(names, nil); err != nil {
		return done, err
	}
	var edits []snapshot.Edit
	for _, name := range names {
		if disk.Files[name].ID != export.Files[name].ID {
			edits = append(edits, snapshot.Edit{Path: name, To: export.Files[name]})
		}
	}
	if err := checkRoom(disk, edits); err != nil {
		return done, fmt.Errorf("in %s, %w, or name a new folder", dir, err)
	}
	if dryRun {
		done.add(snapshot.Predict(edits))
		return done, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return done, err
	}
	done.add(disk.Rewrite(edits, export.Source, scratch))
	return done, nil
}
