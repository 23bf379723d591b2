package recovery

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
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
		if snapshot := readMessage(ref); snapshot.Kind != "" {
			snapshots = append(snapshots, snapshot)
		}
	}
	slices.SortStableFunc(snapshots, func(a, b *Snapshot) int { return b.sequence - a.sequence })
	return snapshots, nil
}

// expire drops the oldest snapshots of the newest one's kind in this work tree,
// and returns the rest. The one that undo would need is spared.
func (s Site) expire(newestFirst []*Snapshot) []*Snapshot {
	kind, isOwn := newestFirst[0].Kind, s.ownership()
	room := keptRequested
	if kind == automaticKind {
		room = keptAutomatic
	}
	var kept []*Snapshot
	var refs []string
	for _, snapshot := range newestFirst {
		isAlike := snapshot.Kind == kind && isOwn(snapshot)
		if isAlike {
			room--
		}
		if isAlike && room < 0 && snapshot.ID != s.undoPoint() {
			refs = append(refs, snapshot.Ref)
		} else {
			kept = append(kept, snapshot)
		}
	}
	// What cannot be removed now will be next time.
	if len(refs) > 0 && s.git().Unwatched().RemoveRefs(refs) == nil {
		s.prunePrivateContent(kept)
	}
	return kept
}

func (s Site) worktreeName() string {
	if s.Workspace.GitDir == s.Workspace.CommonDir {
		return ""
	}
	return strings.ToValidUTF8(filepath.Base(s.Workspace.GitDir), "?")
}

// ownership returns a test of whether a snapshot was taken in this work tree,
// and not in a deleted one that had its name.
func (s Site) ownership() func(*Snapshot) bool {
	name := s.worktreeName()
	if name == "" {
		return func(snapshot *Snapshot) bool { return snapshot.Worktree == "" }
	}
	key := s.Workspace.Key().Tree
	var added time.Time
	if info, err := os.Stat(filepath.Join(s.Workspace.GitDir, "commondir")); err == nil {
		added = info.ModTime().Truncate(time.Second)
	}
	return func(snapshot *Snapshot) bool {
		if snapshot.Worktree != name || snapshot.format > 1 {
			return snapshot.Worktree == name && snapshot.worktreeKey == key
		}
		// Format 1 has only the name.
		head, _ := s.git().Head()
		return snapshot.Time.After(added) || snapshot.Branch == head.Branch
	}
}

// ErrNoSnapshot means that an id names no snapshot.
var ErrNoSnapshot = errors.New("there is no snapshot")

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
		return nil, fmt.Errorf("%w %q; `coco history` shows the ids", ErrNoSnapshot, id)
	default:
		return nil, fmt.Errorf("%d snapshots start with %q; give more of the id", len(matches), id)
	}
}

var errNoCheckpoint = errors.New("this work tree has no checkpoint; `coco history --snapshots` shows every snapshot, and restore takes an id")

// latestCheckpoint is this work tree's newest checkpoint that passes a test.
func (s Site) latestCheckpoint(wanted func(*Snapshot) bool) (*Snapshot, error) {
	all, err := s.Snapshots()
	if err != nil {
		return nil, err
	}
	isOwn := s.ownership()
	for _, snapshot := range all {
		if snapshot.Kind == checkpointKind && isOwn(snapshot) && wanted(snapshot) {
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
