package history

import (
	"os"
	"slices"
	"strings"
	"time"

	"coco/internal/config"
	"coco/internal/disk"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Lapse is a way in which the history covers less than it should.
type Lapse struct {
	Kind string `json:"kind"`
	// Fact says in whole sentences what is not covered, why, and what would change that.
	Fact string `json:"fact"`
}

// IsUrgent is true of a lapse that will not end until the user makes room.
func (l Lapse) IsUrgent() bool { return l.Kind == "unwritable" || l.Kind == "full" }

const (
	// toldDir has a file for each kind of lapse that the user has heard of, until it ends.
	toldDir = "told"
	// Whether a call gets a look is decided from two small files, before the state is read.
	// lateFile has a line for each look in a row that could not be taken before its call.
	largeFile, lateFile = "large", "late"
	maxLate             = 3
	// The machine may only have been busy, so a look is tried again after this.
	retryAfter = time.Minute
)

// noteLapses brings up to date those that show in a look.
func (h *History) noteLapses() {
	was := h.state.Lapses
	h.state.Lapses = slices.Concat(h.lapsesOfSettings(), h.lapsesOfTree())
	for _, lapse := range was {
		if !slices.ContainsFunc(h.state.Lapses, func(other Lapse) bool { return other.Kind == lapse.Kind }) {
			_ = h.folder.Remove(toldDir + "/" + lapse.Kind) // or the next one goes untold, and still shows
		}
	}
	if isLarge := h.tree.Count() > h.settings.LargeTree; isLarge {
		_ = os.WriteFile(h.folder.Path(largeFile), nil, 0o600) // without it, the deadline still holds
	} else {
		_ = os.Remove(h.folder.Path(largeFile))
	}
}

// lapsesOfSettings are those of a settings file that is committed, and so may be someone else's.
func (h *History) lapsesOfSettings() []Lapse {
	keys := h.settings.NarrowedByProject
	if len(keys) == 0 {
		return nil
	}
	name := workspace.FolderName + "/" + workspace.ConfigFile
	isOff := slices.Contains(keys, config.HistoryEnabled) && !h.settings.Enabled
	switch {
	case !h.tree.At(name).Committed && isOff:
		h.noteOptOut()
		return nil
	case !h.tree.At(name).Committed:
		return nil
	case isOff:
		return []Lapse{{"settings", "The history is switched off by " + name + ", which is committed, so nothing that the agent destroys here can be undone. " +
			"Remove history.enabled there, or set COCO_HISTORY_ENABLED=true."}}
	default:
		return []Lapse{{"settings", "The history covers less than usual here, as " + name + ", which is committed, sets " + strings.Join(keys, " and ") +
			". `coco history --cover` shows what is left out."}}
	}
}

func (h *History) lapsesOfTree() (lapses []Lapse) {
	if !h.settings.Enabled {
		return nil
	}
	add := func(kind, fact string) { lapses = append(lapses, Lapse{kind, fact}) }
	const onlyNamed = "so the history holds only what a call names there, and not what a script deletes"
	crowded := h.tree.Closed(survey.TooMany, survey.Home)
	switch {
	case len(crowded) == 0:
	case h.isHomeOrAbove():
		add("home", "This session runs in your home folder or above it, "+onlyNamed+". Start the agent in a project's folder for full cover.")
	default:
		if crowded[0] == "." {
			crowded[0] = "This folder"
		}
		add("crowded", DescribeNames(crowded, 3)+" has over "+text.Count(h.settings.MaxFiles, "file")+" that git does not track, "+onlyNamed+
			". history.max_files or history.include changes that.")
	}
	if count := len(h.tree.Repositories()); count >= maxPlaces {
		add("repositories", "This folder has "+text.Number(count)+" repositories in it, so the history covers each only round the calls that name it or run in it.")
	}
	if h.tree.Count() > h.settings.LargeTree {
		add("large", "This project has over "+text.Count(h.settings.LargeTree, "file")+", so the history does not look before every command. "+
			"What you save during a turn may be lost to a script. history.large_tree changes that.")
	}
	if h.tree.IsFull {
		add("full", "The history has no room for some files, so they cannot be brought back. "+h.howToMakeRoom())
	}
	return lapses
}

func (h *History) howToMakeRoom() string {
	if disk.Spare(h.dir) < h.settings.MaxBytes-h.state.Bytes {
		return "The disk of its state folder is nearly full; free some space."
	}
	return "`coco history --cover` names them; raise history.max_size, or leave bulk out with history.exclude."
}

// untoldLapses are those of the last look that no hook has passed on yet. That of a large project waits until a call is spared.
func (h *History) untoldLapses(isSpared bool) (untold []Lapse) {
	lapses := h.state.Lapses
	if isSpared {
		lapses = h.Lapses()
	}
	for _, lapse := range lapses {
		if (lapse.Kind == "large") != isSpared {
			continue
		}
		if isFirst, _ := h.folder.Claim(toldDir + "/" + lapse.Kind); isFirst {
			untold = append(untold, lapse)
		}
	}
	return untold
}

func lateLapse(why string) Lapse {
	return Lapse{"late", "The history could not look at the files before a command, as " + why +
		". If that command destroyed something saved since the look before, it cannot be brought back."}
}

// UnwritableLapse is the lapse of a state folder that is full or read-only, or the zero Lapse if it can be written.
func UnwritableLapse() Lapse {
	dir, err := workspace.StateDir()
	if err == nil && workspace.Exists(dir) {
		err = probe(dir)
	}
	if err == nil {
		return Lapse{}
	}
	if cause, ok := err.(interface{ Unwrap() error }); ok && cause.Unwrap() != nil {
		err = cause.Unwrap()
	}
	return Lapse{"unwritable", "The state folder " + Shown(dir) + " cannot be written (" + err.Error() + "), so the history takes no steps, and nothing " +
		"that the agent destroys now can be undone. Free some space there, or set " + workspace.StateVariable + "."}
}

func probe(dir string) error {
	file, err := os.CreateTemp(dir, snapshot.DraftPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	defer func() { _ = file.Close() }()
	_, err = file.Write(make([]byte, 8<<10))
	return err
}

// sparing returns why only turn boundaries and commands known to destroy get a look, or "".
func (h *History) sparing() string {
	if h.isLarge() {
		return "the project has over " + text.Count(h.settings.LargeTree, "file") + " (history.large_tree)"
	}
	if reasons, since := h.lateLooks(); len(reasons) >= maxLate && h.archive.Clock().Sub(since) < retryAfter {
		return reasons[len(reasons)-1]
	}
	return ""
}

func (h *History) isLarge() bool { return workspace.Exists(h.folder.Path(largeFile)) }

// lateLooks returns why each of the latest looks before a call could not be taken, and when the last was.
func (h *History) lateLooks() (reasons []string, last time.Time) {
	info, err := os.Lstat(h.folder.Path(lateFile))
	if err != nil {
		return nil, last
	}
	content, _ := h.folder.ReadFile(lateFile)
	return strings.Split(strings.TrimSpace(string(content)), "\n"), info.ModTime()
}

// notePace takes in why a look before a call could not be taken, or "" if it was.
func (h *History) notePace(whyNot string) {
	if whyNot == "" {
		_ = os.Remove(h.folder.Path(lateFile))
		return
	}
	reasons, _ := h.lateLooks()
	reasons = append(reasons[max(len(reasons)-maxLate, 0):], whyNot)
	_ = os.WriteFile(h.folder.Path(lateFile), []byte(strings.Join(reasons, "\n")), 0o600) // the step says it too
}

// Lapses lists those that last until now. It takes no look, and changes nothing.
func (h *History) Lapses() []Lapse {
	last, _ := peek(h.dir)
	lapses := last.Lapses
	if reasons, since := h.lateLooks(); len(reasons) > 0 && h.settings.Enabled && h.archive.Clock().Sub(since) < day {
		lapses = append(lapses, lateLapse(reasons[len(reasons)-1]))
	}
	return lapses
}
