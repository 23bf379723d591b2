package recovery

import (
	"regexp"
	"slices"
	"time"

	"coco/internal/cocoplus"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/text"
	"coco/internal/workspace"
)

const recentCommits = 5

// Assessment is the state of the work and the matrix's answer to it.
type Assessment struct {
	State
	Action Action
	// Paths are the changed files that count, by their present names.
	Paths []string

	// Deleted are those of them that are no longer on the disk.
	Deleted []string
	// Loss is nil unless files that the latest checkpoint holds are gone.
	Loss *Loss
	// Discards are what the agent has destroyed and the history still has, newest first.
	Discards []history.Loss
	// LastSaved is when this work tree's files were last checkpointed; zero if never.
	LastSaved time.Time

	lines map[string]int // by path
	tree  *workTree
}

// Assess reads the state of the work. It changes nothing.
func (s Site) Assess() (*Assessment, error) {
	tree, err := s.look()
	if err != nil {
		return nil, err
	}
	return tree.assess()
}

func (w *workTree) assess() (*Assessment, error) {
	s, changes := w.site, w.site.counted(w.Changes)
	assessment := &Assessment{lines: map[string]int{}, tree: w}
	if err := w.measure(assessment, changes); err != nil {
		return nil, err
	}
	commits, err := s.git().Recent(w.Head.Commit, recentCommits)
	if err != nil {
		return nil, err
	}
	assessment.RecentCommit = s.hasRecent(commits)
	assessment.Checkpoint = w.hasSavedFiles()
	assessment.Deleted = w.absent(assessment.Paths)
	assessment.Loss = w.findLoss()
	assessment.LastSaved = w.lastSaved()
	assessment.MassDeletion = isMassDeletion(changes)
	assessment.Lost = assessment.Loss != nil
	assessment.Discards = s.Discards()
	if len(assessment.Discards) > 0 {
		when := assessment.Discards[0].Time
		isCommittedSince := len(commits) > 0 && commits[0].Time.After(when)
		assessment.Discarded = !isCommittedSince && !assessment.LastSaved.After(when)
	}
	assessment.Action = decide(assessment.State)
	return assessment, nil
}

// absent returns those of some paths that have no file on the disk.
func (w *workTree) absent(paths []string) []string {
	deleted := map[string]bool{}
	for _, change := range w.Changes {
		if isDeleted(change) {
			info := w.Lstat(change.Path)
			deleted[change.Path] = info == nil || info.IsDir()
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !deleted[path] })
}

// hasSavedFiles reports whether this session has a checkpoint that counts in the
// matrix: one of CocoPlus's, or one of coco's that did not fail to save the files.
func (w *workTree) hasSavedFiles() bool {
	s, isOwn := w.site, w.site.ownership()
	for _, saved := range w.snapshots {
		inSession := !saved.Time.Before(s.Tasks().Since()) && (s.Session == nil || saved.Session == "" || saved.Session == s.Session.ID)
		if saved.Kind == checkpointKind && inSession && isOwn(saved) && (saved.Files > 0 || saved.leftOut == 0) {
			return true
		}
	}
	note, _, err := cocoplus.ReadCheckpoint(s.Workspace.Path(workspace.CheckpointNote))
	return err == nil && !note.ByCoco && !note.Date.Before(s.Tasks().Since())
}

// lastSaved is later than the snapshot's own time if a checkpoint found nothing changed.
func (w *workTree) lastSaved() time.Time {
	saved := w.latest(checkpointKind)
	if saved == nil {
		return time.Time{}
	}
	record := w.site.Tasks().SavedBy(saved.Session)
	if record != nil && record.Snapshot == saved.ID && record.Checkpointed.After(saved.Time) {
		return record.Checkpointed
	}
	return saved.Time
}

// Discards asks the history. A hook, which is what has a deadline, has just had it look.
func (s Site) Discards() []history.Loss {
	if s.Context != nil {
		return s.archive().KnownLosses(s.Workspace, s.sessionID())
	}
	return s.archive().Losses(s.Workspace, s.sessionID())
}

// IsWiped reports whether all that has happened lately is a loss, or a mass deletion.
func (a *Assessment) IsWiped() bool { return a.Action == restoreCheckpoint || a.Action == undoDiscard }

// Next is the command that carries out the recommendation. An undo gives back later work than a checkpoint has.
func (a *Assessment) Next() string {
	switch {
	case !a.IsWiped():
		return "coco recover --apply"
	case a.Discarded:
		return a.Discards[0].WayBack()
	default:
		return a.Loss.Command
	}
}

// UntoldLoss is Loss, unless a discard accounts for the very same files.
func (a *Assessment) UntoldLoss() *Loss {
	if a.Loss == nil || slices.ContainsFunc(a.Discards, func(discard history.Loss) bool { return slices.Equal(discard.Paths(), a.Loss.Paths) }) {
		return nil
	}
	return a.Loss
}

// LinesIn counts the changed lines of some of the paths.
func (a *Assessment) LinesIn(paths []string) (lines int) {
	for _, path := range paths {
		lines += a.lines[path]
	}
	return lines
}

func (s Site) hasRecent(commits []git.Commit) bool {
	for _, commit := range commits {
		if s.Session != nil && commit.ID == s.Session.StartHead {
			break // it and its parents are older than the session, whatever their dates say
		}
		if !commit.Time.Before(s.Tasks().Since()) {
			return true
		}
	}
	phase := regexp.MustCompile(`^(feat\((spec|plan)\): |build: begin build phase|test: test execution and validation|` +
		`docs\(review\): quality and compliance|release: \S+ [—-] |build\(stage-[^)]+\): |build\([^)]+\): (stage complete|.* checkpoints verified))`)
	return slices.ContainsFunc(commits, func(commit git.Commit) bool { return phase.MatchString(commit.Subject) })
}

// StateLines are the three lines that go with a recommendation. They are all
// "unknown" for a nil assessment.
func (a *Assessment) StateLines() [3]string {
	changes, commits, checkpoint := "unknown", "unknown", "unknown"
	if a != nil {
		changes, commits, checkpoint = "N (0 files)", "N", "not present"
		if a.Files > 0 {
			changes = "Y (" + text.Count(a.Files, "file") + ")"
		}
		if a.RecentCommit {
			commits = "Y"
		}
		if a.Checkpoint {
			checkpoint = "exists"
		}
	}
	return [3]string{"Uncommitted changes: " + changes, "Recent phase commits: " + commits, "Checkpoint: " + checkpoint}
}

// SeenState is StateLines without git, from what the session's hooks saw.
func (s Site) SeenState() [3]string {
	lines := (&Assessment{State: State{RecentCommit: true, Checkpoint: s.Tasks().HasCheckpoint()}}).StateLines()
	unknown := (*Assessment)(nil).StateLines()
	committed := 0
	if commits := s.Session.CommitList(); len(commits) > 0 {
		committed = commits[len(commits)-1].Revision
	} else {
		lines[1] = unknown[1]
	}
	edited := 0
	for _, edit := range s.Session.Ledger().Edits() {
		if edit.Revision > committed && !edit.Elsewhere {
			edited++
		}
	}
	lines[0] = unknown[0] + " (this session has changed no file since its start or its last commit)"
	if edited > 0 {
		lines[0] = "Uncommitted changes: Y (" + text.Count(edited, "file") + " that this session changed and has not committed)"
	}
	return lines
}
