package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/watch"
	"coco/internal/text"
)

// listedObservations is how many of the latest the report shows.
const listedObservations = 10

func watchCommands() []*cli.Command {
	return []*cli.Command{{
		Name:  "watch",
		Usage: "show how closely you have been reviewing the agent's work",
		Description: "It describes; it never advises, blocks or sways another check. What it\n" +
			"records stays on this machine, and holds none of your words.\n\n" +
			"Example: coco watch --json",
		Flags:       []cli.Flag{sessionFlag(), jsonFlag()},
		Action:      runWatch,
		Subcommands: []*cli.Command{watchRecordCommand(), watchAckCommand()},
	}}
}

func runWatch(c *cli.Context) error {
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	var summary watch.Summary
	if s.settings.Watch.Enabled {
		summary = s.watchSummary()
	}
	switch {
	case c.Bool("json"):
		return printJSON(s.watchJSON(summary))
	case !s.settings.Watch.Enabled:
		say("%s", s.watchIsOff())
		return nil
	}
	printProfile(summary)
	say("")
	field("Session", "%s", s.sessionLine())
	label := "Latest"
	for _, seen := range summary.Observations[max(len(summary.Observations)-listedObservations, 0):] {
		field(label, "%s  %s", faint(seen.Time.Local().Format("15:04:05")), describeObservation(seen))
		label = ""
	}
	return nil
}

func (s *subject) watchIsOff() string {
	return "watch is off (" + s.settings.Source("watch.enabled") + ")"
}

// printWatchSummary prints the profile, or nothing when watch is off.
func (s *subject) printWatchSummary() {
	if s.settings.Watch.Enabled {
		printProfile(s.watchSummary())
	}
}

// watchSummary never fails: what cannot be read is named and left out.
func (s *subject) watchSummary() watch.Summary {
	folder, err := s.ws.Open()
	if err == nil {
		defer folder.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		warn(err)
	}
	summary, err := watch.Summarize(watch.Site{Workspace: s.ws, Folder: folder, Sessions: s.sessions, Session: s.session, Now: s.now}, s.recheckFiles())
	if err != nil {
		warn(err)
	}
	return summary
}

func printProfile(summary watch.Summary) {
	lines := summary.Lines()
	say("%s", bold(lines[0]))
	for _, line := range lines[1:] {
		say("%s", line)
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

func (s *subject) watchJSON(summary watch.Summary) watchJSON {
	return watchJSON{
		Session: s.sessionID(), Enabled: s.settings.Watch.Enabled,
		Zone: orNull(summary.Zone), Delegation: orNull(summary.Delegation), Depth: orNull(summary.Depth),
		Events: len(summary.Observations), Accepted: summary.Accepted, Kept: summary.Kept, Parallel: summary.Parallel,
		Notable: orEmpty(summary.Notable), Skipped: summary.Damaged, Observations: orEmpty(summary.Observations),
	}
}
