package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func twoFiles(t *testing.T) (draft, state string) {
	t.Helper()
	dir := t.TempDir()
	draft, state = filepath.Join(dir, "draft"), filepath.Join(dir, "state")
	if err := errors.Join(os.WriteFile(draft, nil, 0o600), os.WriteFile(state, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	return draft, state
}

func TestARenameWaitsForAReader(t *testing.T) {
	draft, state := twoFiles(t)
	reader, err := os.Open(state)
	if err != nil {
		t.Fatal(err)
	}
	tries := 0
	err = WhenFree(func() error {
		if tries++; tries == 3 {
			_ = reader.Close()
		}
		return os.Rename(draft, state)
	})
	if err != nil || tries < 3 {
		t.Errorf("the rename ended with %v after %d tries, want success once the reader had gone", err, tries)
	}
}

func TestAnExclusiveRenameReplacesNothing(t *testing.T) {
	draft, state := twoFiles(t)
	if err := RenameExclusive(draft, state); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a rename onto a file ended with %v", err)
	}
	if err := errors.Join(os.Remove(state), RenameExclusive(draft, state)); err != nil {
		t.Error(err)
	}
}
