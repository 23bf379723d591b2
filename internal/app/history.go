package app

import (
	"errors"
	"slices"

	"coco/internal/app/screen"
	"coco/internal/config"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/workspace"
)

// ShownSteps fits a screen or two; --json lists all.
const ShownSteps = 25

// historySubject is a subject with its history.
type historySubject struct {
	*subject
	archive *history.Archive
	// place is the history of the present folder, and nil if there is none.
	place *history.History
	// takesSets lets the arguments name several steps, and hunks.
	takesSets bool
}

func (s *subject) archive() *history.Archive {
	return history.NewArchive(s.now).Under(s.ws, s.settings)
}

// findHistory opens the subject with its history. Outside a repository that is the one of the nearest folder that has one.
func findHistory(req Request) (historySubject, error) {
	s, err := open(req, needs{folder: anywhere, rescue: true})
	if err != nil {
		return historySubject{}, err
	}
	found := historySubject{subject: s, archive: s.archive()}
	if s.ws.InGit() {
		found.place, err = found.archive.Find(s.ws)
	} else if found.place, err = found.archive.Around("."); err == nil && found.place.Root() != s.ws.Root {
		s.enter(workspace.At(found.place.Root()))
		if req.Session == "" {
			err = s.pickSession("")
		}
	}
	if errors.Is(err, history.ErrNone) {
		err = nil
	}
	return found, err
}

// project brings the present folder's history up to date.
func (s historySubject) project() (*history.Project, error) {
	var project *history.Project
	err := history.ErrNone
	if s.place != nil {
		project, err = s.place.Project()
	}
	if err != nil && !s.settings.History.Enabled {
		return nil, errors.New("history is switched off (" + s.settings.Source(config.HistoryEnabled) + "); set history.enabled = true")
	}
	return project, err
}

// selected reads the arguments.
func (s historySubject) selected(req Request, project *history.Project) (history.Selection, error) {
	wanted, err := project.Select(req.Args)
	if err == nil && wanted.IsSet() && !s.takesSets {
		err = Usagef("only `coco undo` takes several ids, or hunks; `coco diff A..B` shows what changed between two steps")
	}
	wanted.Session, wanted.Only = req.Session, s.own || req.Session != ""
	if s.session != nil {
		wanted.Session = s.session.ID
	}
	return wanted, err
}

// findSelection finds the project that the arguments are about, and reads which step and paths they name.
// An id leads to its own project from any folder.
func findSelection(req Request) (s historySubject, project *history.Project, wanted history.Selection, err error) {
	if s, err = findHistory(req); err != nil {
		return s, nil, wanted, err
	}
	project, wanted, err = s.findSelection(req)
	return s, project, wanted, err
}

func (s historySubject) findSelection(req Request) (*history.Project, history.Selection, error) {
	project, err := s.projectOf(history.StepIn(req.firstArg()))
	if err != nil {
		return nil, history.Selection{}, err
	}
	for _, word := range req.laterArgs() {
		if id := history.StepIn(word); id != "" && project.Holder(id) == nil {
			if other, err := s.archive.Holder(id); err == nil { // or Select says that there is none
				project.Include(other)
			}
		}
	}
	wanted, err := s.selected(req, project)
	return project, wanted, err
}

// takeTurn selects a turn by its number.
func takeTurn(project *history.Project, wanted *history.Selection, turn int) (err error) {
	switch {
	case turn == 0:
	case wanted.ID != "" || wanted.IsSet():
		err = Usagef("a turn's number and a step's id each name a turn; give one")
	default:
		wanted.ID, err = project.InTurn(wanted.Session, turn)
	}
	return err
}

// projectOf is that of a step, or for "" that of the present folder.
func (s historySubject) projectOf(id string) (*history.Project, error) {
	if id == "" {
		return s.project()
	}
	project, err := s.archive.ProjectOf(id)
	if _, isUnknown := errors.AsType[history.UnknownStepError](err); isUnknown && s.place != nil {
		return s.project() // it may be a file's name, or a step that the next look makes
	}
	return project, err
}

// HistoryOptions are the flags of `coco history`.
type HistoryOptions struct {
	Limit int  // 0 lists every step
	All   bool // takes in every project on this machine
	Patch bool // adds each step's diff
}

// History lists the steps that changed the files in the arguments, or any.
func History(req Request, options HistoryOptions) error {
	find := findHistoryToRead
	if options.All {
		find = func(req *Request) (historySubject, error) { return findHistory(*req) }
	}
	s, err := find(&req)
	if err != nil {
		return err
	}
	project, err := s.project()
	if err != nil && s.place != nil && !errors.Is(err, history.ErrNone) {
		return err
	}
	list := stepList{project: project, others: s.otherHistories(req, options.All, project), nearby: s.sessionsNearby()}
	var wanted history.Selection
	if project != nil {
		if wanted, err = s.selected(req, project); err != nil {
			return err
		}
	}
	if wanted.ID != "" {
		return Usagef("history takes paths; `coco diff %s` shows that step", wanted.ID)
	}
	wanted.Session, wanted.Only = s.namedID(), req.Session != ""
	damage := list.gather(wanted, options, s.records())
	if req.JSON {
		return errors.Join(req.Out.JSON(s.newHistoryJSON(list)), damage)
	}
	return s.paged(func() error {
		s.printHistory(req, list)
		if len(req.Args) == 0 {
			s.printUnlistedCheckpoint(list.Steps)
		}
		return damage
	})
}

// paged is for what may be long. An agent's terminal has nobody to work a pager.
func (s *subject) paged(show func() error) error {
	if s.byAgent {
		return show()
	}
	return s.out.Paged(show)
}

// otherHistories are those of this repository's removed worktrees and earlier clones, or with --all every other.
func (s historySubject) otherHistories(req Request, all bool, project *history.Project) []*history.History {
	var others []*history.History
	if all {
		others = s.archive.All()
	} else if len(req.Args) == 0 && s.ws.InGit() {
		others = s.archive.Gone(s.ws)
	}
	return slices.DeleteFunc(others, func(other *history.History) bool { return project != nil && other.Dir() == project.Home.Dir() })
}

// stepList is what `coco history` shows.
type stepList struct {
	project *history.Project // nil if the present folder has no history
	others  []*history.History
	nearby  []*session.Record
	history.Story
	// counts go with the steps, and so do diffs if they were asked for.
	counts []history.LineCount
	diffs  []history.Diff
}

func (l *stepList) gather(wanted history.Selection, options HistoryOptions, sessions []*session.Record) (damage error) {
	all := l.project
	for _, other := range l.others {
		if all == nil {
			all = other.AsStored()
		}
		all.Include(other)
	}
	if all == nil {
		return nil
	}
	l.Story, damage = all.Story(wanted, options.Limit, sessions)
	l.counts = all.CountLines(l.Steps, wanted.Paths)
	if !options.Patch {
		return damage
	}
	l.diffs = make([]history.Diff, len(l.Steps))
	sets := slices.Collect(slices.Chunk(l.Steps, 1))
	return errors.Join(damage, all.EachDiff(sets, wanted.Paths, func(at int, diff history.Diff) { l.diffs[at] = diff }))
}

// elsewhere is the top of a step's place, or "" if that is the present folder's.
func (s historySubject) elsewhere(step history.Listed) string {
	if s.place != nil && step.Place.Dir() == s.place.Dir() {
		return ""
	}
	return step.Place.Root()
}

func didOrWould(req Request, did, would string) screen.Styled {
	if req.DryRun {
		return screen.Bold(would)
	}
	return screen.Good(did)
}
