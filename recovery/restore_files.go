package recovery

import (
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// wantedOf chooses the files and the staging that a restore is to change, and lists those that it leaves to other sessions.
func (c *capture) wantedOf(saved *Snapshot, target *state, options RestoreOptions) (history.Import, []Skipped, error) {
	now, then := c.state(), target.files()
	paths := c.pathsToRestore(saved, target, then, now.files())
	index := stagingToReach(now.index(), target.index())
	maps.DeleteFunc(index, func(name string, _ snapshot.Staging) bool { return now.withheld[name] || target.withheld[name] })
	if options.OnlyLost {
		lost, _, err := c.lostFrom(saved)
		if err != nil {
			return history.Import{}, nil, err
		}
		isKept := func(name string) bool {
			_, isLost := slices.BinarySearch(lost, name)
			return !isLost
		}
		paths = slices.DeleteFunc(paths, isKept)
		maps.DeleteFunc(index, func(name string, _ snapshot.Staging) bool { return isKept(name) })
	}
	theirs := c.site.leaveToNeighbours(saved, append(sortedKeys(index), paths...), options)
	isTheirs := skippedSet(theirs)
	paths = slices.DeleteFunc(paths, func(name string) bool { return isTheirs[name] })
	maps.DeleteFunc(index, func(name string, _ snapshot.Staging) bool { return isTheirs[name] })
	source, err := c.site.contentOf(saved, target, then, paths, c.Reading, c.scratch)
	if err != nil {
		return history.Import{}, nil, err
	}
	wanted := make(map[string]snapshot.File, len(paths))
	for _, name := range paths {
		wanted[name] = then[name]
		if then[name].Mode == git.Submodule { // only a file in its place can be put right
			wanted[name] = snapshot.File{}
		}
	}
	err = c.spareIgnored(wanted, source)
	return history.Import{Files: wanted, Bytes: source, Staging: index}, theirs, err
}

// stagingToReach returns the changes that make an index match another.
func stagingToReach(now, then map[string]snapshot.Staging) map[string]snapshot.Staging {
	changes := map[string]snapshot.Staging{}
	for _, path := range differing(now, then, func(a, b snapshot.Staging) bool { return a == b }) {
		if wanted := then[path].WithFlagsOf(now[path]); wanted != now[path] {
			changes[path] = wanted
		}
	}
	return changes
}

// pathsToRestore lists the files that may differ from a snapshot's, and that are a restore's to change.
func (c *capture) pathsToRestore(saved *Snapshot, target *state, then, now map[string]snapshot.File) []string {
	paths := c.differingFiles(saved, then, now)
	for name, held := range target.held {
		if held.Perm != now[name].Perm || c.Odd[name] != "" {
			paths = append(paths, name)
		}
	}
	for name := range skippedSet(c.skipped()) {
		if then[name].Exists() && !c.isSubmodule(name) {
			paths = append(paths, name) // what is in the index says nothing of it
		}
	}
	neverHeld, submodules := skippedSet(target.skipped), map[string]bool{}
	for name, file := range then {
		if file.Mode == git.Submodule {
			submodules[name] = true
		}
	}
	asInstalled := c.site.Workspace.AsInstalled()
	return slices.DeleteFunc(distinct(paths), func(name string) bool {
		switch {
		case submodules[name]:
			return false
		case workspace.IsPrivate(name), name == checkpointNotePath, within(neverHeld, name), within(submodules, name):
			return true
		case !then[name].Exists():
			return asInstalled(name) // or restoring an older snapshot would uninstall coco
		default:
			return c.OutsideCheckout(c.Indexed(name)) && !target.held[name].changed && saved.format > 1
		}
	})
}

func (c *capture) isSubmodule(name string) bool { return c.Indexed(name).Mode == git.Submodule }

// spareIgnored drops the deletion of files that the restored ignore rules cover:
// such a file is missing from the snapshot because it was ignored, not because
// it was absent.
func (c *capture) spareIgnored(wanted map[string]snapshot.File, source snapshot.Source) error {
	written, needed := map[string]bool{}, map[string]bool{}
	for name, file := range wanted {
		if file.Exists() {
			written[name] = true
			for _, folder := range snapshot.Parents(name) {
				needed[folder] = true
			}
		}
	}
	doomed := slices.DeleteFunc(sortedKeys(wanted), func(name string) bool {
		return within(written, name) || needed[name] || c.Indexed(name).Mode != ""
	})
	if len(doomed) == 0 || !slices.ContainsFunc(sortedKeys(wanted), isIgnoreFile) {
		return nil
	}
	rules := filepath.Join(c.scratch, "rules")
	if err := c.layOutRules(rules, doomed, wanted, source); err != nil {
		return err
	}
	ignored, err := c.site.git().UnderRulesIn(rules).Ignored(doomed)
	for _, name := range ignored {
		delete(wanted, name)
	}
	return err
}

func isIgnoreFile(name string) bool { return path.Base(name) == ignoreFile }

const ignoreFile = ".gitignore"

// layOutRules fills a folder with the ignore files that will apply to some paths after the restore.
func (c *capture) layOutRules(dir string, paths []string, wanted map[string]snapshot.File, source snapshot.Source) error {
	var names []string
	for _, name := range paths {
		for _, folder := range append(snapshot.Parents(name), ".") {
			names = append(names, path.Join(folder, ignoreFile))
		}
	}
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(dir, filepath.FromSlash(name)), content, 0o600)
	}
	var restored, ids []string
	for _, name := range distinct(names) {
		if err := os.MkdirAll(filepath.Join(dir, filepath.FromSlash(path.Dir(name))), 0o700); err != nil {
			return err
		}
		file, changes := wanted[name]
		info := c.Lstat(name)
		if file.Exists() && file.Mode != git.Symlink {
			restored, ids = append(restored, name), append(ids, file.ID)
		} else if !changes && info != nil && info.Mode().IsRegular() {
			content, _ := readUpTo(c.site.Workspace.Abs(name), info.Size()) // git too passes over one that it cannot read
			if err := write(name, content); err != nil {
				return err
			}
		}
	}
	return source(ids, func(i int, blob io.Reader) error {
		content, err := io.ReadAll(blob)
		if err != nil {
			return err
		}
		return write(restored[i], content)
	})
}
