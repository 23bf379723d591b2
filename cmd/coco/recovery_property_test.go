package main

import (
	"flag"
	"io/fs"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// awkwardNames overlap, so that files and folders take each other's place.
var awkwardNames = []string{
	"a", "b.txt", "dir", "dir/x", "dir/sub/y", "with space", "line\nbreak", "-dash", "ünï/çode", `quo"te\`, ":colon", "star*", "caf\xe9",
}

var awkwardContent = rapid.OneOf(
	rapid.SampledFrom([]string{"", "one\n", "one\ntwo\n", "one\r\ntwo\r\n", "mixed\r\nends\n", "no newline", "\x00\x01binary\r\n"}),
	rapid.StringMatching(`[ab\r\n]{1,12}`),
)

// disturb does a few random things that people do to a work tree and its index.
func disturb(t *rapid.T, tree *testTree, steps int) {
	for range rapid.IntRange(1, steps).Draw(t, "steps") {
		name := rapid.SampledFrom(awkwardNames).Draw(t, "name")
		attempt := func(args ...string) { _, _ = tree.try("git", append([]string{"--literal-pathspecs"}, args...)...) }
		switch rapid.SampledFrom([]string{"write", "write", "write", "stage", "stage", "link", "delete", "untrack", "intend", "rename"}).Draw(t, "step") {
		case "write":
			tree.write(name, awkwardContent.Draw(t, "content"), rapid.SampledFrom([]fs.FileMode{0o644, 0o644, 0o755}).Draw(t, "mode"))
		case "stage":
			tree.write(name, awkwardContent.Draw(t, "content"), 0o644)
			tree.git("add", "--", name)
		case "link":
			tree.clear(name)
			tree.check(os.Symlink(rapid.SampledFrom([]string{"a", "nowhere", "b.txt"}).Draw(t, "target"), tree.path(name)))
		case "delete":
			tree.clear(name)
		case "untrack":
			attempt("rm", "-r", "--cached", "--force", "--", name)
		case "intend":
			attempt("add", "--intent-to-add", "--", name)
		case "rename":
			attempt("mv", "--", name, rapid.SampledFrom(awkwardNames).Draw(t, "to"))
		}
	}
}

// Pass -rapid.checks and -rapid.seed for a longer or a different run.
func TestNothingIsLost(t *testing.T) {
	for name, value := range map[string]string{"rapid.checks": "25", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if setting := flag.Lookup(name); setting.Value.String() == setting.DefValue {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Parallel()
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		work, err := os.MkdirTemp(parent, "")
		tree := newTestTree(t, work)
		tree.check(err)
		tree.git("config", "core.autocrlf", rapid.SampledFrom([]string{"false", "false", "true", "input"}).Draw(t, "autocrlf"))
		if rapid.IntRange(0, 5).Draw(t, "unborn") > 0 {
			disturb(t, tree, 8)
			tree.git("add", "--all")
			tree.git("commit", "-q", "--allow-empty", "-m", "Start")
		}
		disturb(t, tree, 10)
		original := tree.state()

		index, _ := os.ReadFile(tree.path(".git/index"))
		tree.coco("checkpoint")
		if after, _ := os.ReadFile(tree.path(".git/index")); string(after) != string(index) {
			t.Fatalf("checkpoint rewrote the index")
		}
		tree.wantState(original, "checkpoint")

		tree.git("reset", "-q", "--hard")
		tree.git("clean", "-q", "-f", "-d")
		if rapid.Bool().Draw(t, "later work") {
			disturb(t, tree, 4)
		}
		tree.git("gc", "-q", "--prune=now")
		wrecked := tree.state()
		tree.coco("recover", "restore")
		tree.wantState(original, "restore")
		if wrecked != original {
			tree.coco("recover", "undo")
			tree.wantState(wrecked, "undoing the restore")
			tree.coco("recover", "restore")
		}

		if strings.Contains(tree.coco("recover", "commit"), "Committed") {
			if left := tree.git("diff", "HEAD", "--raw") + tree.git("ls-files", "--others", "--exclude-standard", "--exclude=.cocoplus"); left != "" {
				t.Fatalf("the commit left out\n%s", left)
			}
			tree.coco("recover", "undo")
		}
		tree.wantState(original, "commit and undo")
		tree.wantSound()
	})
}
