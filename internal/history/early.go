package history

import (
	"cmp"
	"os"
	"slices"
	"time"

	"coco/internal/disk"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// EarlyChange says by when a file or a folder had been changed, on the clock of Step.Order.
type EarlyChange struct {
	Path snapshot.Path `json:"path"`
	By   int64         `json:"by"`
}

// noteEarly dates the person's changes that earlier looks have passed over.
func (l *looking) noteEarly(step *Step) {
	if len(step.Files)+len(step.Folders) == 0 {
		return
	}
	if !disk.HasChangeTime {
		return // the time of the last write may be any, as it is in a copy
	}
	mayHaveMovedFolder := slices.ContainsFunc(step.Folders, func(change survey.FolderChange) bool { return change.After == 0 })
	isAlone := l.host == nil && len(namesAfter(l.folder, reachedDir, "")) == 0 // or another place may have a later step
	note := func(name snapshot.Path, by time.Time) {
		if by.IsZero() || (isAlone && by.UnixNano() >= l.state.Order) {
			return
		}
		early := EarlyChange{name, by.UnixNano()}
		// What is in a folder that was moved keeps its times, and only the folder shows when it came.
		for _, above := range snapshot.Parents(string(name)) {
			info, err := os.Lstat(l.names.path(snapshot.Path(above)))
			if err == nil && (mayHaveMovedFolder || !disk.ChangeTime(info).Equal(info.ModTime())) {
				early.By = max(early.By, disk.ChangeTime(info).UnixNano())
			}
		}
		step.Early = append(step.Early, early)
	}
	for _, change := range step.Files {
		if change.IsDeletion() {
			note(change.Path, l.latestChangeAt(change.Path))
		} else {
			note(change.Path, change.Time)
		}
	}
	for _, change := range step.Folders {
		note(change.Path, l.latestChangeAt(change.Path))
	}
}

// latestChangeAt is the latest at which a name can have come, gone or got its mode. It is zero if unknown.
func (l *looking) latestChangeAt(name snapshot.Path) time.Time {
	info, err := os.Lstat(nearestExisting(l.names.path(name)))
	if err != nil {
		return time.Time{}
	}
	return disk.ChangeTime(info)
}

// madeBefore lists the step's changes that were there already when an earlier step began.
func (s *Step) madeBefore(earlier *Step) map[snapshot.Path]bool {
	made := map[snapshot.Path]bool{}
	for _, change := range s.Early {
		made[change.Path] = change.By < cmp.Or(earlier.Began, earlier.Order)
	}
	return made
}
