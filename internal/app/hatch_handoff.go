package app

import (
	"coco/checks/hatch"
)

// HandoffOptions are the flags of `coco hatch handoff`.
type HandoffOptions struct {
	Answers     hatch.Answers
	WithPrompts bool
	To          string
	Force       bool
}

// HatchHandoff writes the task down for a fresh agent.
func HatchHandoff(req Request, options HandoffOptions) error {
	s, err := open(req, needs{folder: inSessionsFolder, session: recordedOrTranscript})
	if err != nil {
		return err
	}
	progress, err := hatchSubject(s).Progress(options.Answers, options.WithPrompts)
	if err != nil {
		return err
	}
	written, err := progress.WriteHandoff(options.To, options.Force)
	if err != nil {
		return err
	}
	if req.JSON {
		return req.Out.JSON(struct {
			Session *string     `json:"session"`
			Path    string      `json:"path"`
			Level   hatch.Level `json:"level"`
		}{s.sessionID(), written, progress.Level})
	}
	req.Out.Field("Session", "%s", s.sessionLine())
	req.Out.Field("Level", "%s", hatchTint(progress.Level)(progress.Level.Title()))
	req.Out.Say("Wrote %s", written)
	req.Out.Say("Give that file to the next agent as its task.")
	return nil
}
