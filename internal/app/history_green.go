package app

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/history"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/text"
)

// records are the session that --session names, or else all of this folder's.
func (s historySubject) records() []*session.Record {
	if s.named != "" && s.session != nil {
		return []*session.Record{s.session}
	}
	records, _ := s.sessions.List(s.now) // choosing a session has reported any fault
	for at, record := range records {
		if s.session != nil && record.ID == s.session.ID {
			records[at] = s.session // it has caught up with its transcript
		}
	}
	return records
}

// runsOf lists the runs of checks in some sessions, oldest first.
func runsOf(records []*session.Record) (runs []session.Run) {
	for _, record := range slices.Backward(records) {
		runs = append(runs, record.Runs()...)
	}
	slices.SortStableFunc(runs, func(a, b session.Run) int {
		if a.Mark.Order == 0 || b.Mark.Order == 0 {
			return a.Time.Compare(b.Time)
		}
		return cmp.Compare(a.Mark.Order, b.Mark.Order)
	})
	return runs
}

func checkName(run session.Run) string { return secret.Shown(text.Line(run.Name)) }

// lastGreen finds the last pass of a check, or for "" of the tests, and the steps since.
func (s historySubject) lastGreen(project *history.Project, check string) (green session.Run, since []history.Listed, err error) {
	all := runsOf(s.records())
	runs := session.RunsOf(all, check)
	green, found := session.LastGreen(runs)
	switch {
	case len(all) == 0:
		return green, nil, errors.New("no agent has run a test or a build here, so there is no green run to go by; `coco history` lists the steps")
	case len(runs) == 0:
		return green, nil, fmt.Errorf("no check like %q has run here; those that have are %s", check, describeChecks(all))
	case !found && slices.ContainsFunc(runs, func(run session.Run) bool { return run.Unproved }):
		return green, nil, fmt.Errorf("no green run of %s is known, as the command hid the result or tested other files; `coco history` lists the steps", describeChecks(runs))
	case !found:
		return green, nil, fmt.Errorf("%s never passed here, so there is no green run to go by; `coco history` lists the steps", describeChecks(runs))
	}
	if since, err = project.Since(green.Mark); errors.Is(err, history.ErrBeyondHistory) {
		err = fmt.Errorf("`%s` last passed %s, but %w; `coco history` lists the steps that it has", checkName(green), text.Ago(green.Time, s.now), err)
	}
	return green, since, err
}

func describeChecks(runs []session.Run) string {
	const mostNamed = 5
	var names []string
	for _, run := range slices.Backward(runs) {
		if name := "`" + checkName(run) + "`"; !slices.Contains(names, name) && len(names) < mostNamed {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// RestoreGreen puts the files back as they were when a check last passed. The arguments name the check.
func RestoreGreen(req Request, options RestoreOptions) error {
	leaveShelter(req)
	s, err := findHistory(req)
	if err != nil {
		return err
	}
	project, err := s.project()
	if err != nil {
		return err
	}
	green, since, err := s.lastGreen(project, strings.Join(req.Args, " "))
	if err != nil {
		return err
	}
	moment, err := project.RewindToMark(green.Mark, since)
	if err != nil {
		return err
	}
	var done history.Rewritten
	if options.To == "" {
		done, err = moment.Restore("coco restore --last-green "+shell.Quote(green.Name), nil, req.DryRun)
	} else if options.To, err = filepath.Abs(options.To); err == nil {
		done, err = moment.WriteTo(options.To, nil, req.DryRun)
	}
	if err != nil {
		return err
	}
	if req.JSON {
		return errors.Join(req.Out.JSON(struct {
			restoredJSON
			Check  string `json:"check"`
			Passed string `json:"passed_at"`
		}{restoredJSON{moment.ID, moment.Before, orNull(options.To), newRewriteJSON(req, done)}, checkName(green), clock.Stamp(green.Time)}), failureOf(done))
	}
	when := screen.Compose("when %s last passed, %s", screen.Inline(checkName(green)), text.Ago(green.Time, s.now))
	printRestoreResult(req, options, when, done)
	return failureOf(done)
}
