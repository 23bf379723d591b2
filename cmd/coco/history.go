package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/history"
	"coco/internal/workspace"
)

// shownSteps fits a screen or two; --json lists all.
const shownSteps = 25

func historyCommands() []*cli.Command {
	return []*cli.Command{historyCommand(), diffCommand(), historyUndoCommand(), historyRestoreCommand()}
}

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Aliases: []string{"log"}, Usage: "list each change to your files, and who made it", ArgsUsage: "[PATH...]",
		Description: "coco takes a step round each command and edit of the agent's, and keeps the files in\n" +
			"a private store outside the repository. `coco diff`, `coco undo` and `coco restore`\n" +
			"take the ids.\n\nExample: coco history src/orders.go",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "limit", Usage: "show `N` steps; 0 shows all", DefaultText: "25, or all with --json"},
			switchFlag("all", "take in every work tree on this machine, deleted ones too"),
			switchFlag("purge", "delete the history"), dryRunFlag(),
			&cli.StringFlag{Name: "session", Usage: "only the steps of the session with this `ID`"}, jsonFlag(),
		},
		Action: runHistory,
	}
}

// historySubject is a subject with its history. In a folder whose repository has
// been deleted it has a history, and no work tree or session.
type historySubject struct {
	*subject
	history *history.History // nil if there is none
}

func openHistory(c *cli.Context) (historySubject, error) {
	s, err := openRescueSubject(c)
	if errors.Is(err, workspace.ErrNoRepository) {
		bare := historySubject{subject: &subject{settings: config.Load(nil), now: clock.Now()}}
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
func (s historySubject) selected(c *cli.Context) (history.Selection, error) {
	err := history.ErrNone
	if s.history != nil {
		err = s.history.Refresh()
	}
	if !s.settings.History.Enabled && err != nil {
		return history.Selection{}, errors.New("history is switched off (" + s.settings.Source("history.enabled") + "); set history.enabled = true")
	} else if err != nil {
		return history.Selection{}, err
	}
	wanted, err := s.history.Select(c.Args().Slice())
	wanted.Session, wanted.Only = c.String("session"), s.own || c.String("session") != ""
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

func runHistory(c *cli.Context) error {
	if c.Int("limit") < 0 || ((c.Bool("purge") || c.Bool("all")) && c.Args().Present()) || (c.Bool("purge") && c.IsSet("session")) {
		return usagef("--purge and --all are about whole histories and take no path, and --limit is 0 or more; see `coco history --help`")
	}
	s, err := openHistory(c)
	if err != nil && (!c.Bool("all") || !errors.Is(err, workspace.ErrNoRepository)) {
		return err
	}
	others := s.otherHistories(c)
	if c.Bool("purge") {
		return s.purge(c, others)
	}
	wanted, err := s.selected(c)
	if err != nil && s.history != nil && !errors.Is(err, history.ErrNone) {
		return err
	} else if err != nil {
		s.history = nil
	}
	if wanted.ID != "" {
		return usagef("history takes paths; `coco diff %s` shows that step", wanted.ID)
	}
	wanted.Session, wanted.Only = s.namedID(c), c.String("session") != ""
	limit := c.Int("limit")
	if !c.IsSet("limit") && !c.Bool("json") {
		limit = shownSteps
	}
	steps, more, damage := s.gather(others, wanted, limit)
	if c.Bool("json") {
		return errors.Join(printJSON(s.historyJSON(steps, others)), damage)
	}
	s.printHistory(steps, more, others)
	return damage
}

// otherHistories are those of this repository's removed worktrees, or with --all every other.
func (s historySubject) otherHistories(c *cli.Context) []*history.History {
	ws := s.ws
	if c.Bool("all") {
		ws = nil
	} else if ws == nil || c.Args().Present() {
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

func (s historySubject) purge(c *cli.Context, others []*history.History) error {
	if s.history != nil {
		others = append([]*history.History{s.history}, others...)
	}
	purged := []string{}
	for _, one := range others {
		if !c.Bool("dry-run") {
			if err := one.Purge(); err != nil {
				return err
			}
		}
		purged = append(purged, one.Root())
	}
	if c.Bool("json") {
		return printJSON(struct {
			Purged []string `json:"purged"`
			DryRun bool     `json:"dry_run"`
		}{purged, c.Bool("dry-run")})
	}
	for _, root := range purged {
		say("%s the history of %s.", didOrWould(c, "Deleted", "Would delete"), root)
	}
	if len(purged) == 0 {
		say("There is no history to delete.")
	} else if s.settings.History.Enabled && !c.Bool("dry-run") {
		say("A new one begins at the next prompt, unless history.enabled is false.")
	}
	return nil
}

func didOrWould(c *cli.Context, did, would string) styled {
	if c.Bool("dry-run") {
		return bold(would)
	}
	return good(did)
}

// openSelection opens the history that the arguments are about, and reads which step and paths they name.
func openSelection(c *cli.Context) (historySubject, history.Selection, error) {
	s, err := openHistory(c)
	if id := c.Args().First(); s.subject != nil && history.IsID(id) {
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
	wanted, err := s.selected(c)
	return s, wanted, err
}
