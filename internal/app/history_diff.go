package app

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/text"
)

// DiffOptions are the flags of `coco diff`.
type DiffOptions struct {
	Turn bool
	// TurnNumber picks the turn, if it is not 0.
	TurnNumber       int
	SinceGreen, Stat bool
}

// headedDiff has a line that says what it is of, for when the arguments do not.
type headedDiff struct {
	history.Diff
	heading string
}

// Diff prints what a step, a turn or a span of steps changed.
func Diff(req Request, options DiffOptions) error {
	s, err := findHistoryToRead(&req)
	if err != nil {
		return err
	}
	find := s.diffOfSteps
	if _, isSpan := history.SpanIn(req.firstArg()); isSpan || options.SinceGreen {
		find = s.diffOfSpan
	}
	diff, err := find(req, options)
	if err != nil && !errors.Is(err, history.ErrNoStep) {
		return err
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Steps   []stepJSON         `json:"steps"`
			Files   []string           `json:"files"`
			Diff    string             `json:"diff"`
			Unshown []snapshot.Failure `json:"not_shown"`
			diffStat
		}{s.newStepsJSON(diff.Steps), orEmpty(diff.Files), diff.Patch, orEmpty(diff.Unshown), statOf(diff.Patch)})
	}
	if err != nil {
		req.Out.Complain("coco: " + err.Error())
	}
	return s.paged(func() error { return s.printDiff(req, options, diff) })
}

func (s historySubject) diffOfSteps(req Request, options DiffOptions) (diff headedDiff, err error) {
	project, wanted, err := s.findSelection(req)
	if err != nil {
		return diff, err
	}
	isNamed := wanted.ID != ""
	wanted.Turn = options.Turn || !isNamed
	if err := takeTurn(project, &wanted, options.TurnNumber); err != nil {
		return diff, err
	}
	if diff.Diff, err = project.Diff(wanted); err == nil && !isNamed {
		diff.heading = turnHeading(diff.Steps[0].Author, "")
	}
	return diff, err
}

func (s historySubject) diffOfSpan(req Request, options DiffOptions) (diff headedDiff, err error) {
	span, isSpan := history.SpanIn(req.firstArg())
	if isSpan {
		req.Args = req.laterArgs()
	}
	project, err := s.projectOf(cmp.Or(history.StepIn(span.From), history.StepIn(span.To)))
	if err != nil {
		return diff, err
	}
	wanted, err := s.selected(req, project)
	if err != nil {
		return diff, err
	}
	if wanted.ID != "" || options.Turn || (isSpan && options.SinceGreen) {
		return diff, Usagef("an id, A..B, --turn and --since-green each say what to compare; give one")
	}
	var steps []history.Listed
	if isSpan {
		steps, err = project.Within(span)
	} else {
		var green session.Run
		green, steps, err = s.lastGreen(project, "")
		diff.heading = "Since `" + checkName(green) + "` last passed, " + text.Ago(green.Time, s.now)
	}
	if err != nil {
		return diff, err
	}
	diff.Diff, err = project.DiffOf(steps, wanted.Paths)
	diff.Steps = slices.DeleteFunc(diff.Steps, func(step history.Listed) bool { return !step.Counts() })
	return diff, err
}

func (s historySubject) printDiff(req Request, options DiffOptions, diff headedDiff) error {
	// Into a pipe goes only the diff, so that `git apply` can take it.
	remark := func(line string) { req.Out.Complain("coco: " + line) }
	if req.Out.IsTerminal {
		remark = func(line string) { req.Out.Say("%s", screen.Faint(line)) }
	}
	if s.followed {
		remark(s.followedLine())
	} else if nearby := s.sessionsNearby(); len(nearby) > 0 && len(req.Args) == 0 && req.Session == "" {
		remark("`coco diff --session " + session.ShortID(nearby[0].ID) + "` shows the session in " + text.Path(history.Shown(nearby[0].Root)) + ".")
	}
	if req.Out.IsTerminal && diff.heading != "" {
		req.Out.Say("%s", screen.Bold(text.ClipColumns(diff.heading, req.Out.Width)))
	}
	for _, file := range diff.Unshown[:min(len(diff.Unshown), listedFiles)] {
		remark(notShown(file))
	}
	if options.Stat {
		statOf(diff.Patch).print(req.Out)
		return nil
	}
	return printPatch(req.Out, diff.Patch)
}

func notShown(file snapshot.Failure) string {
	return "not shown: " + text.Path(history.Shown(file.Path)) + " " + file.Reason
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
