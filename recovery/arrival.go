package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"coco/internal/clock"
	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/task"
	"coco/internal/text"
)

// What a task file may unpack to.
const (
	maxTaskBytes      = 4 << 20
	maxDetailsBytes   = 64 << 20
	maxArrivalEntries = 1_000_000
	maxArrivalBytes   = 4 << 30
	maxUnpackingTime  = time.Minute
)

// arrival is the content of a task file, checked. Anyone may have written the file.
type arrival struct {
	saved *Snapshot
	sent  *state
	// committed are the files of the commit that the sender was at.
	committed map[string]git.Entry
	task      task.Carried
}

var errOtherRepository = errors.New("it is from another repository; run this in a clone of that one")

// unpack reads a task file into the site's quarantine. The repository itself gets nothing.
func (s Site) unpack(path string) (*arrival, error) {
	file, bundle, err := openTaskFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	ctx, cancel := context.WithTimeout(context.Background(), clock.Limit(maxUnpackingTime))
	defer cancel()
	s.Context = ctx
	here, err := s.git().Head()
	if err != nil {
		return nil, err
	}
	if here.Commit != "" && len(here.Commit) != len(bundle.commit) {
		return nil, errOtherRepository
	}
	if had, err := s.git().Having(bundle.Needs); err != nil {
		return nil, err
	} else if lacking := slices.DeleteFunc(bundle.Needs, func(id string) bool { return slices.Contains(had, id) }); len(lacking) > 0 {
		return nil, fmt.Errorf("it builds on commit %s, which this repository lacks; run `git fetch`, unless it is from another repository", git.Short(lacking[0]))
	}
	if err := s.git().Quarantine(bundle.Bundle, s.quarantine); err != nil {
		return nil, fmt.Errorf("%w (%s)", errCutOff, text.Clip(text.Line(err.Error()), 160))
	}
	a, err := s.readArrival(bundle.commit)
	if err != nil {
		return nil, fmt.Errorf("it is not as coco writes one: %s", text.Clip(text.Line(err.Error()), 200))
	}
	if here.Commit != "" && (a.saved.Head == "" || !s.git().AreRelated(here.Commit, a.saved.Head)) {
		return nil, errOtherRepository
	}
	return a, nil
}

func (s Site) readArrival(commit string) (a *arrival, err error) {
	a = &arrival{committed: map[string]git.Entry{}}
	if a.saved, err = s.snapshotUnder(commit); err != nil {
		return nil, err
	}
	if a.sent, err = s.load(a.saved); err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the advice that is for a snapshot of this machine
	}
	if a.saved.Head != "" {
		if a.committed, err = s.git().Tree(a.saved.Head); err != nil {
			return nil, err
		}
	}
	if err := a.checkEntries(); err != nil {
		return nil, err
	}
	a.task, err = s.readCarried(commit)
	return a, err
}

// snapshotUnder reads the parent of a task's commit, and proves that it has the shape which its message claims.
func (s Site) snapshotUnder(commit string) (*Snapshot, error) {
	errShape := errors.New("it holds no checkpoint")
	repo := s.git()
	parents, err := repo.Parents(commit)
	if err != nil || len(parents) != 1 {
		return nil, errShape
	}
	if sizes, err := repo.Sizes(parents); err != nil || sizes[0] > maxTaskBytes {
		return nil, errShape
	}
	message, err := repo.Run("log", "-1", "--no-show-signature", "--format=%B", parents[0], "--")
	if err != nil {
		return nil, err
	}
	saved := readMessage(git.Ref{Commit: parents[0], Message: message})
	if parents, err = repo.Parents(saved.Commit); err != nil || len(parents) == 0 || saved.format < 2 {
		return nil, errShape
	}
	isOnItsHead := (saved.Head == "" && len(parents) == 1) || (len(parents) == 2 && parents[0] == saved.Head)
	isNamed := repo.IsBranchName(saved.Branch) || (saved.Branch == "" && saved.Head != "")
	if !isOnItsHead || !isNamed || (saved.details != "" && !git.IsID(saved.details)) {
		return nil, errShape
	}
	if saved.details != "" {
		if sizes, err := repo.Sizes([]string{saved.details}); err != nil || sizes[0] > maxDetailsBytes {
			return nil, errShape
		}
	}
	for _, one := range append(parents, saved.Commit, commit) {
		if err := repo.CheckEntries(one, maxArrivalEntries); err != nil {
			return nil, err
		}
	}
	return saved, nil
}

func (a *arrival) checkEntries() error {
	entries := slices.Concat(a.sent.work, a.sent.staged)
	for path, entry := range a.committed {
		entries = append(entries, git.IndexEntry{Entry: entry, Path: path})
	}
	for path, staging := range a.sent.unusual {
		entries = append(entries, staging.Entries(path)...)
		if staging.Intent != "" {
			entries = append(entries, git.IndexEntry{Entry: git.Entry{Mode: staging.Intent, ID: a.saved.Commit}, Path: path})
		}
	}
	for _, entry := range entries {
		isKnownMode := slices.Contains([]git.Mode{git.Regular, git.Executable, git.Symlink, git.Submodule}, entry.Mode)
		isSoundID := git.IsID(entry.ID) && len(entry.ID) == len(a.saved.Commit)
		if !isKnownMode || !isSoundID || !snapshot.IsPath(entry.Path) || git.RefusesName(entry.Path, entry.Mode == git.Symlink) {
			return fmt.Errorf("it holds the path %q", entry.Path)
		}
	}
	return nil
}

func (s Site) readCarried(commit string) (task.Carried, error) {
	files, err := s.git().Tree(commit)
	if err != nil {
		return task.Carried{}, err
	}
	var data []byte
	if id := files[taskBlobName].ID; id != "" {
		err = s.git().EachBlob([]string{id}, func(_ int, blob io.Reader) (err error) {
			data, err = io.ReadAll(io.LimitReader(blob, maxTaskBytes))
			return err
		})
	}
	if err != nil {
		return task.Carried{}, err
	}
	return task.ReadCarried(data)
}
