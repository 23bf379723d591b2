package app

import (
	"bufio"
	"errors"
	"slices"
	"strings"

	"coco/internal/app/screen"
	"coco/internal/history"
	"coco/internal/snapshot"
	"coco/internal/text"
)

const patchHelp = `y - undo this hunk
n - keep this hunk
a - undo this hunk and the rest of the file's
d - keep this hunk and the rest of the file's
s - split this hunk into smaller ones
k - go back to the hunk before
q - keep the rest, and undo those chosen so far
Nothing changes before the last answer, so Ctrl-C leaves all as it is.`

// chooseHunks asks about each hunk of the selected steps, or without an id of the last turn, and returns those to undo.
func chooseHunks(req Request, project *history.Project, wanted history.Selection) ([]history.Hunk, error) {
	wanted.Turn = wanted.Turn || wanted.ID == ""
	hunks, whole, err := project.StandingHunks(wanted)
	if err != nil {
		return nil, err
	}
	printWithoutHunks(req.Out, whole)
	if len(hunks) == 0 {
		return nil, errors.New("there is no hunk left to undo there, so nothing was changed; `coco history` lists the steps")
	}
	c := chooser{out: req.Out, project: project, hunks: hunks}
	answers := bufio.NewScanner(req.In)
	for len(c.dropped) < len(c.hunks) {
		c.ask()
		if !answers.Scan() {
			req.Out.Say("")
			if len(c.dropped) == 0 {
				return nil, errors.New("-p got no answer, so nothing was changed; run it in a terminal, or name the hunks as ID:N")
			}
			break
		}
		c.take(strings.ToLower(strings.TrimSpace(answers.Text())))
	}
	req.Out.Say("")
	chosen := c.chosen()
	if len(chosen) == 0 {
		req.Out.Say("Kept every hunk; nothing was changed.")
	}
	return chosen, nil
}

func printWithoutHunks(out *screen.Screen, whole []snapshot.Failure) {
	if len(whole) > 0 {
		out.Say("Not offered as hunks; %s reverses these:", screen.Inline("coco undo ID PATH"))
		printFailures(out, whole)
	}
}

// chooser is the dialogue of `coco undo -p`.
type chooser struct {
	out     *screen.Screen
	project *history.Project
	hunks   []history.Hunk
	// dropped has the answers so far. The next question is about the first hunk that has none.
	dropped []bool
	// shown is the hunk that is on the screen.
	shown history.Hunk
}

func (c *chooser) ask() {
	hunk := c.hunks[len(c.dropped)]
	if hunk.ID() != c.shown.ID() {
		c.show(hunk)
	}
	what, keys := "this hunk", "y,n,q,a,d"
	if hunk.File.IsNew {
		what = "this new file"
	} else if hunk.File.IsDeleted {
		what = "this deletion"
	}
	if len(c.dropped) > 0 {
		keys += ",k"
	}
	if len(hunk.Split()) > 1 {
		keys += ",s"
	}
	c.out.Ask("%s ", screen.Bold(string(screen.Compose("(%d/%d) Undo %s [%s,?]?", len(c.dropped)+1, len(c.hunks), what, keys))))
}

func (c *chooser) show(hunk history.Hunk) {
	c.out.Say("")
	if step, err := c.project.Step(hunk.Step); err == nil && hunk.Step != c.shown.Step {
		c.out.Say("%s", screen.Faint(text.ClipColumns(turnHeading(step.Author, ""), c.out.Width)))
		c.out.Say("%s", screen.Faint(step.Title(c.out.Width)))
	}
	c.out.Say("%s  %s", screen.Typed(hunk.ID()), screen.Bold(text.Path(history.Shown(hunk.File.Name))))
	paintPatch(c.out, hunk.Header()+"\n"+hunk.Body)
	c.shown = hunk
}

func (c *chooser) take(answer string) {
	at := len(c.dropped)
	hunk := c.hunks[at]
	switch answer {
	case "y", "yes", "n", "no":
		c.dropped = append(c.dropped, answer[0] == 'y')
	case "a", "d":
		for ; at < len(c.hunks) && c.hunks[at].File == hunk.File; at++ {
			c.dropped = append(c.dropped, answer == "a")
		}
	case "s":
		c.hunks = slices.Replace(c.hunks, at, at+1, hunk.Split()...)
	case "k":
		c.dropped = c.dropped[:max(at-1, 0)]
	case "q":
		c.hunks = c.hunks[:at]
	default:
		c.out.Say("%s", screen.Caution(patchHelp))
	}
}

func (c *chooser) chosen() (hunks []history.Hunk) {
	for at, isDropped := range c.dropped {
		if isDropped {
			hunks = append(hunks, c.hunks[at])
		}
	}
	return hunks
}
