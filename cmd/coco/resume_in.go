package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/agent/registry"
	"coco/internal/brief"
	"coco/internal/program"
	"coco/internal/task"
)

func checkResumeIn(c *cli.Context) error {
	var startable []string
	for _, adapter := range registry.All() {
		if adapter.StartArgs("") != nil {
			startable = append(startable, adapter.Name())
		}
	}
	switch {
	case !slices.Contains(startable, c.String("in")):
		return usagef("--in %q is no agent that coco can start; name one of %s, or give any other the output of `coco resume`",
			c.String("in"), strings.Join(startable, ", "))
	case c.Bool("json"):
		return usagef("--in starts an agent and prints no brief; leave out --in or --json")
	default:
		return nil
	}
}

// resumeIn opens an agent in dir, with the brief as its first prompt.
func resumeIn(name string, resumption *task.Resumption, dir string) error {
	adapter, err := registry.Named(name)
	if err != nil {
		return err
	}
	if resumption.Brief == "" {
		return errors.New("nothing to resume: this work tree has no checkpoint, and no session with a task")
	}
	args := adapter.StartArgs(resumption.FirstPrompt())
	err = program.Attach(args, dir, brief.GivenVariable+"=1")
	switch {
	case errors.Is(err, program.ErrMissing):
		return fmt.Errorf("%s is not on PATH; install %s, or name another agent", args[0], adapter.Title())
	case err != nil:
		return fmt.Errorf("%s: %w; `coco resume` prints the brief, to paste in", adapter.Title(), err)
	default:
		return nil
	}
}
