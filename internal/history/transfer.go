package history

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"coco/internal/disk"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// Exporter gives the wanted files of a checkpoint or a history. Their bytes can
// be had while the scratch folder stands.
type Exporter func(wanted func(path string) bool, scratch string) (snapshot.Export, error)

// export takes the files under some paths, each of which must have one.
func (from Exporter) export(id string, paths Names, scratch string) (snapshot.Export, Rewritten, error) {
	export, err := from(paths.covers, scratch)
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
func (h *History) RestoreFrom(id string, from Exporter, paths Names, dryRun bool) (Rewritten, error) {
	author := Author{By: ByRestore, Summary: "coco restore " + id}
	return application{author: author, dryRun: dryRun, places: []*History{h}, makePlan: func(p *plan) (err error) {
		p.own.Source = id
		p.imported, p.done, err = from.export(id, paths, p.scratch)
		// Most of a checkpoint's files are as they were, and need not be read.
		maps.DeleteFunc(p.imported.Files, func(path string, file snapshot.File) bool { return isAlready(h.tree.At(path).File, file) })
		p.dropOtherSpellings()
		return err
	}}.apply()
}

// dropOtherSpellings deletes what a disk that folds names has under another spelling of an imported file.
func (p *plan) dropOtherSpellings() {
	var speller disk.Speller
	for name := range p.imported.Files {
		other := speller.Respelled(p.names.root(), name)
		if _, isImported := p.imported.Files[other]; !isImported && p.tree.At(other).Exists() {
			p.files[other] = survey.Version{}
		}
	}
}

func checkHeld(id string, paths Names, held []string) error {
	for _, path := range paths {
		if !slices.ContainsFunc(held, Names{path}.covers) {
			return fmt.Errorf("%s has no file at %s", id, text.Path(path))
		}
	}
	return nil
}

// FilesAt returns the files at a moment, or only the uncommitted ones.
func (h *History) FilesAt(moment Moment, uncommitted bool) Exporter {
	return func(wanted func(string) bool, _ string) (snapshot.Export, error) {
		if err := h.load(); err != nil || h.tree == nil {
			return snapshot.Export{}, DamageError{h.folder.Path(stateFile)}
		}
		h.blobs.LiftLimits()
		was, err := h.walkBack(moment, nil)
		if err != nil {
			return snapshot.Export{}, err
		}
		all, folders := maps.Collect(h.tree.All()), maps.Collect(h.tree.Folders())
		if moment.Session != "" {
			clear(all)
		}
		maps.Copy(all, was.files)
		maps.Copy(folders, was.folders)
		_, hasObjects := h.objects()
		maps.DeleteFunc(all, func(name string, version survey.Version) bool {
			isOnlyInLostRepository := version.InCommit != "" && !hasObjects
			isPassedOver := survey.IsDispensable(version.LeftOut) || version.LeftOut == survey.Excluded || (version.IsFolder() && was.incidental[name])
			return !wanted(name) || !version.Exists() || isPassedOver || (version.Committed && (uncommitted || isOnlyInLostRepository))
		})
		maps.DeleteFunc(folders, func(_ string, mode fs.FileMode) bool { return mode == 0 })
		found, err := h.resolve(all)
		missing := slices.Sorted(maps.Keys(found.missing))
		return snapshot.Export{Files: found.files, Folders: folders, Source: h.source(), Missing: missing, Conventions: h.tree.Conventions}, err
	}
}

// WriteTo writes files into a folder outside the history's care, and replaces nothing there.
func WriteTo(dir, id string, from Exporter, paths Names, dryRun bool) (Rewritten, error) {
	scratch, err := os.MkdirTemp("", "coco-restore-")
	if err != nil {
		return Rewritten{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	export, done, err := from.export(id, paths, scratch)
	if err != nil {
		return done, err
	}
	files := map[string]snapshot.File{}
	for name, file := range export.Files {
		files[nameInExport(name)] = file
	}
	names := slices.Sorted(maps.Keys(files))
	reading := snapshot.InFolder(dir, outsideConventions(export.Conventions))
	if err := reading.Read(names, nil); err != nil {
		return done, err
	}
	var edits []snapshot.Edit
	for _, name := range names {
		if reading.Files[name].ID != files[name].ID {
			edits = append(edits, snapshot.Edit{Path: name, To: files[name]})
		}
	}
	if err := checkRoom(reading, dir, edits, nil); err != nil {
		return done, fmt.Errorf("in %s, %w, or name a new folder", dir, err)
	}
	if dryRun {
		done.Written = snapshot.Predict(edits).Written
		return done, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return done, err
	}
	finish, err := makeExportedFolders(dir, export, paths)
	if err != nil {
		return done, err
	}
	written := snapshot.InFolder(dir, reading.Conventions).Rewrite(edits, export.Source, scratch)
	done.Written, done.Failed = written.Written, append(done.Failed, written.Failed...)
	return done, finish()
}

// nameInExport gives a file from outside the place its whole path below a folder of that name.
func nameInExport(name string) string {
	if !IsOutside(name) {
		return name
	}
	return "outside/" + strings.TrimPrefix(strings.Replace(name, ":", "", 1), "/")
}

// makeExportedFolders makes those that are missing, and returns what gives them their own modes once they are filled.
func makeExportedFolders(dir string, export snapshot.Export, wanted Names) (finish func() error, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	var made []string
	for _, name := range slices.Sorted(maps.Keys(export.Folders)) {
		isOnTheWay := slices.ContainsFunc(wanted, func(path string) bool { return isBelowName(name, path) })
		if (wanted.covers(name) || isOnTheWay) && root.MkdirAll(path.Dir(nameInExport(name)), 0o777) == nil && root.Mkdir(nameInExport(name), 0o700) == nil {
			made = append(made, name)
		}
	}
	return func() (err error) {
		for _, name := range slices.Backward(made) {
			err = errors.Join(err, root.Chmod(nameInExport(name), export.Folders[name].Perm()))
		}
		return errors.Join(err, root.Close())
	}, nil
}
