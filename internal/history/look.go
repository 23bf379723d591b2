package history

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// occasion is why a look is taken.
type occasion struct {
	// kind is that of the hook's event, and Ignored for a command or a catch-up.
	kind      agent.Kind
	session   string
	subAgent  bool
	byCommand bool
	// group is for the changes that belong to no call.
	group string
	// beginning is the call that is about to run, and has done nothing yet.
	beginning *call
	// ending are the calls that have just ended.
	ending []*call
	// only limits the look to the files of an edit.
	only []string
	// isThorough has the copy of git's folder take in even what no commit depends on.
	isThorough bool
	// copied are the files that a catch-up has stored, and nil on any other occasion.
	copied map[string]survey.Version
	// own is what an undo or a restore has just done.
	own *ownWork
}

func (at occasion) endsTurn() bool {
	return at.kind == agent.Prompt || at.kind == agent.TurnEnd || at.kind == agent.Interrupt
}

func (at occasion) ends(c *call) bool { return slices.Contains(at.ending, c) }

// looking is one look under way.
type looking struct {
	*History
	at occasion
	// last is the tree before, and nil at the first look.
	last  *survey.Tree
	found *survey.Result
	// open are the calls that have begun, but for those that end now.
	open  []*call
	edits []*edit
	held  []heldChanges
}

// look records what has changed. It returns, for each file that the session's ledger should
// hear of, whether the change is the session's own; nil if that is unknown. The caller holds the lock.
func (h *History) look(at occasion) (map[string]bool, error) {
	l := &looking{History: h, at: at, open: h.openCalls(at.ending...), edits: h.notedEdits()}
	l.open = slices.DeleteFunc(l.open, func(c *call) bool { return at.beginning != nil && c.key == at.beginning.key })
	loadErr := h.load()
	if loadErr != nil && !errors.Is(loadErr, survey.ErrDamaged) {
		return nil, loadErr
	}
	h.blobs.Limit(h.settings.MaxBytes - h.state.Bytes)
	if err := l.settleHolds(); err != nil {
		return nil, err
	}
	if err := l.survey(loadErr); err != nil {
		return nil, err
	}
	if err := l.settleOpenHolds(); err != nil {
		return nil, err
	}
	steps := slices.Concat(l.replay(), l.shareOut())
	if err := l.commit(steps); err != nil {
		return nil, err
	}
	for _, e := range l.edits {
		_ = h.folder.Remove(e.name) // one that stays is seen to be older than its files
	}
	for _, c := range at.ending {
		c.moveMark(steps)
	}
	verdicts := l.updateCalls(steps)
	err := h.tellOfDiscards(steps)
	if l.last == nil {
		return nil, err
	}
	return verdicts, err
}

// survey compares the disk with the last look, or starts over if there is none that can be used.
func (l *looking) survey(err error) error {
	options, cancel := l.surveyOptions()
	defer cancel()
	if err == nil && l.tree != nil && (l.state.Keeping || !l.settings.Enabled) {
		l.last = l.tree
		if err = l.compare(options); err == nil {
			return nil
		}
	}
	switch {
	case errors.Is(err, survey.ErrDamaged) && l.Abandoned():
		return DamageError{l.folder.Path(stateFile)}
	case errors.Is(err, survey.ErrDamaged):
		l.ws.LogError(workspace.HookError{Time: l.now, Hook: "history", Message: err.Error() + "; it starts over, and earlier steps can still be undone"})
	case err != nil:
		return err
	}
	l.startOver()
	l.last, options.Only = nil, nil
	l.found, err = survey.Take(l.repo, nil, options)
	return err
}

// compare looks only at the files of a call that spells them all out. If at its
// end none of them proves to have changed, it may have been misread, and all is looked at.
func (l *looking) compare(options survey.Options) (err error) {
	c := l.loneCall()
	if names := l.spelledOutBy(c); len(names) > 0 && !options.Recheck {
		options.Only = names
		l.found, err = survey.Take(l.repo, l.last, options)
		if c == l.at.beginning {
			c.IsNarrow = true
		}
		if err != nil || c == l.at.beginning || l.hasHitItsTargets(c) {
			return err
		}
		options.Only = nil
	}
	l.found, err = survey.Take(l.repo, l.last, options)
	return err
}

// loneCall is the one that begins or ends now, if no other is under way.
func (l *looking) loneCall() *call {
	switch {
	case len(l.open) > 0 || len(l.at.ending) > 1:
		return nil
	case len(l.at.ending) == 1:
		return l.at.ending[0]
	default:
		return l.at.beginning
	}
}

// spelledOutBy lists the files of a call that can change no others, such as `sed -i` or a heredoc.
func (l *looking) spelledOutBy(c *call) []string {
	if c == nil || !c.Spelled || c.shell.RunsGit {
		return nil
	}
	names := []string{"."} // it may name nothing in this place
	for _, t := range c.Targets {
		for _, path := range [...]snapshot.Path{t.Path, t.To} {
			name, inside := l.names.below(string(path))
			switch {
			case path != "" && text.PathWithin(string(path), l.names.root()), inside && (l.last.FolderMode(name) != 0 || name == ".git"):
				return nil // a folder stands for all in it
			case inside && l.at.beginning != nil && folderMode(string(path)) != 0:
				return nil
			case inside:
				names = append(names, name)
			}
		}
	}
	return names
}

func (l *looking) surveyOptions() (survey.Options, context.CancelFunc) {
	rules := l.currentRules()
	options := survey.Options{
		LastIndex: l.readIndex, Clock: l.archive.Clock, Includes: rules.includes, Excludes: rules.excludes,
		MaxFileBytes: l.settings.MaxFileBytes, MaxFiles: l.settings.MaxFiles, Reserve: l.reserve(), TrackedOnly: l.isHomeOrAbove(),
		Only: l.at.only, Retry: l.at.copied != nil, Copied: l.at.copied,
		Recheck: l.now.Sub(l.state.Looked) > day/2 || l.state.Rules != rules.sum,
	}
	if options.Recheck {
		options.Only = nil
	}
	if l.settings.Enabled {
		options.Blobs = l.blobs
	}
	if state, err := workspace.StateDir(); err == nil {
		options.Skip, _ = l.ws.Rel(state)
	}
	for _, e := range l.edits {
		for _, file := range e.Files {
			if !IsOutside(string(file.Path)) {
				options.Also = append(options.Also, string(file.Path))
			}
		}
	}
	var cancel context.CancelFunc
	options.Budget, cancel = budgetWithin(l.ctx)
	return options, cancel
}

// isHomeOrAbove recognises a place that is too large and too private to be held whole.
func (h *History) isHomeOrAbove() bool {
	home, _ := os.UserHomeDir()
	return text.PathWithin(h.ws.Root, home) || h.ws.IsHome()
}

// budgetWithin is what a slow disk reads in the time that is left. The rest is copied later, off the hook's path.
func budgetWithin(ctx context.Context) (survey.Budget, context.CancelFunc) {
	const filesPerSecond, bytesPerSecond = 6000, 64 << 20
	seconds := 1.0
	if deadline, isBounded := ctx.Deadline(); isBounded {
		seconds = min(time.Until(deadline).Seconds(), 4)
	}
	reading, cancel := shareOf(ctx, 0.6)
	return survey.Budget{Files: int(seconds * filesPerSecond), Bytes: int64(seconds * bytesPerSecond), Time: reading}, cancel
}

// shareOf is a context that ends after a share of the time that another has left.
func shareOf(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, isBounded := ctx.Deadline()
	if !isBounded {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(deadline))))
}

// commit stores the steps, and then the look.
func (l *looking) commit(steps []*Step) error {
	was := l.state
	l.tree = l.found.Tree
	for _, step := range steps {
		if err := l.add(step, l.last); err != nil {
			return err
		}
	}
	l.noteSetup()
	l.copyGit(l.found.GitStirred || was.IsCopyBehind || was.Git != l.state.Git, l.at.isThorough)
	l.noteLapses()
	isAsStored := l.state.setup == was.setup && slices.Equal(l.state.Lapses, was.Lapses) && was.Version == formatVersion
	if isAsStored && !l.found.WorthSaving && len(steps) == 0 && l.now.Sub(was.Looked).Abs() < time.Hour {
		return nil
	}
	if l.found.Index != nil {
		if err := l.folder.WriteFile(l.tree.IndexName, l.found.Index); err != nil {
			return err
		}
	}
	l.state.Looked = l.now
	l.state.Bytes += l.blobs.Added
	l.state.Grown += l.blobs.Added
	l.blobs.Added = 0
	if err := l.save(); err != nil {
		return err
	}
	if old := was.Marks.IndexName; old != "" && old != l.tree.IndexName {
		_ = l.folder.Remove(old)
	}
	return nil
}

func (h *History) noteSetup() {
	now := &h.state.setup
	now.Root, now.Git, now.Rules = snapshot.Path(h.ws.Root), h.gitFolders(), h.currentRules().sum
	now.Keeping, now.Days, now.MaxBytes = h.settings.Enabled, h.settings.Days, h.settings.MaxBytes
	if now.Git.exist() {
		now.Repository = now.Git.Common
	}
	if mode := h.tree.TopMode(); mode != 0 {
		now.RootMode = mode
	}
}
