package main

import (
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"coco/checks/health"
	"coco/internal/agent"
)

// topShares is the length of each list in JSON; the screen shows fewer.
const topShares = 20

func timelineCommand() *cli.Command {
	return &cli.Command{
		Name: "timeline", Usage: "draw the context over time, and say what filled it", ArgsUsage: "[SESSION | FILE]",
		Description: "With no FILE it reads this repository's latest transcript. It needs no install.\n\n" +
			"Example: coco timeline",
		Flags:  []cli.Flag{windowFlag(), sessionFlag(), jsonFlag()},
		Action: runTimeline,
	}
}

func runTimeline(c *cli.Context) error {
	if c.NArg() > 1 || (c.NArg() == 1 && c.IsSet("session")) {
		return usagef("timeline reads one transcript; give a FILE or --session, not more")
	}
	path := c.Args().First()
	flag, value := sourceFlag(path)
	switch flag {
	case "session":
		_ = c.Set(flag, value) // the flag is this command's own
		path = ""
	case "transcript":
		path = value
	}
	s, err := openMeasuring(c)
	if err != nil {
		return err
	}
	if path == "" {
		path, err = s.findTranscript(c)
		if err != nil {
			return err
		}
	}
	var timeline *health.Timeline
	err = readTranscript(path, func(transcript io.Reader) (_ agent.Streamed, err error) {
		timeline, err = health.ReadTimeline(transcript, s.ws.Root, os.Getenv)
		return timeline.Streamed, err
	})
	if err != nil {
		return err
	}
	report := s.replayReport(path, timeline.Replay)
	if !c.Bool("json") {
		printTimeline(report, timeline, s.ws.Root)
		return nil
	}
	usage := timeline.Usage
	return printJSON(struct {
		healthJSON
		Transcript   string         `json:"transcript"`
		Requests     int            `json:"requests"`
		Peak         *int           `json:"peak"`
		ErrorStreaks int            `json:"error_streaks"`
		Points       []health.Point `json:"points"`
		Tools        []health.Share `json:"tools"`
		Commands     []health.Share `json:"commands"`
		Files        []health.Share `json:"files"`
		Rereads      []health.Share `json:"rereads"`
	}{
		report.json(), path, timeline.Requests, orNull(timeline.Peak()), timeline.Streaks, orEmpty(timeline.Points),
		usage.Tools.Top(topShares), usage.Commands.Top(topShares), usage.Files.Top(topShares), usage.Rereads.Top(topShares),
	})
}

// findTranscript takes the session that was asked for or that is calling, and
// otherwise the newest transcript that a client keeps for this folder.
func (s *subject) findTranscript(c *cli.Context) (string, error) {
	if err := s.pickSession(c.String("session")); err != nil {
		return "", err
	}
	var known string
	if s.session != nil {
		known = s.session.Transcript
	}
	if c.IsSet("session") && known == "" {
		return "", errors.New("that session's agent named no transcript; give a FILE instead")
	}
	if known != "" && (c.IsSet("session") || s.own) {
		return known, nil
	}
	paths := agent.NewestFirst(append(latestTranscripts(s.ws.Root), known))
	if len(paths) > 0 {
		return paths[0], nil
	}
	return "", errors.New("no agent has a transcript for this folder yet; name one: coco timeline FILE")
}
