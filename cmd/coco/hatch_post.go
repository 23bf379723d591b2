package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

func hatchPostCommand() *cli.Command {
	return &cli.Command{
		Name:  "post",
		Usage: "show, or send, a progress comment for an issue",
		Description: "Prints the comment and the gh, glab or az commands for the configured platform.\n" +
			"Nothing leaves the machine without --send.\n\n" +
			"Example: coco hatch post --issue 42 --partial",
		Flags: append(progressFlags(),
			issueFlag("the issue or work item, by its number `N`"),
			switchFlag("partial", "mark it PARTIAL, and back to Ready"),
			switchFlag("send", "run the commands"),
			sessionFlag(), jsonFlag(),
		),
		Action: runHatchPost,
	}
}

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

func runHatchPost(c *cli.Context) error {
	if !c.IsSet("issue") {
		return usagef("no issue is named; give its number with --issue N")
	}
	s, progress, err := openProgress(c)
	if err != nil {
		return err
	}
	post, err := progress.Post(c.Bool("partial"))
	if err != nil {
		return err
	}
	for _, fault := range post.Warnings {
		warn(fault)
	}
	commands := post.Commands()
	remaining := commands
	var sendErr error
	if c.Bool("send") {
		remaining, sendErr = post.Send()
	}
	if c.Bool("json") {
		err = printJSON(hatchPostJSON{s.sessionID(), post.Platform, post.Issue, post.Comment, commands, len(remaining) == 0, orEmpty(remaining)})
	} else {
		printPost(post.Comment, len(commands), remaining, c.Bool("send"))
	}
	if sendErr != nil {
		return fmt.Errorf("%w; the commands that remain are printed, to run by hand", sendErr)
	}
	return err
}

func printPost(comment string, commands int, remaining []string, sending bool) {
	say("%s", comment)
	switch {
	case len(remaining) == 0:
		say("%s", good("Sent."))
	case !sending:
		say("%s", bold("Nothing was sent. With --send, coco runs:"))
	case len(remaining) < commands:
		say("%s", bold("The comment was sent. Still to run:"))
	default:
		say("%s", bold("The comment was not sent. To send it, run:"))
	}
	for _, command := range remaining {
		say("%s", typed(command))
	}
}
