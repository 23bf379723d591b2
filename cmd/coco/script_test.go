package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// binary is the coco under test, built as `make build` builds it.
var binary string

var update = flag.Bool("update", false, "rewrite the scripts' golden files with what coco prints")

// scriptCommands are the extra commands of the scripts. A test file adds its own from init.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "coco-test-")
	if err == nil {
		binary = filepath.Join(dir, "coco")
		build := exec.Command("go", "build", "-trimpath", "-tags", "urfave_cli_no_docs", "-ldflags", "-s -w", "-o", binary, ".")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		err = errors.Join(build.Run(), os.Chmod(dir, 0o755))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot build coco:", err)
		os.Exit(1)
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

const (
	startOfTest = "2026-03-10T12:00:00Z"
	longBefore  = "2026-03-01T09:00:00Z"
	gitConfig   = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\ndefaultRefFormat = files\n" +
		"[protocol \"file\"]\nallow = always\n[gc]\nauto = 0\n"
)

// sedOnMacOS lets a test's agent say `sed -i`, as real ones do. BSD's sed wants a suffix after that flag.
const sedOnMacOS = `#!/bin/sh
if [ "$1" = -i ]; then shift; exec /usr/bin/sed -i '' "$@"; fi
exec /usr/bin/sed "$@"
`

// scratchEnv is the whole environment of a test: a private HOME, a short PATH
// with coco and git, a clock that stands still, and time limits that no load reaches.
func scratchEnv(work string) ([]string, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	home, bin := filepath.Join(work, "home"), filepath.Join(work, ".bin")
	err = errors.Join(
		os.MkdirAll(home, 0o755), os.MkdirAll(bin, 0o755), os.Symlink(git, filepath.Join(bin, "git")),
		os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o644),
	)
	if runtime.GOOS == "darwin" {
		err = errors.Join(err, os.WriteFile(filepath.Join(bin, "sed"), []byte(sedOnMacOS), 0o755))
	}
	return []string{
		"HOME=" + home, "XDG_STATE_HOME=" + filepath.Join(home, ".local", "state"), "PATH=" + filepath.Dir(binary) + ":" + bin + ":/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1", "TZ=UTC",
		"COCO_NOW=" + startOfTest, "COCO_SLOWDOWN=300", "GIT_AUTHOR_DATE=" + startOfTest, "GIT_COMMITTER_DATE=" + startOfTest,
	}, err
}

// scriptCondition adds [mounts], where a script can make a mount namespace of
// its own, and [git:2.N] for that version or a later one.
func scriptCondition(name string) (bool, error) {
	if name == "mounts" {
		return exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", os.TempDir()).Run() == nil, nil
	}
	var wanted, major, minor int
	if _, err := fmt.Sscanf(name, "git:2.%d", &wanted); err != nil {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	output, err := exec.Command("git", "version").Output()
	if err == nil {
		_, err = fmt.Sscanf(string(output), "git version %d.%d", &major, &minor)
	}
	return major > 2 || minor >= wanted, err
}

// TestScripts runs testdata/script/<topic>/*.txtar against the real binary and real git.
func TestScripts(t *testing.T) {
	topics, err := os.ReadDir("testdata/script")
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:           filepath.Join("testdata/script", topic.Name()),
				Cmds:          scriptCommands,
				Condition:     scriptCondition,
				UpdateScripts: *update,
				Setup: func(env *testscript.Env) error {
					vars, err := scratchEnv(env.WorkDir)
					env.Vars = append(env.Vars, vars...)
					return err
				},
			})
		})
	}
}
