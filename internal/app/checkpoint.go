package app

import (
	"cmp"

	"coco/recovery"
)

// CheckpointOptions are the flags that only `coco checkpoint` has.
type CheckpointOptions struct {
	Full bool   // also shows the watch summary
	To   string // the task file to write, or ""
}

// Checkpoint saves the uncommitted files and the task.
func Checkpoint(req Request, options recovery.Options, own CheckpointOptions) error {
	if own.To != "" {
		if err := recovery.CheckDestination(own.To); err != nil {
			return err
		}
	}
	s, err := openToSave(req, &options)
	if err != nil {
		return err
	}
	checkpoint, err := s.site().Checkpoint(options)
	var sent *recovery.Sent
	if err == nil && own.To != "" {
		sent, err = send(s, checkpoint, own.To, options.Include)
	}
	switch {
	case checkpoint == nil:
		return err
	case req.JSON:
		return cmp.Or(req.Out.JSON(struct {
			Session *string `json:"session"`
			*checkpointJSON
			File *sentJSON `json:"file"`
		}{s.sessionID(), newCheckpointJSON(checkpoint), newSentJSON(sent, own.To)}), err)
	}
	req.Out.Field("Session", "%s", s.sessionLine())
	printInterrupted(req.Out, s.site())
	printCheckpoint(req.Out, checkpoint)
	printSkipped(req.Out, checkpoint.Skipped)
	printHomeNote(s)
	printLoss(req.Out, checkpoint.Loss)
	if sent != nil {
		printSent(req.Out, sent, own.To)
	}
	if own.Full && !s.byAgent {
		req.Out.Say("")
		printWatchSummary(s)
	}
	return err
}

// Commit commits the uncommitted work, after a snapshot.
func Commit(req Request, options recovery.Options) error {
	s, err := openToSave(req, &options)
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
