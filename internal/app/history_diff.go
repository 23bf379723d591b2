package app

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// DiffOptions are the flags of `coco diff`.
type DiffOptions struct {
	Turn bool
}

// Diff prints what a step or a turn changed.
func Diff(req Request, options DiffOptions) error {
	s, project, wanted, err := findSelection(req)
	if err != nil {
		return err
	}
	wanted.Turn = options.Turn || wanted.ID == ""
	diff, err := project.Diff(wanted)
	if err != nil && !errors.Is(err, history.ErrNoStep) {
		return err
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Steps   []stepJSON         `json:"steps"`
			Files   []string           `json:"files"`
			Diff    string             `json:"diff"`
			Unshown []snapshot.Failure `json:"not_shown"`
		}{s.newStepsJSON(diff.Steps), orEmpty(diff.Files), diff.Patch, orEmpty(diff.Unshown)})
	}
	// Only the diff goes to standard output, so that `git apply` and any pager can take it.
	if err != nil {
		req.Out.Complain("coco: " + err.Error())
	} else if wanted.ID == "" && req.Out.IsTerminal {
		req.Out.Complain(turnHeading(diff.Steps[0], ""))
	}
	for _, file := range diff.Unshown[:min(len(diff.Unshown), listedFiles)] {
		req.Out.Complain(fmt.Sprintf("coco: not shown: %s %s", text.Path(history.Shown(file.Path)), file.Reason))
	}
	return printPatch(req.Out, diff.Patch)
}

func printPatch(out *screen.Screen, patch string) error {
	if !out.IsTerminal {
		_, err := io.WriteString(out, patch)
		return err
	}
	paintPatch(out, patch)
	return nil
}

func paintPatch(out *screen.Screen, patch string) {
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "diff "):
			out.Say("%s", screen.Bold(line))
		case strings.HasPrefix(line, "+"):
			out.Say("%s", screen.Good(line))
		case strings.HasPrefix(line, "-"):
			out.Say("%s", screen.Paint(line, color.FgRed))
		case strings.HasPrefix(line, "@@"):
			out.Say("%s", screen.Typed(line))
		default:
			out.Say("%s", line)
		}
	}
}
