package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

// statesPerRepository is how many states are drawn, each from the last, in one check.
const statesPerRepository = 5

// Pass -rapid.checks and -rapid.seed for a longer or a different run.
func TestNothingIsLost(t *testing.T) {
	for name, value := range map[string]string{"rapid.checks": "12", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		setting := flag.Lookup(name)
		if setting.Value.String() != setting.DefValue {
			continue
		}
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	t.Parallel()
	parent := t.TempDir()
	var states atomic.Int64
	rapid.Check(t, func(t *rapid.T) {
		work, err := os.MkdirTemp(parent, "")
		defer func() { _ = os.RemoveAll(work) }()
		tree := drawnTree{newTestTree(t, work), t}
		tree.check(err)
		tree.begin()
		for range statesPerRepository {
			tree.disturb(6)
			if tree.oneIn(3, "commit") {
				tree.checkCommit()
			} else {
				tree.checkRestore()
			}
			states.Add(1)
		}
		tree.wantSound()
	})
	t.Logf("%d states", states.Load())
}

// checkRestore makes a checkpoint, wrecks the work, and restores it.
func (r drawnTree) checkRestore() {
	original, index := r.observe(), r.read(".git/index")
	saved := original.visible(r.ignoreRules())
	r.coco("checkpoint")
	if r.read(".git/index") != index || !maps.Equal(r.disk(), original.files) {
		r.t.Fatalf("checkpoint changed the index or the files")
	}
	r.wreck()
	wrecked := r.observe()
	spared := maps.Clone(wrecked.files) // what no snapshot may hold, a restore may not delete
	for name := range wrecked.visible(r.ignoreRules()) {
		delete(spared, name)
	}
	if r.oneIn(6, "writer") {
		r.checkWriter("recover", "restore", "--force")
		return
	}
	changed := strings.Contains(r.coco("recover", "restore", "--force"), "coco undo --own")
	restored := r.observe()
	for name, want := range saved {
		if restored.files[name] != want {
			r.t.Fatalf("after restore %q is %q, want %q", name, restored.files[name], want)
		}
	}
	for name, file := range restored.visible(r.ignoreRules()) {
		if _, existed := original.files[name]; !existed && spared[name] != file {
			r.t.Fatalf("restore left %q, which came later", name)
		}
	}
	if !maps.Equal(restored.staging, original.staging) || restored.head != original.head {
		r.t.Fatalf("after restore the staging is\n%q\nwant\n%q", restored.staging, original.staging)
	}
	for name := range restored.staging {
		if (original.skipWorktree[name] || wrecked.skipWorktree[name]) && !restored.skipWorktree[name] {
			r.t.Fatalf("restore dropped the flag of %q", name)
		}
	}
	if changed {
		r.coco("recover", "undo")
		restored = r.observe()
	}
	r.wantSame(restored, wrecked, "undoing the restore")
}

// checkCommit commits the work and takes that back.
func (r drawnTree) checkCommit() {
	if r.oneIn(6, "writer") {
		r.checkWriter("recover", "commit")
		return
	}
	original := r.observe()
	if strings.Contains(r.coco("recover", "commit"), "Committed") {
		committed := r.observe()
		for name := range original.visible(r.ignoreRules()) {
			if committed.staging[name] == "" {
				r.t.Fatalf("the commit left out %q", name)
			}
		}
		for name := range strings.SplitSeq(r.git("diff", "HEAD", "--name-only", "-z"), "\x00") {
			if name != "" && !committed.skipWorktree[name] && !committed.assumeUnchanged[name] {
				r.t.Fatalf("the commit left out a change to %q", name)
			}
		}
		r.coco("recover", "undo")
	}
	r.wantSame(r.observe(), original, "commit and undo")
}

// checkWriter has another program put a file in place, with an old time, in the
// middle of a command. That file must be there afterwards, or after an undo.
func (r drawnTree) checkWriter(args ...string) {
	name := rapid.SampledFrom([]string{"a", "b.txt", "with space", "art.bin"}).Draw(r.rapid, "written")
	late, content := filepath.Join(r.work, "late"), fmt.Sprintf("late %x", r.observe().fingerprint())
	r.check(os.WriteFile(late, []byte(content), 0o644))
	r.must("touch", "-t", "202001010000", late)
	output, _ := r.atGitCall(rapid.IntRange(1, 5).Draw(r.rapid, "call"), fmt.Sprintf("mv %q %q", late, r.path(name)), args...)
	if _, err := os.Lstat(late); err == nil {
		return // the command needed fewer calls
	}
	isOnDisk := func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(r.disk())), func(file string) bool { return strings.HasSuffix(file, content) })
	}
	wasOnDisk := isOnDisk()
	undone := ""
	if strings.Contains(output, "coco undo --own") {
		undone, _ = r.try(binary, "recover", "undo")
	}
	if !isOnDisk() && (!wasOnDisk || args[1] == "commit") {
		r.t.Fatalf("the file that was written meanwhile is lost:\n%s%s", output, undone)
	}
	r.check(os.RemoveAll(r.path(".git/coco/history"))) // the next state starts afresh
}
