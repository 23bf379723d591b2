package app

import (
	"fmt"

	"coco/checks/hatch"
	"coco/internal/app/screen"
)

type hatchPostJSON struct {
	Session  *string  `json:"session"`
	Platform string   `json:"platform"`
	Issue    int      `json:"issue"`
	Comment  string   `json:"comment"`
	Commands []string `json:"commands"`
	Sent     bool     `json:"sent"`
	// Remaining are the commands that have yet to be run.
	Remaining []string `json:"remaining"`
}

// PostOptions are the flags of `coco hatch post`.
type PostOptions struct {
	Answers     hatch.Answers
	WithPrompts bool
	Partial     bool
	Send        bool
}

// HatchPost shows, or sends, a progress comment for an issue.
func HatchPost(req Request, options PostOptions) error {
	s, err := open(req, needs{folder: inSessionsFolder})
	if err != nil {
		return err
	}
	progress, err := hatchSubject(s).Progress(options.Answers, options.WithPrompts)
	if err != nil {
		return err
	}
	post, err := progress.Post(options.Partial)
	if err != nil {
		return err
	}
	for _, fault := range post.Warnings {
		req.Out.Warn(fault)
	}
	commands := post.Commands()
	remaining := commands
	var sendErr error
	if options.Send {
		remaining, sendErr = post.Send()
	}
	if req.JSON {
		err = req.Out.JSON(hatchPostJSON{s.sessionID(), post.Platform, post.Issue, post.Comment, commands, len(remaining) == 0, orEmpty(remaining)})
	} else {
		printPost(req.Out, post.Comment, len(commands), remaining, options.Send)
	}
	if sendErr != nil {
		return fmt.Errorf("%w; the commands that remain are printed, to run by hand", sendErr)
	}
	return err
}

func printPost(out *screen.Screen, comment string, commands int, remaining []string, sending bool) {
	out.Say("%s", comment)
	switch {
	case len(remaining) == 0:
		out.Say("%s", screen.Good("Sent."))
	case !sending:
		out.Say("%s", screen.Bold("Nothing was sent. With --send, coco runs:"))
	case len(remaining) < commands:
		out.Say("%s", screen.Bold("The comment was sent. Still to run:"))
	default:
		out.Say("%s", screen.Bold("The comment was not sent. To send it, run:"))
	}
	for _, command := range remaining {
		out.Say("%s", screen.Typed(command))
	}
}
