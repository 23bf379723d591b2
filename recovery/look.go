package recovery

import (
	"cmp"
	"slices"
	"sync"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/snapshot"
)

// workTree is an operation's one look at the work tree and its snapshots.
type workTree struct {
	*snapshot.Reading
	site      Site
	snapshots []*Snapshot
	// conversions holds the tracked files that git does not store as they are.
	conversions map[string]git.Conversion
	// secrets is nil until the guard has a file to judge.
	secrets *secret.Known
}

// look serves the operations that read no file's content.
func (s Site) look() (*workTree, error) { return s.lookWith(nil) }

// lookToCapture also finds which files a capture cannot take git's word for.
func (s Site) lookToCapture() (*workTree, error) {
	var conversions map[string]git.Conversion
	tree, err := s.lookWith(func(reading *snapshot.Reading) (err error) {
		paths := make([]string, 0, len(reading.Index))
		for _, entry := range reading.Index {
			if entry.Mode != git.Submodule && !reading.OutsideCheckout(entry) {
				paths = append(paths, entry.Path)
			}
		}
		conversions, err = s.git().Conversions(reading.Conventions, paths)
		return err
	})
	tree.conversions = conversions
	return tree, err
}

func (s Site) lookWith(meanwhile func(*snapshot.Reading) error) (*workTree, error) {
	tree := &workTree{site: s}
	var lookErr, listErr error
	var listing sync.WaitGroup
	listing.Go(func() { tree.snapshots, listErr = s.Snapshots() })
	tree.Reading, lookErr = snapshot.Look(s.git().Unwatched(), snapshot.Options{Meanwhile: meanwhile})
	listing.Wait()
	return tree, cmp.Or(lookErr, listErr)
}

// latest is the work tree's newest snapshot of a kind, or nil.
func (w *workTree) latest(kind Kind) *Snapshot {
	isOwn := w.site.ownership()
	at := slices.IndexFunc(w.snapshots, func(saved *Snapshot) bool { return saved.Kind == kind && isOwn(saved) })
	if at < 0 {
		return nil
	}
	return w.snapshots[at]
}

// oddFiles lists what could not be read so far.
func (w *workTree) oddFiles() []Skipped {
	var skipped []Skipped
	for path, reason := range w.Odd {
		skipped = append(skipped, Skipped{Path: path, Reason: string(reason)})
	}
	return skipped
}

// pathsOf returns the distinct paths; status lists one that left the index but not the disk twice.
func pathsOf(changes []git.Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return distinct(paths)
}

func distinct(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}
