package history

import (
	"os"
	"time"

	"coco/internal/text"
)

// Whether a call gets a look is decided from two small files, before the state is read.
const (
	largeFile = "large"
	// lateFile has a byte for each look in a row that missed its hook's deadline.
	lateFile = "late"
	maxLate  = 3
	// The machine may only have been busy, so a look is tried again after this.
	retryAfter = time.Minute
)

// sparing returns why only turn boundaries and commands known to destroy get a look, or "".
// Missed deadlines count for so long after the last of them.
func (h *History) sparing(patience time.Duration) string {
	if _, err := os.Lstat(h.folder.Path(largeFile)); err == nil {
		return "the work tree has over " + text.Count(h.settings.LargeTree, "file") + " (history.large_tree)"
	}
	if info, err := os.Lstat(h.folder.Path(lateFile)); err == nil && info.Size() >= maxLate && time.Since(info.ModTime()) < patience {
		return "its last " + text.Count(int(info.Size()), "step") + " missed the hook's deadline"
	}
	return ""
}

func (h *History) notePace() {
	if h.tree.Count() > h.settings.LargeTree {
		_ = os.WriteFile(h.folder.Path(largeFile), nil, 0o600) // without it, the deadline still holds
	} else {
		_ = os.Remove(h.folder.Path(largeFile))
	}
}

func (h *History) noteLate() {
	if file, err := h.folder.OpenFile(lateFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE); err == nil {
		_, _ = file.WriteString(".")
		_ = file.Close()
	}
}

func (h *History) noteInTime() { _ = os.Remove(h.folder.Path(lateFile)) }
