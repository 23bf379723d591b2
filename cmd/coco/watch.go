package main

import "github.com/urfave/cli/v2"

func watchCommands() []*cli.Command { return nil }
