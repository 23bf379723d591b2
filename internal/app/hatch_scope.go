package app

import (
	"errors"
	"os"
	"path/filepath"

	"coco/checks/hatch"
	"coco/internal/errand"
	"coco/internal/session"
	"coco/internal/text"
)

// HatchScope shows the session's scope, after it has set it to the arguments or forgotten it.
func HatchScope(req Request, forget bool) error {
	s, err := open(req, needs{folder: inSessionsFolder})
	if err != nil {
		return err
	}
	if forget || len(req.Args) > 0 {
		if err := setScope(s, req.Args); err != nil {
			return err
		}
	}
	var globs []string
	if s.session != nil {
		globs = hatch.Scope(s.session)
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Session *string  `json:"session"`
			Scope   []string `json:"scope"`
		}{s.sessionID(), orEmpty(globs)})
	}
	req.Out.Field("Session", "%s", s.sessionLine())
	if len(globs) == 0 {
		req.Out.Field("Scope", "none; the codebase map applies, if there is one")
	}
	label := "Scope"
	for _, glob := range globs {
		req.Out.Field(label, "%s", text.Path(glob))
		label = ""
	}
	return nil
}

func setScope(s *subject, given []string) error {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return err
	}
	globs, err := hatch.ParseScope(s.ws, dir, given)
	switch {
	case err != nil:
		return UsageError{err}
	case s.session == nil:
		return errors.New("a scope belongs to a session, and none has been seen here; run `coco install`, then start the agent")
	}
	return updateSession(s, errand.Scope, globs, func(state *session.Record) { hatch.SetScope(state, globs) })
}
