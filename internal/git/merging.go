package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Merging is the state of a merge, a cherry-pick or a revert that has stopped for the user:
// the content of each file that git keeps for it. With none under way it is empty.
type Merging map[string]string

func mergingFiles() []string {
	return []string{"MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD"}
}

// Merging reads that state.
func (r Repo) Merging() Merging {
	state := Merging{}
	for _, name := range mergingFiles() {
		if content, err := os.ReadFile(filepath.Join(r.ws.GitDir, name)); err == nil {
			state[name] = string(content)
		}
	}
	return state
}

// SetMerging replaces it.
func (r Repo) SetMerging(state Merging) (err error) {
	for _, name := range mergingFiles() {
		path := filepath.Join(r.ws.GitDir, name)
		if content, wanted := state[name]; wanted {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o666))
		} else if failure := os.Remove(path); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
