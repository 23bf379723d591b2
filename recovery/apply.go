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
	Skipped    []Skipped
	NoCommit   string // why a commit that the matrix calls for cannot be made
	Checkpoint bool   // otherwise only the brief is saved
}

// Saved is what Apply or Commit did. Parts that it did not do are nil.
type Saved struct {
	Commit     *Committed
	NoCommit   string // why a commit that was called for was not made
	Checkpoint *Checkpoint

	anySkipped bool
}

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

// Preview works out what Apply would do, and changes nothing.
func (s Site) Preview(assessment *Assessment, options Options) (*Preview, error) {
	if assessment.Files == 0 {
		return &Preview{}, nil
	}
	plan, err := s.planCommit(assessment.status, assessment.closed, options.Include)
	if err != nil {
		return nil, err
	}
	preview := &Preview{Paths: assessment.Paths, Skipped: plan.unsaved, Checkpoint: true}
	if subject := assessment.Action.commitSubject(); subject != "" && plan.obstacle != "" {
		preview.NoCommit = plan.obstacle
	} else if subject != "" {
		preview.Subject, preview.Paths, preview.Skipped = cmp.Or(options.Subject, subject), plan.paths, plan.skipped
		return preview, nil
	}
	left := skippedSet(preview.Skipped)
	preview.Paths = slices.DeleteFunc(slices.Clone(preview.Paths), func(path string) bool { return left[path] })
	return preview, nil
}

// Apply carries out the matrix's action. Even if the commit is refused, it
// makes the checkpoint, and returns that with the error.
func (s Site) Apply(options Options) (*Assessment, *Saved, error) {
	var assessment *Assessment
	saved := new(Saved)
	var refusal error
	err := s.exclusively(func(folder *workspace.Folder) (err error) {
		if err := s.settle(); err != nil {
			return err
		}
		if assessment, err = s.Assess(); err != nil {
			return err
		}
		if assessment.Files == 0 {
			return s.saveBrief(options.Note)
		}
		if subject := assessment.Action.commitSubject(); subject != "" {
			refusal = s.tryCommit(saved, subject, options)
		}
		saved.Checkpoint, err = s.checkpoint(folder, options)
		return err
	})
	return assessment, saved, errors.Join(refusal, err)
}

// Commit commits the work whatever the matrix says, and saves the brief. Where
// no commit can be made it makes a checkpoint instead.
func (s Site) Commit(options Options) (*Saved, error) {
	saved := new(Saved)
	return saved, s.exclusively(func(folder *workspace.Folder) (err error) {
		if err := s.settle(); err != nil {
			return err
		}
		if err := s.tryCommit(saved, emergencySubject, options); err != nil {
			return err
		}
		if saved.NoCommit == "" || (saved.NoCommit == nothingToCommit && !saved.anySkipped) {
			return s.saveBrief(options.Note)
		}
		saved.Checkpoint, err = s.checkpoint(folder, options)
		return err
	})
}

func (s Site) tryCommit(saved *Saved, subject string, options Options) error {
	if s.unfinished() != nil {
		saved.NoCommit = "a restore or an undo is half done, and `coco recover` says how to finish it"
		return nil
	}
	status, closed, err := s.git().FullStatus()
	if err != nil {
		return err
	}
	plan, err := s.planCommit(status, closed, options.Include)
	if err != nil {
		return err
	}
	if saved.NoCommit = plan.obstacle; plan.obstacle != "" {
		saved.anySkipped = len(plan.skipped) > 0
		return nil
	}
	saved.Commit, err = s.commit(plan, cmp.Or(options.Subject, subject), options)
	switch {
	case errors.Is(err, errGitReadOnly):
		saved.NoCommit = err.Error()
		return nil
	case err == nil && saved.Commit == nil:
		saved.NoCommit = nothingToCommit
	}
	return err
}
