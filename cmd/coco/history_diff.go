package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"coco/internal/history"
	"coco/internal/snapshot"
	"coco/internal/text"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", Usage: "show what the agent changed in its last turn", ArgsUsage: "[ID] [PATH...]",
		Description: "The default is the latest turn that changed files; an id from `coco history` picks\n" +
			"one step.\n\nExample: coco diff | less",
		Flags:  []cli.Flag{switchFlag("turn", "show the step's whole turn"), sessionFlag(), jsonFlag()},
		Action: runDiff,
	}
}

func runDiff(c *cli.Context) error {
	s, wanted, err := openSelection(c)
	if err != nil {
		return err
	}
	wanted.Turn = c.Bool("turn") || wanted.ID == ""
	diff, err := s.history.Diff(wanted)
	if err != nil && !errors.Is(err, history.ErrNoStep) {
		return err
	}
	if c.Bool("json") {
		return printJSON(struct {
			Steps   []stepJSON         `json:"steps"`
			Files   []string           `json:"files"`
			Diff    string             `json:"diff"`
			Unshown []snapshot.Failure `json:"not_shown"`
		}{newStepsJSON(diff.Steps), orEmpty(diff.Files), diff.Patch, orEmpty(diff.Unshown)})
	}
	// Only the diff goes to standard output, so that `git apply` and any pager can take it.
	if err != nil {
		complain("coco: " + err.Error())
	} else if wanted.ID == "" && term.IsTerminal(int(os.Stdout.Fd())) {
		complain(turnHeading(placedStep{Listed: diff.Steps[0]}))
	}
	for _, file := range diff.Unshown[:min(len(diff.Unshown), listedFiles)] {
		complain(fmt.Sprintf("coco: not shown: %s %s", text.Path(file.Path), file.Reason))
	}
	return printPatch(diff.Patch)
}

func printPatch(patch string) error {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		_, err := os.Stdout.WriteString(patch)
		return err
	}
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "diff "):
			say("%s", bold(line))
		case strings.HasPrefix(line, "+"):
			say("%s", good(line))
		case strings.HasPrefix(line, "-"):
			say("%s", paint(line, color.FgRed))
		case strings.HasPrefix(line, "@@"):
			say("%s", typed(line))
		default:
			say("%s", line)
		}
	}
	return nil
}
