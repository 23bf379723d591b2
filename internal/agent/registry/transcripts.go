package registry

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/agent"
)

// AllTranscripts lists every agent's transcripts, whatever their folder, and opens none.
func AllTranscripts(env agent.Env) (paths []string) {
	for _, adapter := range All() {
		paths = append(paths, adapter.Transcripts(env)...)
	}
	return paths
}

// LatestTranscripts lists the last few transcripts of main sessions that any agent started in one
// of these folders, the last written first. The name of the folder that a client files them in
// proves nothing: shop-api and shop_api get the same one.
func LatestTranscripts(env agent.Env, dirs ...string) (found []string) {
	const enough = 5
	for _, path := range agent.NewestFirst(AllTranscripts(env)) {
		header, _ := ReadHeader(path) // a file that cannot be read names no folder
		if header.Adapter == nil || header.SubAgent {
			continue
		}
		began := func(dir string) bool {
			if header.Dir == "" {
				return header.Adapter.FiledUnder(dir, path, env)
			}
			return isSameFolder(header.Dir, dir)
		}
		if slices.ContainsFunc(dirs, began) {
			found = append(found, path)
		}
		if len(found) == enough {
			break
		}
	}
	return found
}

// isSameFolder sees through symlinks, and through other spellings where the disk folds names.
func isSameFolder(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// TranscriptOf returns the one transcript that is named after a session's id, or its start, or "".
func TranscriptOf(env agent.Env, id string) string {
	const shortest, inEveryName = 4, 8 // some clients name the file after the id's start only
	if len(id) < shortest {
		return ""
	}
	all := AllTranscripts(env)
	for _, start := range []string{id, id[:min(len(id), inEveryName)]} {
		named := slices.DeleteFunc(slices.Clone(all), func(path string) bool {
			return !strings.Contains(filepath.Base(path), start) && !strings.HasPrefix(filepath.Base(filepath.Dir(path)), start)
		})
		if len(named) == 1 {
			return named[0]
		}
	}
	return ""
}

// ReadHeader reads the start of any agent's transcript.
func ReadHeader(path string) (agent.Header, error) { return agent.ReadHeader(All(), path) }

// Replay reads a whole transcript of any agent; see agent.Replay.
func Replay(transcript io.Reader, visit func(agent.Adapter, agent.Event)) (agent.Streamed, error) {
	return agent.Replay(All(), transcript, visit)
}
