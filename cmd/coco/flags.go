package main

import "github.com/urfave/cli/v2"

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print one JSON object") }

func strictFlag() cli.Flag { return switchFlag("strict", "exit 1 on a finding") }

func sessionFlag() cli.Flag {
	return &cli.StringFlag{Name: "session", Usage: "use the session with this `ID`"}
}

// strictly ends a command that has found something as --strict asks.
func strictly(c *cli.Context, found bool) error {
	if found && c.Bool("strict") {
		return errFindings
	}
	return nil
}
