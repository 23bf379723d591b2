package app

import (
	"cmp"

	"coco/recovery"
)

// Checkpoint saves the uncommitted files and the task. With full it also shows the watch summary.
func Checkpoint(req Request, options recovery.Options, full bool) error {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if err != nil {
		return err
	}
	options, err = completeOptions(s, options)
	if err != nil {
		return err
	}
	checkpoint, err := s.site().Checkpoint(options)
	switch {
	case checkpoint == nil:
		return err
	case req.JSON:
		return cmp.Or(req.Out.JSON(struct {
			Session *string `json:"session"`
			*checkpointJSON
		}{s.sessionID(), newCheckpointJSON(checkpoint)}), err)
	}
	req.Out.Field("Session", "%s", s.sessionLine())
	printInterrupted(req.Out, s.site())
	printCheckpoint(req.Out, checkpoint)
	printSkipped(req.Out, checkpoint.Skipped)
	printHomeNote(s)
	printLoss(req.Out, checkpoint.Loss)
	if full && !s.byAgent {
		req.Out.Say("")
		printWatchSummary(s)
	}
	return err
}

// Commit commits the uncommitted work, after a snapshot.
func Commit(req Request, options recovery.Options) error {
	s, err := open(req, needs{folder: inRepository, rescue: true})
	if err != nil {
		return err
	}
	options, err = completeOptions(s, options)
	if err != nil {
		return err
	}
	saved, err := s.site().Commit(options)
	switch {
	case err != nil && saved.Commit == nil && saved.Checkpoint == nil:
		return err
	case req.JSON:
		return cmp.Or(req.Out.JSON(struct {
			Session *string `json:"session"`
			savedJSON
		}{s.sessionID(), newSavedJSON(saved)}), err)
	}
	printSaved(s, saved)
	return err
}
