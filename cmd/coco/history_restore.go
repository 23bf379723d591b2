package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/history"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/workspace"
	"coco/recovery"
)

func historyRestoreCommand() *cli.Command {
	return &cli.Command{
		Name: "restore", Usage: "put files back as they were at some earlier point", ArgsUsage: "ID [PATH...]",
		Description: "The files are as the step left them, or as it found them if it discarded work or only\n" +
			"deleted. Unlike `coco undo`, this replaces later edits; it is a step itself, and can\n" +
			"be undone. HEAD stays where it is.\n\nExample: coco restore kqzt42 src/orders.go --to /tmp/old",
		Flags: []cli.Flag{
			switchFlag("before", "take the files as the step found them"),
			&cli.IntFlag{Name: "before-turn", Usage: "in place of an id: the files that the session has changed, as before its turn `N`", DefaultText: "none"},
			&cli.IntFlag{Name: "before-call", Usage: "the same, as before its call `N`", DefaultText: "none"},
			&cli.StringFlag{Name: "to", Usage: "write the files into `DIR`, and leave the work tree alone"},
			dryRunFlag(), sessionFlag(), jsonFlag(),
		},
		Action: runHistoryRestore,
	}
}

// restoration is where files come from: a moment in some history, or else a checkpoint.
type restoration struct {
	id     string
	from   *history.History
	moment history.Moment
	paths  []string
}

func runHistoryRestore(c *cli.Context) error {
	bySession := c.IsSet("before-turn") || c.IsSet("before-call")
	if (!bySession && c.Args().First() == "") || (c.IsSet("to") && c.String("to") == "") {
		return usagef("restore takes the id of a step or a checkpoint; `coco history` and `coco recover list` show them.\n" +
			"Without an id, `coco undo` reverses the agent's last change, and `coco recover restore` brings back the latest checkpoint")
	}
	s, err := openHistory(c)
	if err != nil && (!c.IsSet("to") || !history.IsID(c.Args().First()) || !errors.Is(err, workspace.ErrNoRepository)) {
		return err
	}
	if s.history != nil {
		if err := s.history.Refresh(); err != nil && history.IsID(c.Args().First()) && !errors.Is(err, history.ErrNone) {
			return err
		}
	}
	find := s.restorationByID
	if bySession {
		find = s.restorationBySession
	}
	r, err := find(c)
	if err != nil {
		return err
	}
	done, err := s.restore(c, r)
	if errors.Is(err, recovery.ErrNoSnapshot) {
		return unknownID(r.id)
	} else if err != nil {
		return err
	}
	if c.Bool("json") {
		return errors.Join(printJSON(struct {
			From   string  `json:"from"`
			Before bool    `json:"before"`
			To     *string `json:"to"`
			rewriteJSON
		}{r.id, r.moment.Before, orNull(c.String("to")), newRewriteJSON(c, done)}), failureOf(done))
	}
	printRestoration(c, r, done)
	return failureOf(done)
}

// unknownID also answers `coco restore FILE`, which is how git is asked.
func unknownID(word string) error {
	_, missing := os.Lstat(word)
	if missing == nil || strings.ContainsAny(word, "./") {
		return fmt.Errorf("there is no step or checkpoint %q; `coco undo %[2]s` reverses the agent's last change to that file, and `coco history %[2]s` shows the ids of its earlier states", word, shell.Quote(word))
	}
	return fmt.Errorf("there is no step or checkpoint %q; `coco history` and `coco recover list` show the ids", word)
}

func (s historySubject) restorationBySession(c *cli.Context) (r restoration, err error) {
	if s.history == nil || s.session == nil {
		return r, history.ErrNone
	}
	r.paths, err = history.Names(s.history.Root(), c.Args().Slice())
	if err != nil {
		return r, err
	}
	r.moment, err = s.history.MomentBefore(s.session.ID, c.Int("before-turn"), c.Int("before-call"))
	r.id, r.from = r.moment.ID, s.history
	return r, err
}

func (s historySubject) restorationByID(c *cli.Context) (r restoration, err error) {
	r.id, r.from = c.Args().First(), s.history
	switch {
	case !history.IsID(r.id) && s.ws == nil:
		return r, fmt.Errorf("there is no step %q; `coco history` shows the ids", r.id)
	case !history.IsID(r.id):
		r.from = nil
		r.paths, err = history.Names(s.ws.Root, c.Args().Tail())
		return r, err
	case s.history == nil || !s.history.Has(r.id):
		r.from, err = history.Holder(r.id, s.settings.History, s.now)
		if err != nil {
			return r, err
		}
	}
	r.paths, err = history.Names(r.from.Root(), c.Args().Tail())
	if err != nil {
		return r, err
	}
	r.moment, err = r.from.MomentAt(r.id, r.paths)
	r.moment.Before = r.moment.Before || c.Bool("before")
	return r, err
}

func (s historySubject) restore(c *cli.Context, r restoration) (history.Rewritten, error) {
	dryRun := c.Bool("dry-run")
	files := func(wanted func(string) bool, scratch string) (snapshot.Export, error) {
		return s.site().Export(r.id, wanted, scratch)
	}
	if r.from != nil {
		files = r.from.FilesAt(r.moment, !c.IsSet("to"))
	}
	switch {
	case c.IsSet("to"):
		dir, err := filepath.Abs(c.String("to"))
		if err != nil {
			return history.Rewritten{}, err
		}
		return history.WriteTo(dir, r.id, files, r.paths, dryRun)
	case r.from != nil && r.from == s.history:
		return s.history.Restore(r.moment, r.paths, dryRun)
	case r.from != nil && (s.ws == nil || r.from.Root() != s.ws.Root):
		return history.Rewritten{}, fmt.Errorf("step %s belongs to %s; pass --to DIR to have its files written there", r.id, r.from.Root())
	}
	// A checkpoint, or the uncommitted files of a repository that stood here before this one.
	here, err := history.Open(s.ws, s.settings.History, s.now)
	if err != nil {
		return history.Rewritten{}, err
	}
	return here.RestoreFrom(r.id, files, r.paths, dryRun)
}

func printRestoration(c *cli.Context, r restoration, done history.Rewritten) {
	when := compose("after step %s", bold(r.id))
	if r.from == nil {
		when = compose("in checkpoint %s", bold(r.id))
	} else if r.moment.Before {
		when = compose("before step %s", bold(r.id))
	}
	var where styled
	if c.IsSet("to") {
		where = compose(" in %s", c.String("to"))
	}
	switch {
	case done.IsEmpty():
		say("Nothing to do: the files%s are as they were %s.", where, when)
	case len(done.Failed) > 0:
		say("%s files%s can be as they were %s.", caution("Not all"), where, when)
	default:
		say("%s files%s as they were %s.", didOrWould(c, "Restored", "Would restore"), where, when)
	}
	printRewrite(c, done)
	if done.Head != nil && !done.IsEmpty() {
		say("  HEAD was then %s. It and the staging stay as they are.", done.Head.Describe())
	}
}
