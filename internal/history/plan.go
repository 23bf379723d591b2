package history

import (
	"io/fs"
	"slices"

	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// Rewritten is what an undo or a restore did, or in a dry run would do.
type Rewritten struct {
	snapshot.Rewritten
	// Step is the id of the step that it made, which can itself be undone.
	Step     string
	Restaged []string
	// Folders are those that it made, removed or gave their mode back.
	Folders []string
	Moved   []Moved
	// Mended says in a sentence each what it put back in git.
	Mended []string

	// Unsure lists those of Failed that it left because the step's author may not have changed them.
	Unsure []string
	// StagedSince lists the paths whose staging was left, because it has changed since.
	StagedSince []string
	// Gaps say in a sentence each what else is not as it was, or cannot be known to be.
	Gaps []string
	// Advice is what the user may want to do about git, which coco leaves to them.
	Advice []Advice
	// HeadWas is the commit that HEAD was at when the files were like this, if it is elsewhere now.
	HeadWas string
}

// Moved is a file or a folder that was given its old name back.
type Moved struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Advice is a fact about git, and where there is one, the command that is right at this moment.
type Advice struct {
	Fact    string `json:"fact"`
	Command string `json:"command,omitempty"`
}

// IsWhole reports whether everything is as it was.
func (r Rewritten) IsWhole() bool { return len(r.Failed)+len(r.StagedSince)+len(r.Gaps) == 0 }

// HasChanged reports whether it changed anything.
func (r Rewritten) HasChanged() bool {
	return len(r.Written)+len(r.Deleted)+len(r.Restaged)+len(r.Folders)+len(r.Moved)+len(r.Mended) > 0
}

func (r *Rewritten) fail(name string, reason snapshot.LeftOut) {
	r.Failed = append(r.Failed, snapshot.Failure{Path: name, Reason: string(reason)})
}

// join adds what was done in another place, whose names rename turns into this one's.
func (r *Rewritten) join(other Rewritten, rename func(string) string) {
	add := func(to *[]string, names []string) {
		for _, name := range names {
			*to = append(*to, rename(name))
		}
	}
	add(&r.Written, other.Written)
	add(&r.Deleted, other.Deleted)
	add(&r.Restaged, other.Restaged)
	add(&r.Folders, other.Folders)
	add(&r.Unsure, other.Unsure)
	add(&r.StagedSince, other.StagedSince)
	for _, move := range other.Moved {
		r.Moved = append(r.Moved, Moved{rename(move.From), rename(move.To)})
	}
	for _, failure := range other.Failed {
		r.fail(rename(failure.Path), snapshot.LeftOut(failure.Reason))
	}
	r.Mended, r.Advice = append(r.Mended, other.Mended...), append(r.Advice, other.Advice...)
	r.Gaps = append(r.Gaps, without(other.Gaps, r.Gaps)...)
}

// versions are files by their names.
type versions map[string]survey.Version

// plan is how one place should be.
type plan struct {
	*History
	files   versions
	staging map[string]snapshot.Staging
	// folders have their modes, and 0 for one that is to go if it is left empty.
	folders map[string]fs.FileMode
	// renames are carried out before any file is written.
	renames []survey.Move
	git     gitPlan
	// aside is what stands in the way, and is moved out of the place first.
	aside []string
	// savesAll has even an excluded file saved before it is replaced, as a snapshot has it anyway.
	savesAll bool
	// imported are more files, from a checkpoint or another history.
	imported snapshot.Export
	// optional are the files that nobody would miss, whose failure is not worth a word.
	optional map[string]bool
	// vanished are the files that it wants back, of which the disk has nothing under their own name.
	vanished map[string]bool
	// stagedBefore has the staged blob of each file that it takes a change out of, as that was before the change.
	stagedBefore map[string]string

	// own is the step that it will be.
	own *Step
	// indexed is the staging now, and toGiveBack the wanted blobs that git has deleted.
	indexed    survey.Indexed
	toGiveBack []string
	// read has the files that the look does not, as they are now.
	read    versions
	edits   []snapshot.Edit
	scratch string
	done    Rewritten
	// outsideFolders are those that it has changed where no look reaches.
	outsideFolders []survey.FolderChange
}

func (p *plan) changesAnything() bool {
	return len(p.edits)+len(p.staging)+len(p.renames) > 0 || p.headToBe() != p.tree.Head
}

// isWatched reports whether the look speaks for a name.
func (h *History) isWatched(name string) bool { return !IsOutside(name) && h.tree.Watches(name) }

// present returns a file as it is now. What the look lacks is read, and so saved.
func (p *plan) present(name string) (survey.Version, error) {
	if p.isSetAside(name) {
		return survey.Version{}, nil
	}
	if version, isRead := p.read[name]; isRead {
		return version, nil
	}
	known := p.tree.At(name)
	if p.isWatched(name) && (known.LeftOut == "" || (known.LeftOut == survey.Excluded && !p.savesAll)) {
		return known, nil
	}
	path := p.names.path(snapshot.Path(name))
	keep := p.blobs.Keep
	if !p.savesAll && p.forbids(path, false) {
		keep = func(snapshot.Content) error { return survey.Excluded }
	}
	version, err := readVersion(path, p.tree.Conventions, keep)
	p.read[name] = inGitAs(version, known)
	return p.read[name], err
}

// planned returns a file as the plan so far leaves it.
func (p *plan) planned(name string) (survey.Version, error) {
	if version, isPlanned := p.files[name]; isPlanned {
		return version, nil
	}
	return p.present(name)
}

// leave takes a file out of the plan, and says why unless nobody would care.
func (p *plan) leave(name string, reason snapshot.LeftOut) {
	delete(p.files, name)
	isNamed := len(p.done.Failed) > 0 && p.done.Failed[len(p.done.Failed)-1].Path == name
	if !p.optional[name] && !isNamed {
		p.done.fail(name, reason)
	}
}

func (p *plan) noteGap(sentence string) {
	if !slices.Contains(p.done.Gaps, sentence) {
		p.done.Gaps = append(p.done.Gaps, sentence)
	}
}

// presentFolder is a folder's mode now, or 0. The look knows its spelling, which a disk that folds names does not mind.
func (p *plan) presentFolder(name string) fs.FileMode {
	if p.isWatched(name) {
		return p.tree.FolderMode(name)
	}
	return folderMode(p.names.path(snapshot.Path(name)))
}
