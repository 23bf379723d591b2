package main

import "github.com/urfave/cli/v2"

func ctxCommands() []*cli.Command { return nil }
