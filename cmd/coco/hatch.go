package main

import "github.com/urfave/cli/v2"

func hatchCommands() []*cli.Command { return nil }
