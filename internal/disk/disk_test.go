package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"coco/internal/disktest"
)

// pair makes two files that hold their own names.
func pair(t *testing.T) (a, b string) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	disktest.Check(t, err)
	a, b = filepath.Join(dir, "Alpha"), filepath.Join(dir, "Beta")
	disktest.Write(t, a, "Alpha")
	disktest.Write(t, b, "Beta")
	return a, b
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s has %q (%v), want %q", filepath.Base(path), got, err, want)
	}
}

func TestCopyIsItsOwnFileAndReplacesNothing(t *testing.T) {
	a, b := pair(t)
	if err := Copy(a, b); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a copy onto a file gave %v", err)
	}
	wantContent(t, b, "Beta")
	disktest.Check(t, Copy(a, a+"2"))
	disktest.Write(t, a, "written in place")
	wantContent(t, a+"2", "Alpha")
}

func TestRenamesLoseNothing(t *testing.T) {
	a, b := pair(t)
	if RenameExclusive(a, b) == nil {
		t.Fatal("a rename replaced a file")
	}
	if Exchange(a, b) == nil { // not every disk can
		a, b = b, a
	}
	wantContent(t, a, "Alpha")
	wantContent(t, b, "Beta")
}

func TestSpellerGivesTheListedName(t *testing.T) {
	a, _ := pair(t)
	lower := filepath.Join(filepath.Dir(a), "alpha")
	want := lower
	if _, err := os.Lstat(lower); err == nil { // the disk folds names
		want = a
	}
	if got := new(Speller).Real(lower); got != want {
		t.Errorf("the real path is %s, want %s", got, want)
	}
}

func TestSpellerFollowsOnlyLinksAbove(t *testing.T) {
	a, _ := pair(t)
	link := filepath.Join(filepath.Dir(a), "link")
	disktest.Symlink(t, ".", link)
	var speller Speller
	if through, itself := speller.Real(filepath.Join(link, "Alpha")), speller.Real(link); through != a || itself != link {
		t.Errorf("the real paths are %s and %s", through, itself)
	}
}
