package history

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"coco/internal/config"
	"coco/internal/disk"
	"coco/internal/history/store"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Extent is how far a path is covered.
type Extent string

// The extents.
const (
	// Always covered is what comes back whatever destroys it.
	Always Extent = "always"
	// WhenNamed is held only round a call that names it.
	WhenNamed Extent = "when_named"
	Never     Extent = "never"
)

// Cover says whether a path would come back.
type Cover struct {
	Path   string `json:"path"`
	Extent Extent `json:"extent"`
	// Reason is why it is not Always, worded to follow the path. Setting is the key that would change that, if there is one.
	Reason  string `json:"reason,omitempty"`
	Setting string `json:"setting,omitempty"`
}

func coverFor(name string, reason snapshot.LeftOut) Cover {
	cover := Cover{Path: name, Extent: WhenNamed, Reason: string(reason)}
	switch reason {
	case "":
		cover.Extent = Always
	case survey.Rebuildable:
		cover.Extent, cover.Setting = Never, "history.include"
	case survey.LongLog:
		cover.Setting = "history.include"
	case survey.TooMany:
		cover.Setting = "history.max_files"
	case survey.Excluded:
		cover.Extent, cover.Setting = Never, "history.exclude"
	case survey.TooLarge:
		cover.Extent, cover.Setting = Never, "history.max_file_size"
	case store.NoRoom:
		cover.Extent, cover.Setting = Never, "history.max_size"
	case snapshot.Unreadable, snapshot.Special:
		cover.Extent = Never
	}
	return cover
}

// CoverOf says whether a file or a folder is covered now, and lists what in a folder is less so.
func (h *History) CoverOf(name string) (cover Cover, exceptions []Cover) {
	path := h.names.path(snapshot.Path(name))
	isFolder := folderMode(path) != 0
	inner := h.archive.treeOf(path, h)
	switch {
	case !h.settings.Enabled:
		return Cover{name, Never, "is not held, as the history is switched off", config.HistoryEnabled}, nil
	case h.archive.isExcluded()(path) && h.forbids(path, true):
		return Cover{name, Never, string(survey.Excluded), "hooks.exclude"}, nil
	case slices.ContainsFunc(h.currentRules().forgotten, func(folder string) bool { return isBelowName(folder, name) }):
		return Cover{name, Never, "was forgotten with --forget", "history.include"}, nil
	case name != "." && h.forbids(path, isFolder):
		return coverFor(name, survey.Excluded), nil
	case inner != nil:
		return h.coverInside(inner, name)
	case IsOutside(name) && h.ws.InGit() && text.PathWithin(h.ws.CommonDir, path):
		return coverFor(name, ""), nil
	case IsOutside(name):
		return coverFor(name, madeOutside), nil
	case name == ".":
		return h.coverOfFolder(name, "")
	case h.tree.At(name).Exists():
		return coverFor(name, h.tree.At(name).LeftOut), nil
	case h.tree.ClosedAbove(name) != "":
		return coverFor(name, h.tree.ClosedAbove(name)), nil
	case isFolder:
		return h.coverOfFolder(name, name)
	}
	if info, err := os.Lstat(path); err == nil && disk.IsSpecial(info.Mode()) {
		return coverFor(name, snapshot.Special), nil
	}
	return coverFor(name, ""), nil
}

// ForeseeCover is CoverOf for a place that has no history yet. It reads no file, and stores nothing.
func (a *Archive) ForeseeCover(ws *workspace.Workspace, name string) (cover Cover, exceptions []Cover, err error) {
	h := &History{archive: a, now: a.now, ctx: context.Background(), key: ws.Key(), settings: a.settingsOf(ws).History}
	h.enter(ws)
	h.rules = h.rulesWith(nil)
	options, cancel := (&looking{History: h}).surveyOptions()
	defer cancel()
	options.Blobs, options.Budget.Files = nil, 0
	found, err := survey.Take(h.repo, nil, options)
	if err != nil {
		return cover, nil, err
	}
	h.tree = found.Tree
	cover, exceptions = h.CoverOf(name)
	isUnread := func(one Cover) bool { return one.Reason == string(survey.NotYet) }
	if isUnread(cover) {
		cover = coverFor(name, "")
	}
	return cover, slices.DeleteFunc(exceptions, isUnread), nil
}

func (h *History) coverOfFolder(name, below string) (cover Cover, exceptions []Cover) {
	hasFew := len(h.tree.Repositories()) < maxPlaces
	for unknown, version := range h.tree.Unknown(below) {
		switch {
		case unknown == name:
			return coverFor(name, version.LeftOut), nil
		case version.IsRepository() && hasFew:
		case version.IsFolder():
			exceptions = append(exceptions, coverFor(unknown+"/", version.LeftOut))
		default:
			exceptions = append(exceptions, coverFor(unknown, version.LeftOut))
		}
	}
	return coverFor(name, ""), exceptions
}

// coverInside is CoverOf for a path in another repository.
func (h *History) coverInside(tree *workspace.Workspace, name string) (cover Cover, exceptions []Cover) {
	isLookedAt := slices.ContainsFunc(h.innerOnEveryLook(), func(inner *workspace.Workspace) bool { return inner.Root == tree.Root })
	other, err := h.archive.Find(tree)
	if err != nil || other.Refresh() != nil {
		return Cover{Path: name, Extent: WhenNamed, Reason: "is in another repository, which is covered from the first call that names it"}, nil
	}
	there, _ := other.names.below(h.names.path(snapshot.Path(name)))
	cover, exceptions = other.CoverOf(filepath.ToSlash(there))
	if cover.Path = name; cover.Extent == Always && !isLookedAt {
		cover.Extent, cover.Reason = WhenNamed, "is in another repository, which is looked at round the calls that name it"
	}
	return cover, exceptions
}

// Health is how a history is doing.
type Health struct {
	HasLooked    bool
	Files, Steps int
	Bytes        int64
	// Waiting counts the files whose first copy is under way.
	Waiting int
	// LeftOut is what someone might miss, and is not always covered.
	LeftOut []snapshot.Failure
	Lapses  []Lapse
}

// IsOn reports whether the history keeps bytes.
func (h *History) IsOn() bool { return h.settings.Enabled }

// Health takes no look, and changes nothing.
func (h *History) Health() (Health, error) {
	health := Health{Lapses: h.Lapses()}
	err := h.load()
	switch {
	case errors.Is(err, survey.ErrDamaged):
		return health, DamageError{h.folder.Path(stateFile)}
	case err != nil || h.tree == nil:
		return health, err
	}
	health.HasLooked = true
	health.Files, health.Steps, health.Bytes = h.tree.Count(), h.state.Last+1-h.state.First, h.state.Bytes
	cover, exceptions := h.coverOfFolder(".", "")
	for _, one := range append(exceptions, cover) {
		switch reason := snapshot.LeftOut(one.Reason); {
		case reason == survey.NotYet:
			health.Waiting++
		case reason != "" && !survey.IsDispensable(reason):
			health.LeftOut = append(health.LeftOut, snapshot.Failure{Path: one.Path, Reason: one.Reason})
		}
	}
	return health, nil
}
