package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// lab is a scratch folder with its own HOME.
type lab struct {
	dir, coco string
	env       []string
	// other is the lab of a second coco, to compare with; or nil.
	other *lab
	// cleanups end what a group has left running.
	cleanups []func()
}

func newLab(dir, coco string) *lab {
	l := &lab{dir: dir, coco: filepath.Join(dir, "bin", "coco")}
	// The way a binary was written changes how fast it loads, by as much as a fifth, so each gets the same copy.
	check(os.MkdirAll(filepath.Dir(l.coco), 0o755))
	check(os.WriteFile(l.coco, must(os.ReadFile(coco)), 0o755))
	gitDir := filepath.Dir(must(exec.LookPath("git")))
	l.env = []string{"HOME=" + l.path("home"), "PATH=" + gitDir + ":/usr/bin:/bin", "GIT_CONFIG_NOSYSTEM=1"}
	l.write("home/.gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
	l.write("empty/main.go", "package main\n\nfunc main() {}\n")
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", l.path("empty/empty"), l.path("empty/main.go"))
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
	return l
}

func (l *lab) cleanUp() {
	for _, cleanup := range l.cleanups {
		cleanup()
	}
	l.cleanups = nil
}

func (l *lab) emptyCase() *benchCase {
	return &benchCase{name: "empty Go program", prepare: func() process { return process{dir: l.dir, args: []string{l.path("empty/empty")}} }}
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(l.path(name)), 0o755))
	check(os.WriteFile(l.path(name), []byte(content), 0o644))
}

func (l *lab) run(dir string, args ...string) {
	l.time(process{dir: l.path(dir), args: args})
}

func sourceFile(number int) string { return fmt.Sprintf("src/p%03d/f%06d.go", number/100, number) }

func sourceText(number int) string {
	return strings.Repeat(fmt.Sprintf("var value%d = compute(%d)\n", number, number), 40)
}

// repository makes a packed repository with coco installed, five commits and so many files.
func (l *lab) repository(name string, files int) string {
	var stream strings.Builder
	for commit := range 5 {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter B <b@example.com> %d +0000\ndata 7\nchange\n", 1_700_000_000+commit)
		for number := commit; number < files; number += 5 {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", sourceFile(number), len(sourceText(number)), sourceText(number))
		}
	}
	l.run(".", "git", "init", "-q", "-b", "main", name)
	l.time(process{dir: l.path(name), stdin: stream.String(), args: []string{"git", "fast-import", "--quiet"}})
	l.run(name, "git", "reset", "-q", "--hard")
	// git re-reads files that are as new as the index, which would not be typical.
	time.Sleep(1100 * time.Millisecond)
	l.run(name, "git", "update-index", "--force-write-index", "--refresh")
	l.run(name, l.coco, "install", "--agent", "claude")
	return name
}

// dirty changes ten tracked files and adds two.
func (l *lab) dirty(repository string) {
	for number := range 10 {
		l.write(repository+"/"+sourceFile(number*7), sourceText(number*7)+"var added = true\n")
	}
	l.write(repository+"/src/new1.go", sourceText(1))
	l.write(repository+"/src/new2.go", sourceText(2))
}
