package main

import (
	"strconv"

	"github.com/urfave/cli/v2"

	"coco/internal/app"
	"coco/internal/workspace"
)

// turnValue is --turn, whose number may be left out. It is "true" then.
type turnValue string

func turnFlag(usage string) cli.Flag {
	return &cli.GenericFlag{Name: "turn", Usage: usage, Value: new(turnValue)}
}

// IsBoolFlag has package flag take it without a value.
func (t *turnValue) IsBoolFlag() bool { return true }

func (t *turnValue) String() string { return string(*t) }

func (t *turnValue) Set(value string) error {
	*t = turnValue(value)
	return nil
}

// turnOf takes the number of `--turn N` out of the arguments. A file of that name stays one, and --turn=N gets past it.
func turnOf(c *cli.Context, req *app.Request) (isSet bool, number int, err error) {
	value, first := c.String("turn"), c.Args().First()
	if _, err := strconv.Atoi(first); value == "true" && err == nil && !workspace.Exists(first) {
		value, req.Args = first, req.Args[1:]
	}
	if value == "" || value == "false" || value == "true" {
		return value == "true", 0, nil
	}
	if number, _ = strconv.Atoi(value); number < 1 {
		return false, 0, app.Usagef("--turn takes a turn's number, which counts from 1; `coco history` shows them")
	}
	return true, number, nil
}
