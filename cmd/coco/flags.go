package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"coco/internal/app"
	"coco/internal/app/screen"
)

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print one JSON object") }

func strictFlag() cli.Flag { return switchFlag("strict", "exit 1 on a finding") }

func sessionFlag() cli.Flag {
	return &cli.StringFlag{Name: "session", Usage: "use the session with this `ID`"}
}

func dryRunFlag() cli.Flag { return switchFlag("dry-run", "list the changes and make none") }

func patchFlag(usage string) cli.Flag {
	return &cli.BoolFlag{Name: "patch", Aliases: []string{"p"}, Usage: usage, DisableDefaultText: true}
}

func transcriptFlag() cli.Flag {
	return &cli.StringFlag{Name: "transcript", Usage: "read this transcript `FILE` instead of a session", TakesFile: true}
}

// bareRequest is that of a command line without flags or arguments.
func bareRequest() app.Request { return app.Request{In: os.Stdin, Out: screen.Standard()} }

// request reads the flags that commands share. One that a command lacks is left at its zero value.
func request(c *cli.Context) app.Request {
	req := bareRequest()
	req.Args, req.Session, req.Transcript = c.Args().Slice(), c.String("session"), c.String("transcript")
	req.JSON, req.Strict, req.DryRun = c.Bool("json"), c.Bool("strict"), c.Bool("dry-run")
	if c.IsSet("window") {
		req.Window = new(c.String("window"))
	}
	return req
}

// action is that of a command which has only shared flags.
func action(useCase func(app.Request) error) cli.ActionFunc {
	return func(c *cli.Context) error { return useCase(request(c)) }
}
