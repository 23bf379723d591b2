package survey

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"coco/internal/disktest"
	"coco/internal/git"
	"coco/internal/history/store"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// site is a repository that is looked at again and again. Each look starts from the stored form of the last.
type site struct {
	Options
	t     *testing.T
	root  string
	tree  *Tree
	index []byte
}

func newSite(t *testing.T) *site {
	home := disktest.Home(t)
	s := &site{t: t, root: filepath.Join(home, "app")}
	disktest.Repository(t, s.root)
	s.Options = Options{
		Blobs: store.Open(home), LastIndex: func() ([]byte, error) { return s.index, nil }, MaxFileBytes: 100, MaxFiles: 5, Clock: time.Now,
		Includes: func(string) bool { return false }, Excludes: func(path string) bool { return path == "private/" },
		Budget: Budget{Files: 100, Bytes: 1 << 20, Time: t.Context()},
	}
	return s
}

func (s *site) path(name string) string { return filepath.Join(s.root, name) }

func (s *site) write(names ...string) {
	for _, name := range names {
		disktest.Write(s.t, s.path(name), "in "+name)
	}
}

func (s *site) look() *Result {
	s.t.Helper()
	found, err := Take(git.Open(workspace.At(s.root)), s.tree, s.Options)
	disktest.Check(s.t, err)
	if found.Index != nil {
		s.index = found.Index
	}
	var stored strings.Builder
	out := bufio.NewWriter(&stored)
	found.Tree.Encode(out)
	if err := out.Flush(); err != nil {
		s.t.Fatal(err)
	}
	s.tree = Decode(found.Tree.Marks, stored.String())
	return found
}

func (s *site) wantChanges(want string) *Result {
	s.t.Helper()
	found := s.look()
	var got []string
	for _, change := range found.Files {
		sign := "~"
		if change.IsCreation() {
			sign = "+"
		} else if change.IsDeletion() {
			sign = "-"
		}
		got = append(got, sign+string(change.Path))
	}
	if strings.Join(got, " ") != want {
		s.t.Fatalf("the look found %q, want %q", got, want)
	}
	return found
}

func TestChangesAreFoundOnce(t *testing.T) {
	s := newSite(t)
	s.write("gone/b", "touched")
	s.wantChanges("")
	s.write("a.txt", "new/c", "touched")
	disktest.Check(t, os.RemoveAll(s.path("gone")))
	found := s.wantChanges("~a.txt -gone/b +new/c")
	if before, _ := s.Blobs.Read(found.Files[1].Before.ID); string(before) != "in gone/b" || !found.Files[0].Before.Committed || len(found.Folders) != 2 {
		t.Errorf("the look held %q, and found %+v and %v", before, found.Files[0], found.Folders)
	}
	s.wantChanges("")
}

func TestWriteThatKeepsSizeAndTime(t *testing.T) {
	s := newSite(t)
	s.write("b")
	info, err := os.Stat(s.path("b"))
	disktest.Check(t, err)
	s.Clock = info.ModTime // the look comes in the same tick as the write
	s.look()
	disktest.Write(t, s.path("b"), "IN B")
	disktest.Check(t, os.Chtimes(s.path("b"), time.Time{}, info.ModTime()))
	s.wantChanges("~b")
}

func TestStagingAndRefs(t *testing.T) {
	s := newSite(t)
	s.write("b")
	disktest.Git(t, s.root, "branch", "side")
	s.look()
	disktest.Git(t, s.root, "add", "b")
	disktest.Git(t, s.root, "branch", "-D", "side")
	found := s.wantChanges("")
	if len(found.Staging) != 1 || found.Staging[0].Path != "b" || len(found.Refs) != 1 || found.Refs[0].After != "" {
		t.Errorf("the look found %+v and %+v", found.Staging, found.Refs)
	}
}

func TestWhatIsLeftOutHasAReason(t *testing.T) {
	s := newSite(t)
	s.write("node_modules/a", "tagged/CACHEDIR.TAG", "private/a", "ignored/a")
	for i := range 10 {
		s.write(fmt.Sprint("crowd/", i))
	}
	disktest.Write(t, s.path(".gitignore"), "ignored\ncrowd\n")
	disktest.Write(t, s.path("large"), strings.Repeat("x", 101))
	s.look()
	for name, want := range map[string]snapshot.LeftOut{
		"node_modules/a": Rebuildable, "tagged/CACHEDIR.TAG": Rebuildable, "private/a": Excluded, "crowd/9": TooMany, "ignored/a": "",
	} {
		if got := s.tree.ClosedAbove(name); got != want {
			t.Errorf("above %s the reason is %q, want %q", name, got, want)
		}
	}
	if large, ignored := s.tree.At("large"), s.tree.At("ignored/a"); large.LeftOut != TooLarge || !ignored.Ignored || !s.Blobs.Has(ignored.ID) {
		t.Errorf("the look has %+v and %+v", large, ignored)
	}
}

func TestFirstCopyPastTheBudgetIsNoChange(t *testing.T) {
	s := newSite(t)
	s.write("b")
	budget := s.Budget
	s.Budget.Files, s.Budget.Bytes = 0, 0
	s.look()
	if !s.tree.IsBehind || s.tree.At("b").LeftOut != NotYet {
		t.Fatalf("with no budget the look has %+v", s.tree.At("b"))
	}
	s.Budget, s.Retry = budget, true
	s.wantChanges("")
	if s.tree.IsBehind || !s.Blobs.Has(s.tree.At("b").ID) {
		t.Errorf("after a retry the look has %+v", s.tree.At("b"))
	}
}
