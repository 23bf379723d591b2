package app

import (
	"errors"
	"fmt"
	"time"

	"coco/internal/app/screen"
	"coco/internal/task/recall"
	"coco/internal/text"
)

// Recall searches the past sessions of this project, or with all those of every project.
func Recall(req Request, all bool, limit int) error {
	if limit < 1 || limit > recall.MaxLimit {
		return Usagef("--limit takes 1 to %d passages, not %d", recall.MaxLimit, limit)
	}
	s, err := open(req, needs{folder: anywhere, session: noSession})
	if err != nil {
		return err
	}
	if !s.settings.Recall.Enabled {
		return fmt.Errorf("recall is switched off by recall.enabled, in %s; set it to true to search", s.settings.Source("recall.enabled"))
	}
	collectSeldom()
	found, err := recall.Search(recall.Query{Words: req.Args, Here: s.ws, Everywhere: all, Session: req.Session, Limit: limit, Now: s.now})
	switch {
	case errors.Is(err, recall.ErrNoWords):
		return Usagef("give some words to look for, as in: coco recall staging port")
	case err != nil:
		return err
	case req.Session != "" && found.Searched == 0:
		return fmt.Errorf("no session of this project starts with %q; leave out --session, or add --all", req.Session)
	}
	warnOfDamage(req.Out, found.Faults)
	if req.JSON {
		return req.Out.JSON(newRecallJSON(found))
	}
	printRecall(s, found, all)
	return nil
}

func warnOfDamage(out *screen.Screen, faults []error) {
	const named = 5
	for _, fault := range faults[:min(len(faults), named)] {
		out.Warn(fault)
	}
	if more := len(faults) - named; more > 0 {
		out.Warn(fmt.Errorf("and %s more; --json names them all", text.Number(more)))
	}
}

type recallJSON struct {
	Note     string      `json:"note"`
	Matches  []matchJSON `json:"matches"`
	Searched int         `json:"sessions_searched"`
	Warnings []string    `json:"warnings"`
}

type matchJSON struct {
	Session string     `json:"session"`
	Agent   string     `json:"agent"`
	Folder  *string    `json:"folder"`
	Time    *time.Time `json:"time"`
	Turn    *int       `json:"turn"`
	Who     recall.Who `json:"who"`
	Text    string     `json:"text"`
}

func newRecallJSON(found recall.Result) recallJSON {
	report := recallJSON{Note: quotationsNote, Matches: []matchJSON{}, Searched: found.Searched, Warnings: []string{}}
	for _, match := range found.Matches {
		when := match.Time.UTC().Truncate(time.Second)
		report.Matches = append(report.Matches, matchJSON{match.Session, match.Agent, orNull(match.Folder), orNull(when), orNull(match.Turn), match.Who, match.Text})
	}
	for _, fault := range found.Faults {
		report.Warnings = append(report.Warnings, fault.Error())
	}
	return report
}
