package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// testTree is a scratch repository for the tests that a script cannot express.
type testTree struct {
	t         failer
	work, dir string
	env       []string
}

func newTestTree(t failer, work string) *testTree {
	env, err := scratchEnv(work)
	tree := &testTree{t: t, work: work, dir: filepath.Join(work, "repo"), env: env}
	tree.check(errors.Join(err, os.MkdirAll(filepath.Join(tree.dir, ".cocoplus", "run"), 0o755)))
	tree.git("init", "-q", "--template=")
	return tree
}

func (r *testTree) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *testTree) command(stdin, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.dir, r.env, strings.NewReader(stdin)
	return cmd
}

func (r *testTree) try(name string, args ...string) (string, error) {
	output, err := r.command("", name, args...).CombinedOutput()
	return string(output), err
}

func (r *testTree) must(name string, args ...string) string {
	r.t.Helper()
	output, err := r.try(name, args...)
	if err != nil {
		r.t.Fatalf("%s %q: %v\n%s", filepath.Base(name), args, err, output)
	}
	return output
}

func (r *testTree) git(args ...string) string {
	r.t.Helper()
	return r.must("git", append([]string{"--literal-pathspecs", "--no-optional-locks"}, args...)...)
}

func (r *testTree) coco(args ...string) string {
	r.t.Helper()
	return r.must(binary, args...)
}

func (r *testTree) path(name string) string { return filepath.Join(r.dir, name) }

// clear makes room for a file, whatever stands at its path or above it.
func (r *testTree) clear(name string) {
	for folder := filepath.Dir(name); folder != "."; folder = filepath.Dir(folder) {
		if info, err := os.Lstat(r.path(folder)); err == nil && !info.IsDir() {
			r.check(os.Remove(r.path(folder)))
		}
	}
	r.check(errors.Join(os.MkdirAll(filepath.Dir(r.path(name)), 0o755), os.RemoveAll(r.path(name))))
}

func (r *testTree) write(name, content string, mode fs.FileMode) {
	r.clear(name)
	r.check(errors.Join(os.WriteFile(r.path(name), []byte(content), mode), os.Chmod(r.path(name), mode)))
}

// files describes every byte and mode outside git's and coco's folders.
func (r *testTree) files() string {
	var out bytes.Buffer
	disk := r.disk()
	for _, name := range slices.Sorted(maps.Keys(disk)) {
		fmt.Fprintf(&out, "%q %q\n", name, disk[name])
	}
	return out.String()
}

// disk returns the mode and content of each of those files.
func (r *testTree) disk() map[string]string {
	files := map[string]string{}
	r.check(filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" || entry.Name() == ".cocoplus" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil || entry.IsDir() {
			return err
		}
		content, linkErr := os.Readlink(path)
		if linkErr != nil {
			var data []byte
			data, err = os.ReadFile(path)
			content = string(data)
		}
		files[strings.TrimPrefix(path, r.dir+"/")] = info.Mode().String() + " " + content
		return err
	}))
	return files
}

// state is the files, the staging and HEAD.
func (r *testTree) state() string {
	head, _ := r.try("git", "rev-parse", "--quiet", "--verify", "HEAD")
	return r.files() + "index:\n" + r.git("ls-files", "--stage") + "staged:\n" + r.git("diff", "--cached", "--raw", "--no-renames") + "HEAD: " + head
}

func (r *testTree) wantState(want, after string) {
	r.t.Helper()
	got := r.state()
	if got != want {
		r.t.Fatalf("after %s the state is\n%s\nwant\n%s", after, got, want)
	}
}

func (r *testTree) wantSound() {
	r.t.Helper()
	output := r.git("fsck", "--strict", "--no-dangling")
	if strings.Contains(output, "error") || strings.Contains(output, "missing") {
		r.t.Fatalf("git fsck: %s", output)
	}
}
