package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/recovery"
)

// restoration is where files come from: a moment in some history, or else a checkpoint.
type restoration struct {
	id string
	// from is the top of the project that has the moment. Both are nil for a checkpoint.
	from   *history.History
	moment *history.Rewind
	paths  history.Names
}

func (r restoration) isBefore() bool { return r.moment != nil && r.moment.Before }

// RestoreOptions are the flags of `coco restore`.
type RestoreOptions struct {
	Before bool
	To     string // the folder to write into; "" for the work tree
	// BySession picks the moment by one of the session's turns or calls, and not by an id.
	BySession              bool
	BeforeTurn, BeforeCall int
}

// Restore puts files back as they were at a step or a checkpoint.
func Restore(req Request, options RestoreOptions) error {
	leaveShelter(req)
	s, err := findHistory(req)
	if err != nil {
		return err
	}
	find := restorationByID
	if options.BySession {
		find = restorationBySession
	}
	r, err := find(s, req, options)
	if err != nil {
		return err
	}
	done, err := s.restore(req, options, r)
	if errors.Is(err, recovery.ErrNoSnapshot) {
		return unknownID(r.id)
	} else if err != nil {
		return err
	}
	if req.JSON {
		return errors.Join(req.Out.JSON(restoredJSON{r.id, r.isBefore(), orNull(options.To), newRewriteJSON(req, done)}), failureOf(done))
	}
	printRestoration(req, options, r, done)
	return failureOf(done)
}

type restoredJSON struct {
	From   string  `json:"from"`
	Before bool    `json:"before"`
	To     *string `json:"to"`
	rewriteJSON
}

// unknownID also answers `coco restore FILE`, which is how git is asked.
func unknownID(word string) error {
	if recovery.IsTaskFile(word) {
		return fmt.Errorf("%q is a task file, and no step or checkpoint; `coco restore --from %s` takes it in", word, shell.Quote(word))
	}
	_, missing := os.Lstat(word)
	if missing == nil || strings.ContainsAny(word, "./") {
		return fmt.Errorf("there is no step or checkpoint %q; `coco undo %[2]s` reverses the agent's last change to that file, and `coco history %[2]s` shows the ids of its earlier states", word, shell.Quote(word))
	}
	return fmt.Errorf("there is no step or checkpoint %q; `coco history` shows the ids", word)
}

func restorationBySession(s historySubject, req Request, options RestoreOptions) (r restoration, err error) {
	if s.place == nil || s.session == nil {
		return r, history.ErrNone
	}
	r.paths, err = history.NamesOf(s.place.Root(), req.Args)
	if err != nil {
		return r, err
	}
	project, err := s.place.Project()
	if err != nil {
		return r, err
	}
	if r.moment, err = project.RewindSession(s.session.ID, options.BeforeTurn, options.BeforeCall); err != nil {
		return r, err
	}
	r.id, r.from = r.moment.ID, s.place
	return r, nil
}

func restorationByID(s historySubject, req Request, options RestoreOptions) (r restoration, err error) {
	r.id = req.firstArg()
	switch {
	case !history.IsID(r.id) && !s.ws.InGit():
		return r, fmt.Errorf("there is no step %q; `coco history` shows the ids", r.id)
	case !history.IsID(r.id):
		r.paths, err = history.NamesOf(s.ws.Root, req.laterArgs())
		return r, err
	}
	if s.place != nil {
		project, err := s.place.Project()
		if err != nil && !errors.Is(err, history.ErrNone) {
			return r, err
		}
		if err == nil && project.Holder(r.id) != nil {
			if r, err = restorationIn(project, req, options); err != nil || r.moment.Touches() {
				return r, err
			}
		}
	}
	holder, err := s.archive.Holder(r.id)
	if err != nil {
		return r, err
	}
	if holder.IsSuperseded() {
		return restorationIn(holder.AsStored(), req, options)
	}
	project, err := holder.Project()
	if err != nil {
		return r, err
	}
	return restorationIn(project, req, options)
}

func restorationIn(project *history.Project, req Request, options RestoreOptions) (r restoration, err error) {
	r.id, r.from = req.firstArg(), project.Home
	if r.paths, err = history.NamesOf(r.from.Root(), req.laterArgs()); err == nil {
		r.moment, err = project.RewindTo(r.id, options.Before, r.paths)
	}
	return r, err
}

func (s historySubject) restore(req Request, options RestoreOptions, r restoration) (history.Rewritten, error) {
	dryRun := req.DryRun
	files := func(wanted func(string) bool, scratch string) (snapshot.Export, error) {
		return s.site().Export(r.id, wanted, scratch)
	}
	switch {
	case options.To != "":
		dir, err := filepath.Abs(options.To)
		if err != nil {
			return history.Rewritten{}, err
		}
		if r.from != nil {
			return r.moment.WriteTo(dir, r.paths, dryRun)
		}
		return history.WriteTo(dir, r.id, files, r.paths, dryRun)
	case r.from == nil:
	case r.from == s.place, !r.from.IsSuperseded() && s.ws.Holds(r.from.Root()):
		return r.moment.Restore("coco restore "+r.id, r.paths, dryRun)
	case r.from.Root() != s.ws.Root:
		return history.Rewritten{}, fmt.Errorf("step %s belongs to %s; pass --to DIR to have its files written there", r.id, r.from.Root())
	default:
		files = r.from.FilesAt(r.moment.Moment, true)
	}
	// A checkpoint, or the uncommitted files of a repository that stood here before this one.
	here, err := s.archive.Open(s.ws)
	if s.ws.InGit() && (err != nil || !s.settings.History.Enabled) {
		here, err = s.archive.ForOperation(s.ws)
	}
	if err != nil {
		return history.Rewritten{}, err
	}
	return here.RestoreFrom(r.id, files, r.paths, dryRun)
}

func printRestoration(req Request, options RestoreOptions, r restoration, done history.Rewritten) {
	when := screen.Compose("after step %s", screen.Bold(r.id))
	if r.from == nil {
		when = screen.Compose("in checkpoint %s", screen.Bold(r.id))
	} else if r.isBefore() {
		when = screen.Compose("before step %s", screen.Bold(r.id))
	}
	printRestoreResult(req, options, when, done)
}

func printRestoreResult(req Request, options RestoreOptions, when screen.Styled, done history.Rewritten) {
	var where screen.Styled
	if options.To != "" {
		where = screen.Compose(" in %s", options.To)
	}
	switch {
	case !done.HasChanged() && done.IsWhole():
		req.Out.Say("Nothing to do: the files%s are as they were %s.", where, when)
	case !done.IsWhole():
		req.Out.Say("%s files%s can be as they were %s.", screen.Caution("Not all"), where, when)
	default:
		req.Out.Say("%s files%s as they were %s.", didOrWould(req, "Restored", "Would restore"), where, when)
	}
	printRewrite(req, done)
}
