package recovery

import (
	"coco/internal/notes"
	"coco/internal/workspace"
)

func (s Site) hasCheckpoint() bool {
	header, _, err := notes.ReadCheckpoint(s.Workspace.Path(workspace.CheckpointNote))
	return err == nil && !header.Date.Before(s.since()) && (header.Session == "" || s.Session == nil || header.Session == s.sessionID())
}
