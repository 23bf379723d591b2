package recovery

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	refPrefix = "refs/coco/"
	idLength  = 8

	keptRequested = 50
	keptAutomatic = 20
)

// Snapshots lists every work tree's snapshots, newest first. The order is by
// sequence number, which a wrong clock cannot disturb.
func (s Site) Snapshots() ([]*Snapshot, error) {
	refs, err := s.git().Refs(refPrefix)
	if err != nil {
		return nil, err
	}
	var snapshots []*Snapshot
	for _, ref := range refs {
		if snapshot := describeSnapshot(ref); snapshot.Kind != "" {
			snapshots = append(snapshots, snapshot)
		}
	}
	slices.SortStableFunc(snapshots, func(a, b *Snapshot) int { return b.sequence - a.sequence })
	return snapshots, nil
}

// expired picks the refs to drop from the kind and work tree of the newest
// snapshot. The one that undo would need is spared.
func expired(newestFirst []*Snapshot, newest *Snapshot, spared string) []string {
	room := keptRequested
	if newest.Kind == automaticKind {
		room = keptAutomatic
	}
	var refs []string
	for _, snapshot := range newestFirst {
		if snapshot.Kind != newest.Kind || snapshot.Worktree != newest.Worktree {
			continue
		}
		if room--; room < 0 && snapshot.ID != spared {
			refs = append(refs, snapshot.Ref)
		}
	}
	return refs
}

// findSnapshot resolves an id, a prefix of one, or a ref name. It never hands the text to git.
func (s Site) findSnapshot(id string) (*Snapshot, error) {
	all, err := s.Snapshots()
	if err != nil {
		return nil, err
	}
	matches := slices.DeleteFunc(all, func(snapshot *Snapshot) bool {
		return snapshot.Ref != id && (len(id) < 4 || !strings.HasPrefix(snapshot.Commit, strings.ToLower(id)))
	})
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		return nil, fmt.Errorf("there is no snapshot %q; `coco recover list` shows the ids", id)
	default:
		return nil, fmt.Errorf("%d snapshots start with %q; give more of the id", len(matches), id)
	}
}

var errNoCheckpoint = errors.New("this work tree has no checkpoint; `coco recover list` shows every snapshot, and restore takes an id")

// latestCheckpoint is this work tree's newest checkpoint that passes a test.
func (s Site) latestCheckpoint(wanted func(*Snapshot) bool) (*Snapshot, error) {
	all, err := s.Snapshots()
	if err != nil {
		return nil, err
	}
	for _, snapshot := range all {
		if snapshot.Kind == checkpointKind && snapshot.Worktree == s.worktreeName() && wanted(snapshot) {
			return snapshot, nil
		}
	}
	return nil, errNoCheckpoint
}

// LatestCheckpoint is the snapshot that a restore would take by default, or nil.
func (s Site) LatestCheckpoint() *Snapshot {
	snapshot, _ := s.latestCheckpoint(func(*Snapshot) bool { return true })
	return snapshot
}
