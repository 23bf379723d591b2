package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// interruptingGit runs a script at the given one of coco's calls, before git
// itself. It does not count the calls that only list: coco changes nothing
// between one of those and the next call, so they are no different as moments.
const interruptingGit = `#!/bin/sh
git=%s
case " $* " in *" status "*|*" config "*|*" for-each-ref "*|*" ls-tree "*|*" check-attr "*|*" diff-index "*|*" diff-tree "*|*" check-ignore "*) exec $git "$@";; esac
n=1; while ! mkdir "$CALLS/$n" 2>/dev/null; do n=$((n + 1)); done
[ "$n" = "$AT" ] && eval "$SCRIPT"
exec $git "$@"
`

// atGitCall runs coco, and a script at its step'th call of git.
func (r *testTree) atGitCall(step int, script string, args ...string) (string, error) {
	git, err := exec.LookPath("git")
	r.check(err)
	calls, err := os.MkdirTemp(r.work, "calls")
	r.check(err)
	// The shell writes the script, or a parallel test's fork could hold it open for writing.
	r.check(r.command(fmt.Sprintf(interruptingGit, git), "sh", "-c", `cat >"$0" && chmod +x "$0"`, filepath.Join(calls, "git")).Run())
	cmd := r.command("", binary, args...)
	cmd.Env = append(cmd.Env, "PATH="+calls+":/usr/bin:/bin", "CALLS="+calls, fmt.Sprint("AT=", step), "SCRIPT="+script)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// killedAt kills coco at its step'th call of git, and reports whether it got that
// far: either before git runs, or after git has run and part of its output has been read.
func (r *testTree) killedAt(step int, when string, args ...string) bool {
	script := `kill -9 $PPID; exit`
	if when == "after" {
		script = `$git "$@" >"$CALLS/out"; head -c 120 "$CALLS/out"; ` + script
	}
	output, err := r.atGitCall(step, script, args...)
	exit, ok := errors.AsType[*exec.ExitError](err)
	if err != nil && (!ok || exit.Exited()) {
		r.t.Fatalf("coco %q failed: %s", args, output)
	}
	return err != nil
}

func workInProgress(t *testing.T) *testTree {
	tree := newTestTree(t, t.TempDir())
	for _, name := range []string{"edited", "staged", "deleted"} {
		tree.write(name, "committed\n", 0o644)
	}
	tree.git("add", "--all")
	tree.must("env", "GIT_COMMITTER_DATE="+longBefore, "git", "commit", "-q", "-m", "Start")
	tree.write("staged", "staged\n", 0o644)
	tree.git("add", "staged")
	tree.write("staged", "staged\nand more\n", 0o644)
	tree.write("edited", "edited\n", 0o755)
	tree.write("new/file", strings.Repeat("new\n", 30), 0o644)
	tree.clear("deleted")
	return tree
}

// eachKill runs a scenario once for every point at which coco can be killed. The
// two halves finish the job and take it back, by turns.
func eachKill(t *testing.T, scenario func(t *testing.T, step int, when string, finish bool) (killed bool)) {
	t.Parallel()
	for turn, when := range []string{"before", "after"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			step := 1
			for ; scenario(t, step, when, (step+turn)%2 == 0); step++ {
				t.Log("killed at call", step)
			}
			if step < 6 {
				t.Fatalf("coco was killed at only %d points", step-1)
			}
		})
	}
}

func TestKilledApply(t *testing.T) {
	eachKill(t, func(t *testing.T, step int, when string, finish bool) bool {
		tree := workInProgress(t)
		original, files := tree.state(), tree.files()
		killed := tree.killedAt(step, when, "recover", "--apply")
		if tree.files() != files {
			t.Fatalf("the files changed")
		}
		advice, changed := tree.coco("recover"), tree.state() != original
		halfway := changed && tree.git("status", "--porcelain", "--untracked-files=no") != ""
		if halfway && !strings.Contains(advice, "was interrupted") {
			t.Fatalf("the next run does not say how to go on:\n%s", advice)
		}
		if finish || !changed {
			tree.coco("recover", "--apply")
			left := tree.git("status", "--porcelain", "--", "edited", "staged", "deleted", "new")
			if left != "" {
				t.Fatalf("a second run left\n%s", left)
			}
		}
		tree.coco("recover", "undo")
		tree.wantState(original, "undo")
		return killed
	})
}

func TestKilledRestore(t *testing.T) {
	eachKill(t, func(t *testing.T, step int, when string, finish bool) bool {
		tree := workInProgress(t)
		saved := tree.state()
		tree.coco("checkpoint")
		tree.git("reset", "-q", "--hard")
		tree.write("edited", "later work\n", 0o644)
		tree.write("new", "a file where a folder was\n", 0o644)
		tree.write("later", "later work\n", 0o644)
		tree.git("add", "later")
		later := tree.state()

		killed := tree.killedAt(step, when, "recover", "restore")
		now := tree.state()
		advice := tree.coco("recover")
		if now != later && now != saved && !strings.Contains(advice, "was interrupted") {
			t.Fatalf("the next run does not say how to go on:\n%s", advice)
		}
		if finish || now == later {
			tree.coco("recover", "restore")
			tree.wantState(saved, "a second restore")
		}
		tree.coco("recover", "undo")
		tree.wantState(later, "undo")
		return killed
	})
}

func TestKilledUndo(t *testing.T) {
	eachKill(t, func(t *testing.T, step int, when string, _ bool) bool {
		tree := workInProgress(t)
		if when == "before" {
			tree.coco("checkpoint")
			tree.git("reset", "-q", "--hard")
			tree.write("new", "a file where a folder was\n", 0o644)
		}
		original := tree.state()
		tree.coco("recover", map[string]string{"before": "restore", "after": "commit"}[when])
		done := tree.state()

		killed := tree.killedAt(step, when, "recover", "undo")
		now := tree.state()
		if now != done && now != original && !strings.Contains(tree.coco("recover"), "An undo was interrupted") {
			t.Fatalf("the next run does not say how to go on")
		}
		if killed {
			tree.coco("recover", "undo")
		}
		tree.wantState(original, "a second undo")
		return killed
	})
}
