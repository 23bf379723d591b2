package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestRenameKnowsAFileThatIsOpen(t *testing.T) {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	if err := errors.Join(root.WriteFile("state", nil, 0o600), root.WriteFile("draft", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(filepath.Join(dir, "state"))
	if err != nil {
		t.Fatal(err)
	}
	if err := Rename(root, "draft", "state"); !isHeldOpen(err) {
		t.Errorf("a rename onto an open file ended with %v, which is not waited out", err)
	}
	if err := errors.Join(reader.Close(), Rename(root, "draft", "state")); err != nil {
		t.Error(err)
	}
}
