package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
	"coco/internal/errand"
	"coco/internal/session"
	"coco/internal/text"
)

func hatchScopeCommand() *cli.Command {
	return &cli.Command{
		Name:      "scope",
		Usage:     "say which files the session's task is about",
		ArgsUsage: "[GLOB...]",
		Description: "Globs, files and folders replace the session's scope; without any, it is shown.\n" +
			"They are taken from the present folder.\n\n" +
			"Example: coco hatch scope 'src/auth/**' docs/auth.md",
		Flags:  []cli.Flag{switchFlag("clear", "forget the scope"), sessionFlag(), jsonFlag()},
		Action: runHatchScope,
	}
}

func runHatchScope(c *cli.Context) error {
	if c.Bool("clear") && c.Args().Present() {
		return usagef("--clear takes no globs; give one or the other")
	}
	s, err := openFolderSubject(c)
	if err != nil {
		return err
	}
	if c.Bool("clear") || c.Args().Present() {
		if err := s.setScope(c.Args().Slice()); err != nil {
			return err
		}
	}
	var globs []string
	if s.session != nil {
		globs = hatch.Scope(s.session)
	}
	if c.Bool("json") {
		return printJSON(struct {
			Session *string  `json:"session"`
			Scope   []string `json:"scope"`
		}{s.sessionID(), orEmpty(globs)})
	}
	field("Session", "%s", s.sessionLine())
	if len(globs) == 0 {
		field("Scope", "none; the codebase map applies, if there is one")
	}
	label := "Scope"
	for _, glob := range globs {
		field(label, "%s", text.Path(glob))
		label = ""
	}
	return nil
}

func (s *subject) setScope(typed []string) error {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return err
	}
	globs, err := hatch.ParseScope(s.ws, dir, typed)
	switch {
	case err != nil:
		return usageError{err}
	case s.session == nil:
		return errors.New("a scope belongs to a session, and none has been seen here; run `coco install`, then start the agent")
	}
	return updateSession(s, errand.Scope, globs, func(state *session.Record) { hatch.SetScope(state, globs) })
}
