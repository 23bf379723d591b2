package app

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"coco/checks/watch"
	"coco/internal/app/screen"
	"coco/internal/text"
)

// listedObservations is how many of the latest the report shows.
const listedObservations = 10

// Watch shows how closely the user has been reviewing the agent's work.
func Watch(req Request) error {
	s, err := open(req, needs{folder: inRepository})
	if err != nil {
		return err
	}
	var summary watch.Summary
	if s.settings.Watch.Enabled {
		summary = watchSummary(s)
	}
	switch {
	case req.JSON:
		return req.Out.JSON(newWatchJSON(s, summary))
	case !s.settings.Watch.Enabled:
		req.Out.Say("%s", watchIsOff(s))
		return nil
	}
	printProfile(req.Out, summary)
	req.Out.Say("")
	req.Out.Field("Session", "%s", s.sessionLine())
	label := "Latest"
	for _, seen := range summary.Observations[max(len(summary.Observations)-listedObservations, 0):] {
		req.Out.Field(label, "%s  %s", screen.Faint(seen.Time.Local().Format("15:04:05")), describeObservation(seen))
		label = ""
	}
	return nil
}

func watchIsOff(s *subject) string {
	return "watch is off (" + s.settings.Source("watch.enabled") + ")"
}

// printWatchSummary prints the profile, or nothing when watch is off.
func printWatchSummary(s *subject) {
	if s.settings.Watch.Enabled {
		printProfile(s.out, watchSummary(s))
	}
}

// watchSummary never fails: what cannot be read is named and left out.
func watchSummary(s *subject) watch.Summary {
	folder, err := s.ws.Open()
	if err == nil {
		defer folder.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		s.out.Warn(err)
	}
	summary, err := watch.Summarize(watch.Site{Workspace: s.ws, Folder: folder, Sessions: s.sessions, Session: s.session, Now: s.now}, s.recheckFiles())
	if err != nil {
		s.out.Warn(err)
	}
	return summary
}

func printProfile(out *screen.Screen, summary watch.Summary) {
	lines := summary.Lines()
	out.Say("%s", screen.Bold(lines[0]))
	for _, line := range lines[1:] {
		out.Say("%s", line)
	}
}

func describeObservation(seen watch.Observation) string {
	answer := "accepted"
	switch {
	case seen.Type == "interrupt", seen.Type == "edit", seen.Type == "uncertainty_declaration":
		answer = ""
	case seen.Modified && (seen.Type == "permission" || seen.Type == "plan"):
		answer = "refused"
	case seen.Modified:
		answer = "modified"
	}
	words := []string{seen.Type, text.Clip(seen.Finding, 14), answer}
	if seen.Reasoning {
		words = append(words, "with a reason")
	}
	if seen.AtMost && seen.Seconds != nil {
		words = append(words, fmt.Sprintf("within %ds", *seen.Seconds+1))
	} else if seen.Seconds != nil {
		words = append(words, fmt.Sprintf("after %ds", *seen.Seconds))
	}
	return text.Line(strings.Join(words, " "))
}

type watchJSON struct {
	Session      *string             `json:"session"`
	Enabled      bool                `json:"enabled"`
	Zone         *int                `json:"zone"`
	Delegation   *watch.Level        `json:"delegation"`
	Depth        *watch.Level        `json:"depth"`
	Events       int                 `json:"events"`
	Accepted     int                 `json:"accepted"`
	Kept         int                 `json:"kept"`
	Parallel     bool                `json:"parallel"`
	Notable      []watch.Notable     `json:"notable"`
	Skipped      int                 `json:"skipped"`
	Observations []watch.Observation `json:"observations"`
}

func newWatchJSON(s *subject, summary watch.Summary) watchJSON {
	return watchJSON{
		Session: s.sessionID(), Enabled: s.settings.Watch.Enabled,
		Zone: orNull(summary.Zone), Delegation: orNull(summary.Delegation), Depth: orNull(summary.Depth),
		Events: len(summary.Observations), Accepted: summary.Accepted, Kept: summary.Kept, Parallel: summary.Parallel,
		Notable: orEmpty(summary.Notable), Skipped: summary.Damaged, Observations: orEmpty(summary.Observations),
	}
}
