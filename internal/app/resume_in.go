package app

import (
	"errors"
	"fmt"

	"coco/internal/agent/registry"
	"coco/internal/brief"
	"coco/internal/program"
	"coco/internal/task"
)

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
