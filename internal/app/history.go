package app

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/history"
	"coco/internal/workspace"
)

// ShownSteps fits a screen or two; --json lists all.
const ShownSteps = 25

// historySubject is a subject with its history. In a folder whose repository has
// been deleted it has a history, and no work tree or session.
type historySubject struct {
	*subject
	history *history.History // nil if there is none
}

// findHistory opens the subject with its history.
func findHistory(req Request) (historySubject, error) {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if errors.Is(err, workspace.ErrNoRepository) {
		bare := historySubject{subject: &subject{out: req.Out, named: req.Session, settings: config.Load(nil), now: clock.Now()}}
		bare.history, _ = history.FindAbandoned(".", bare.settings.History, bare.now)
		if bare.history != nil {
			return bare, nil
		}
		return bare, err
	} else if err != nil {
		return historySubject{}, err
	}
	found, err := history.Find(s.ws, s.settings.History, s.now)
	if errors.Is(err, history.ErrNone) {
		err = nil
	}
	return historySubject{s, found}, err
}

// selected brings the history up to date, and reads the arguments.
func (s historySubject) selected(req Request) (history.Selection, error) {
	err := history.ErrNone
	if s.history != nil {
		err = s.history.Refresh()
	}
	if !s.settings.History.Enabled && err != nil {
		return history.Selection{}, errors.New("history is switched off (" + s.settings.Source("history.enabled") + "); set history.enabled = true")
	} else if err != nil {
		return history.Selection{}, err
	}
	wanted, err := s.history.Select(req.Args)
	wanted.Session, wanted.Only = req.Session, s.own || req.Session != ""
	if s.session != nil {
		wanted.Session = s.session.ID
	}
	return wanted, err
}

// placedStep is a step, and its work tree if that is not this one.
type placedStep struct {
	history.Listed
	worktree string
}

// HistoryOptions are the flags of `coco history`.
type HistoryOptions struct {
	Limit int  // 0 lists every step
	All   bool // takes in every work tree on this machine
	Purge bool
}

// History lists the steps that changed the files in the arguments, or any.
func History(req Request, options HistoryOptions) error {
	s, err := findHistory(req)
	if err != nil && (!options.All || !errors.Is(err, workspace.ErrNoRepository)) {
		return err
	}
	others := s.otherHistories(req, options.All)
	if options.Purge {
		return s.purge(req, others)
	}
	wanted, err := s.selected(req)
	if err != nil && s.history != nil && !errors.Is(err, history.ErrNone) {
		return err
	} else if err != nil {
		s.history = nil
	}
	if wanted.ID != "" {
		return Usagef("history takes paths; `coco diff %s` shows that step", wanted.ID)
	}
	wanted.Session, wanted.Only = s.namedID(), req.Session != ""
	steps, more, damage := s.gather(others, wanted, options.Limit)
	if req.JSON {
		return errors.Join(req.Out.JSON(s.newHistoryJSON(steps, others)), damage)
	}
	s.printHistory(steps, more, others)
	return damage
}

// otherHistories are those of this repository's removed worktrees, or with --all every other.
func (s historySubject) otherHistories(req Request, all bool) []*history.History {
	ws := s.ws
	if all {
		ws = nil
	} else if ws == nil || len(req.Args) > 0 {
		return nil
	}
	return slices.DeleteFunc(history.Others(ws, s.settings.History, s.now), func(other *history.History) bool {
		return s.history != nil && other.Dir() == s.history.Dir()
	})
}

func (s historySubject) gather(others []*history.History, wanted history.Selection, limit int) (steps []placedStep, more bool, damage error) {
	for _, one := range append([]*history.History{s.history}, others...) {
		if one == nil {
			continue
		}
		listed, err := one.Steps(wanted, limit+min(limit, 1))
		damage = errors.Join(damage, err)
		for _, step := range listed {
			placed := placedStep{Listed: step}
			if one != s.history {
				placed.worktree = one.Root()
			}
			steps = append(steps, placed)
		}
	}
	if len(others) > 0 {
		slices.SortStableFunc(steps, func(a, b placedStep) int { return b.Time.Truncate(time.Second).Compare(a.Time.Truncate(time.Second)) })
	}
	if limit > 0 && len(steps) > limit {
		return steps[:limit], true, damage
	}
	return steps, false, damage
}

func (s historySubject) purge(req Request, others []*history.History) error {
	if s.history != nil {
		others = append([]*history.History{s.history}, others...)
	}
	purged := []string{}
	for _, one := range others {
		if !req.DryRun {
			if err := one.Purge(); err != nil {
				return err
			}
		}
		purged = append(purged, one.Root())
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Purged []string `json:"purged"`
			DryRun bool     `json:"dry_run"`
		}{purged, req.DryRun})
	}
	for _, root := range purged {
		req.Out.Say("%s the history of %s.", didOrWould(req, "Deleted", "Would delete"), root)
	}
	if len(purged) == 0 {
		req.Out.Say("There is no history to delete.")
	} else if s.settings.History.Enabled && !req.DryRun {
		req.Out.Say("A new one begins at the next prompt, unless history.enabled is false.")
	}
	return nil
}

func didOrWould(req Request, did, would string) screen.Styled {
	if req.DryRun {
		return screen.Bold(would)
	}
	return screen.Good(did)
}

// findSelection finds the history that the arguments are about, and reads which step and paths they name.
func findSelection(req Request) (historySubject, history.Selection, error) {
	s, err := findHistory(req)
	if id := req.firstArg(); s.subject != nil && history.IsID(id) {
		holder, unknown := history.Holder(id, s.settings.History, s.now)
		switch {
		case unknown != nil, s.history != nil && holder.Dir() == s.history.Dir():
		case s.ws != nil && holder.IsNear(s.ws):
			s.history = holder
		default:
			err = fmt.Errorf("step %s belongs to %s; run the command there, or `coco restore %[1]s --to DIR` anywhere", id, holder.Root())
		}
	}
	if err != nil {
		return s, history.Selection{}, err
	}
	wanted, err := s.selected(req)
	return s, wanted, err
}
