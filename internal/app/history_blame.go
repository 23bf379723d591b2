package app

import (
	"fmt"
	"strconv"
	"strings"

	"coco/internal/app/screen"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

// Blame says of each line of a file which step wrote it, and on whose prompt.
func Blame(req Request) error {
	s, err := findHistory(req)
	if err != nil {
		return err
	}
	project, err := s.project()
	if err != nil {
		return err
	}
	names, err := history.NamesOf(project.Home.Root(), req.Args)
	if err != nil {
		return err
	}
	lines, err := project.Blame(names[0])
	if err != nil {
		return err
	}
	if req.JSON {
		return req.Out.JSON(struct {
			File  string          `json:"file"`
			Lines []blameLineJSON `json:"lines"`
		}{names[0], newBlameJSON(lines)})
	}
	return s.paged(func() error {
		printBlame(req.Out, lines)
		return nil
	})
}

// blameColumns is the columns before a line's number.
type blameColumns struct{ id, author, why string }

func blameOf(line history.BlamedLine) blameColumns {
	switch step := line.Step; {
	case step != nil && step.By == history.ByAgent:
		return blameColumns{step.ID, agentTitle(step.Agent), session.Headline(step.Prompt, 200)}
	case step != nil:
		return blameColumns{id: step.ID, author: "you"}
	case line.Commit != nil:
		return blameColumns{git.Short(line.Commit.ID), text.Line(line.Commit.Author), secret.Shown(text.Line(line.Commit.Subject))}
	default:
		return blameColumns{why: "older than the history"}
	}
}

func printBlame(out *screen.Screen, lines []history.BlamedLine) {
	const widestAuthor, usualCode = 14, 60
	var idWidth, authorWidth, whyWidth int
	origins := make([]blameColumns, len(lines))
	for at, line := range lines {
		if at > 0 && line.Step == lines[at-1].Step && line.Commit == lines[at-1].Commit {
			origins[at] = origins[at-1]
			continue
		}
		o := blameOf(line)
		origins[at] = o
		idWidth, authorWidth, whyWidth = max(idWidth, len(o.id)), max(authorWidth, text.Columns(o.author)), max(whyWidth, text.Columns(o.why))
	}
	authorWidth = min(authorWidth, widestAuthor)
	whyWidth = min(whyWidth, max(out.Width-usualCode-idWidth-authorWidth, 22), 50)
	fit := func(s string, width int) string {
		s = text.ClipColumns(s, max(width, 1))
		return s + strings.Repeat(" ", max(width-text.Columns(s), 0))
	}
	for at, line := range lines {
		o := origins[at]
		id, rest := screen.Faint(fit(o.id, idWidth)), screen.Faint(fit(o.author, authorWidth)+"  "+fit(o.why, whyWidth))
		if line.Step != nil {
			id, rest = screen.Typed(fit(o.id, idWidth)), screen.Compose("%s  %s", fit(o.author, authorWidth), fit(o.why, whyWidth))
		}
		out.Say("%s %s %s %s", id, rest, screen.Faint(fmt.Sprintf("%*d", len(strconv.Itoa(len(lines)))+1, at+1)), line.Text)
	}
}

type blameLineJSON struct {
	Number  int          `json:"number"`
	Text    string       `json:"text"`
	Step    *string      `json:"step"`
	By      *history.Who `json:"by"`
	Session *string      `json:"session"`
	Turn    *int         `json:"turn"`
	Prompt  *string      `json:"prompt"`
	Commit  *string      `json:"commit"`
}

func newBlameJSON(lines []history.BlamedLine) []blameLineJSON {
	list := make([]blameLineJSON, len(lines))
	mask := maskingOnce()
	for at, line := range lines {
		encoded := blameLineJSON{Number: at + 1, Text: line.Text}
		if step := line.Step; step != nil {
			encoded.Step, encoded.By, encoded.Session = &step.ID, &step.By, orNull(step.Session)
			encoded.Turn, encoded.Prompt = orNull(step.Turn), orNull(mask(step.Prompt))
		}
		if line.Commit != nil {
			encoded.Commit = &line.Commit.ID
		}
		list[at] = encoded
	}
	return list
}

// maskingOnce is secret.Mask for texts that come again and again, as a turn's prompt does.
func maskingOnce() func(string) string {
	masked := map[string]string{}
	return func(s string) string {
		if _, isKnown := masked[s]; !isKnown {
			masked[s] = secret.Mask(s)
		}
		return masked[s]
	}
}
