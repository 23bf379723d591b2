package roster

import (
	"encoding/json"
	"slices"

	"coco/internal/session"
	"coco/internal/workspace"
)

// The cache spares reading a transcript again while it has not changed. It is
// kept only where there is a state folder already, and may be lost at any time.
const cacheVersion = 2

type cache struct {
	Version     int           `json:"version"`
	Transcripts []*transcript `json:"transcripts"`
}

func openState() (*workspace.Folder, error) {
	dir, err := workspace.StateDir()
	if err != nil {
		return nil, err
	}
	return workspace.OpenPrivate(dir)
}

func readCache() map[string]*transcript {
	state, err := openState()
	if err != nil {
		return nil
	}
	defer state.Close()
	var stored cache
	content, _ := state.ReadFile(session.TranscriptCache)
	if json.Unmarshal(content, &stored) != nil || stored.Version != cacheVersion {
		return nil
	}
	byPath := map[string]*transcript{}
	for _, file := range stored.Transcripts {
		if file != nil {
			byPath[file.Path] = file
		}
	}
	return byPath
}

// writeCache leaves out a session whose state will still change with time alone.
func writeCache(files []*transcript, before map[string]*transcript) {
	files = slices.DeleteFunc(files, func(file *transcript) bool {
		if file.Row == nil {
			return false
		}
		return file.Row.State == session.Working || file.Row.State == session.Waiting || file.Row.Standing == session.Asking
	})
	if len(files)+len(before) == 0 {
		return
	}
	state, err := openState()
	if err != nil {
		return
	}
	defer state.Close()
	if content, err := json.Marshal(cache{cacheVersion, files}); err == nil {
		_ = state.WriteFile(session.TranscriptCache, content)
	}
}
