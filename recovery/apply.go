package recovery

import (
	"cmp"
	"errors"
	"slices"

	"coco/internal/workspace"
)

// Options adjust how work is saved.
type Options struct {
	Include  Include
	Note     string
	Task     string // corrects the task, in a checkpoint
	Subject  string // of a commit; "" for the matrix's
	NoVerify bool
	// WithPrompts puts the user's own words in checkpoint.md, which may get committed.
	WithPrompts bool
	// LeaveNote keeps checkpoint.md as it is, for CocoPlus to write.
	LeaveNote bool
	// Utilization is the context's fullness for checkpoint.md; 0 if unknown.
	Utilization float64
	// Final leaves nothing for the next hook to finish, as when a hook is the caller.
	Final bool
}

// Preview is exactly what Apply would do.
type Preview struct {
	Subject    string // of the commit; "" if there would be none
	Paths      []string
	Deleted    []string // those of Paths that would be recorded as deleted
	Skipped    []Skipped
	NoCommit   string // why a commit that the matrix calls for cannot be made
	Checkpoint bool   // otherwise only the brief is saved
	// Theirs are those of Paths that another session has changed. A snapshot holds them, and a commit would not.
	Theirs []Skipped
}

// Saved is what Apply or Commit did. Parts that it did not do are nil.
type Saved struct {
	Commit     *Committed
	NoCommit   string // why a commit that was called for was not made
	Checkpoint *Checkpoint

	unmade *commitPlan // of the commit that was not made, if it got as far as a plan
}

// Theirs are the files of other sessions, where no commit was made to name them.
func (s *Saved) Theirs() []Skipped {
	if s.unmade == nil {
		return nil
	}
	return s.unmade.theirs
}

func (s *Saved) anySkipped() bool { return s.unmade != nil && len(s.unmade.skipped) > 0 }

func (a Action) commitSubject() string {
	switch a {
	case emergencyCommit:
		return emergencySubject
	case commitPartial:
		return partialSubject
	default:
		return ""
	}
}

// hasWorkToSave is false after a wipe that left nothing new. A checkpoint of
// that would only take the place of the one that is the way back.
func (a *Assessment) hasWorkToSave() bool {
	return a.Files > 0 && (!a.IsWiped() || len(a.Deleted) < a.Files)
}

// Preview works out what Apply would do, and changes nothing.
func (s Site) Preview(assessment *Assessment, options Options) (*Preview, error) {
	if !assessment.hasWorkToSave() {
		return &Preview{}, nil
	}
	tree := assessment.tree
	plan, err := tree.planCommit(options.Include)
	if err != nil {
		return nil, err
	}
	preview := &Preview{Skipped: plan.unsaved, Checkpoint: true}
	subject := assessment.Action.commitSubject()
	if subject != "" && plan.obstacle == "" {
		preview.Subject, preview.Paths, preview.Skipped = cmp.Or(options.Subject, subject), plan.paths, plan.skipped
	} else {
		left := skippedSet(plan.unsaved)
		preview.Paths = slices.DeleteFunc(slices.Clone(assessment.Paths), func(path string) bool { return left[path] })
		preview.Theirs = plan.theirs
	}
	if subject != "" {
		preview.NoCommit = plan.obstacle
	}
	preview.Deleted = tree.absent(preview.Paths)
	return preview, nil
}

// Apply carries out the matrix's action, short of restoring, which the user must
// ask for by name. Even if the commit is refused, it makes the checkpoint, and
// returns that with the error.
func (s Site) Apply(options Options) (*Assessment, *Saved, error) {
	var assessment *Assessment
	saved := new(Saved)
	var refusal error
	err := s.toSave(func(folder *workspace.Folder, tree *workTree) (err error) {
		if assessment, err = tree.assess(); err != nil {
			return err
		}
		if !assessment.hasWorkToSave() {
			return s.Tasks().Save(options.Note)
		}
		if subject := assessment.Action.commitSubject(); subject != "" {
			refusal = tree.tryCommit(saved, subject, options)
		}
		if saved.Commit != nil || refusal != nil {
			tree = nil // the user's hooks have run, and may have changed anything
		}
		saved.Checkpoint, err = s.checkpoint(folder, tree, options)
		return err
	})
	return assessment, saved, errors.Join(refusal, err)
}

// Commit commits the work whatever the matrix says, and saves the brief. Where
// no commit can be made it makes a checkpoint instead.
func (s Site) Commit(options Options) (*Saved, error) {
	saved := new(Saved)
	return saved, s.toSave(func(folder *workspace.Folder, tree *workTree) (err error) {
		if err := tree.tryCommit(saved, emergencySubject, options); err != nil {
			return err
		}
		if saved.NoCommit == "" || (saved.NoCommit == nothingToCommit && !saved.anySkipped()) {
			return s.Tasks().Save(options.Note)
		}
		saved.Checkpoint, err = s.checkpoint(folder, tree, options)
		return err
	})
}

// toSave takes the lock, finishes any interrupted commit, and looks at the work tree.
func (s Site) toSave(save func(*workspace.Folder, *workTree) error) error {
	return s.exclusively(func(folder *workspace.Folder) error {
		if err := s.settle(); err != nil {
			return err
		}
		tree, err := s.lookToCapture()
		if err != nil {
			return err
		}
		return save(folder, tree)
	})
}

func (w *workTree) tryCommit(saved *Saved, subject string, options Options) error {
	if w.site.unfinished() != nil {
		saved.NoCommit = "a restore or an undo is half done, and `coco recover` says how to finish it"
		return nil
	}
	before, err := w.capture(options.Include)
	if errors.Is(err, errGitReadOnly) {
		saved.NoCommit = err.Error()
		return nil
	} else if err != nil {
		return err
	}
	defer before.close()
	plan := w.planCommitWith(before.verdict, options.Include)
	if plan.obstacle != "" {
		saved.NoCommit, saved.unmade = plan.obstacle, plan
		return nil
	}
	saved.Commit, err = before.commit(plan, cmp.Or(options.Subject, subject), options)
	if err == nil && saved.Commit == nil {
		saved.NoCommit = nothingToCommit
	}
	return err
}
