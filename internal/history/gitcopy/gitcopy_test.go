package gitcopy

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"coco/internal/disktest"
	"coco/internal/git"
	"coco/internal/workspace"
)

// copied is a repository with a branch and a stash, and its copy.
type copied struct {
	Copy
	t          *testing.T
	root, side string
	repo       git.Repo
}

// inBothWays runs a test with a copy that links the objects, and with one that packs them, as on another disk.
func inBothWays(t *testing.T, test func(c copied)) {
	for _, way := range []string{"linked", "packed"} {
		t.Run(way, func(t *testing.T) {
			home := disktest.Home(t)
			c := copied{Copy: Copy{filepath.Join(home, "copy")}, t: t, root: filepath.Join(home, "app")}
			disktest.Repository(t, c.root)
			c.side = c.git("commit-tree", "-p", "HEAD", "-m", "Aside", "HEAD^{tree}")
			c.git("branch", "side", c.side)
			disktest.Write(t, filepath.Join(c.root, "a.txt"), "stashed\n")
			c.git("stash", "-q")
			if way == "packed" {
				disktest.Write(t, c.path(packedFile), "")
			}
			c.repo = git.Open(workspace.At(c.root))
			disktest.Check(t, c.Update(t.Context(), c.repo, false))
			test(c)
		})
	}
}

func (c copied) git(args ...string) string {
	c.t.Helper()
	return disktest.Git(c.t, c.root, args...)
}

func TestPutBack(t *testing.T) {
	inBothWays(t, func(c copied) {
		describe := func() string { return c.git("for-each-ref") + c.git("stash", "list") + c.git("status", "-sb") }
		want, gitDir := describe(), filepath.Join(c.root, ".git")
		disktest.Check(c.t, os.RemoveAll(gitDir))
		disktest.Check(c.t, c.PutBack(gitDir, ".", false))
		c.git("fsck")
		if got := describe(); got != want {
			c.t.Errorf("the repository is\n%s\nwant\n%s", got, want)
		}
	})
}

func TestPrunedCommitStaysWhileItIsWanted(t *testing.T) {
	inBothWays(t, func(c copied) {
		pruneSide := func(wanted ...string) bool {
			c.git("update-ref", "-d", "refs/heads/side")
			c.git("gc", "-q", "--prune=now")
			disktest.Check(c.t, c.Prune(c.t.Context(), c.repo, wanted))
			had, err := GiveBack(c.repo, []string{c.Dir}, []string{c.side})
			disktest.Check(c.t, err)
			return slices.Contains(had, c.side)
		}
		if !pruneSide(c.side) || c.git("log", "-1", "--format=%s", c.side) != "Aside" {
			c.t.Fatal("a commit that was wanted did not come back")
		}
		if pruneSide() {
			c.t.Error("a commit that nobody wants is still held")
		}
	})
}
