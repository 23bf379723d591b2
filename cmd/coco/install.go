package main

import "github.com/urfave/cli/v2"

func installCommands() []*cli.Command { return nil }
