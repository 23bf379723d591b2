package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"coco/checks/watch"
	"coco/internal/text"
)

func watchRecordCommand() *cli.Command {
	return &cli.Command{
		Name:      "record",
		Usage:     "add an observation from another tool",
		ArgsUsage: "TYPE",
		Description: "TYPE is any short name. Of --reasoning only the number of words is kept.\n" +
			"A log that cannot be written gives a warning and exit status 0.\n\n" +
			"Example: coco watch record secondeye_ack --elapsed 3 --finding SE-001",
		Flags: []cli.Flag{
			switchFlag("modified", "the output was changed or refused"),
			&cli.StringFlag{Name: "reasoning", Usage: "the reason given, as `TEXT`"},
			&cli.StringFlag{Name: "elapsed", Usage: "the review took `S` seconds"},
			switchFlag("blocking", "it answers a BLOCKING finding"),
			&cli.StringFlag{Name: "report", Usage: "the report `FILE` that holds the finding", TakesFile: true},
			&cli.StringFlag{Name: "finding", Usage: "the finding's `ID`"},
			sessionFlag(),
		},
		Action: runWatchRecord,
	}
}

func runWatchRecord(c *cli.Context) error {
	seen, err := observationFromFlags(c)
	if err != nil {
		return err
	}
	s, err := openSubject(c)
	if err != nil {
		return err
	}
	if !s.settings.Watch.Enabled {
		say("%s; nothing was recorded", s.watchIsOff())
		return nil
	}
	seen.Time = s.now
	s.recordObservation(seen)
	return nil
}

func observationFromFlags(c *cli.Context) (watch.Observation, error) {
	if c.NArg() != 1 || !watch.IsType(c.Args().First()) {
		return watch.Observation{}, usagef("give one TYPE of up to 64 letters, digits, _ and -, such as secondeye_ack")
	}
	words := len(strings.Fields(c.String("reasoning")))
	seen := watch.Observation{
		Type: c.Args().First(), Modified: c.Bool("modified"), Reasoning: words > 0, Words: words,
		Blocking: c.Bool("blocking"), Finding: text.Clip(text.Line(c.String("finding")), 200),
	}
	report := c.String("report")
	if report != "" {
		seen.Report = text.Clip(text.Line(filepath.Base(report)), 200)
	}
	if !c.IsSet("elapsed") {
		return seen, nil
	}
	given := c.String("elapsed")
	elapsed, err := time.ParseDuration(given + "s")
	if err != nil || strings.HasSuffix(given, "m") { // 2m is minutes
		elapsed, err = time.ParseDuration(given)
	}
	if err != nil || elapsed < 0 || elapsed.Seconds() > math.MaxInt32 {
		return seen, usagef("--elapsed %q is no time; give seconds, such as 3 or 12.5", given)
	}
	return seen.Took(elapsed), nil
}

// recordObservation only warns of a fault, so that watch never stops its caller.
func (s *subject) recordObservation(seen watch.Observation) {
	folder, err := s.ws.CreateForLogs()
	if err == nil {
		defer folder.Close()
		err = watch.Site{Folder: folder, Sessions: s.sessions, Session: s.session}.Log().Append(seen)
	}
	if err != nil {
		warn(fmt.Errorf("the observation may be lost: %w", err))
	}
}
