package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/health"
	"coco/internal/config"
	"coco/internal/text"
	"coco/internal/workspace"
)

// replayTranscript reads a transcript with the settings of the present folder,
// which need not be a repository.
func replayTranscript(c *cli.Context, path string) (health.Replay, *config.Settings, error) {
	var projectDir string
	ws, err := workspace.Find(".")
	if err == nil {
		projectDir = ws.Root
	}
	settings := loadSettings(ws)
	if err := applyWindowFlag(c, settings); err != nil {
		return health.Replay{}, nil, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return health.Replay{}, nil, fmt.Errorf("there is no file %s; name an agent's .jsonl transcript", path)
	} else if err != nil {
		return health.Replay{}, nil, err
	}
	defer file.Close()
	replay, err := health.ReplayTranscript(file, projectDir, os.Getenv)
	switch {
	case err != nil:
		return replay, nil, fmt.Errorf("cannot read %s (%w); name an agent's .jsonl transcript", path, err)
	case replay.Foreign:
		return replay, nil, fmt.Errorf("%s is not a transcript, which has one JSON object on each line; name an agent's .jsonl file", path)
	case replay.Skipped > 0:
		warn(fmt.Errorf("%s: skipped %s over 64 MiB", path, text.Count(replay.Skipped, "line")))
	}
	return replay, settings, nil
}

func describeReplay(replay health.Replay) string {
	kind := " transcript)"
	if replay.SubAgent {
		kind = " sub-agent transcript)"
	}
	return strings.TrimSpace(text.Line(replay.SessionID) + " (" + replay.Adapter.Title() + kind)
}
