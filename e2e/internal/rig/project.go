package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// commandTimeout is generous: it is there to name a hang, not to time anything.
const commandTimeout = 2 * time.Minute

// Project is a scratch git repository with one commit, and a user to go with it.
type Project struct {
	Dir  string   // the repository
	Home string   // HOME for everything run in it
	Bin  string   // first on PATH; holds a link to coco
	Env  []string // the whole environment; a test may append to it

	t         testing.TB
	root      string
	clients   map[*Client]*preparedClient
	terminals int
}

// Output is what a finished program left.
type Output struct {
	Stdout, Stderr string
	ExitCode       int
}

func (o Output) String() string {
	return fmt.Sprintf("exit code %d\nstdout:\n%s\nstderr:\n%s", o.ExitCode, o.Stdout, o.Stderr)
}

// NewProject makes a project that lasts as long as the test.
func NewProject(t testing.TB) *Project {
	t.Helper()
	if suite.unavailable != nil {
		SkipOutsideCI(t, suite.unavailable)
	}
	// Not t.TempDir: its long names overflow the path of a Unix socket.
	root, err := os.MkdirTemp("", "e2e-")
	if err == nil {
		// Clients record trust under the resolved path.
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{
		Dir:     filepath.Join(root, "repo"),
		Home:    filepath.Join(root, "home"),
		Bin:     filepath.Join(root, "bin"),
		t:       t,
		root:    root,
		clients: map[*Client]*preparedClient{},
	}
	t.Cleanup(p.removeUnlessFailed)
	p.makeUser()
	p.Write("README.md", "# Scratch\n")
	p.Git("init", "--quiet", "--initial-branch=main")
	p.Git("add", ".")
	p.Git("commit", "--quiet", "--message=Start the project")
	return p
}

func (p *Project) makeUser() {
	p.t.Helper()
	tmp, path := filepath.Join(p.root, "tmp"), p.Bin+":/usr/bin:/bin"
	p.check(os.Mkdir(tmp, 0o755))
	p.check(os.Mkdir(p.Bin, 0o755))
	p.check(os.Symlink(suite.coco, filepath.Join(p.Bin, "coco")))
	for _, name := range []string{"git", "node"} {
		p.check(os.Symlink(p.hostProgram(name), filepath.Join(p.Bin, name)))
	}
	p.Env = []string{
		"HOME=" + p.Home, "PATH=" + path, "TMPDIR=" + tmp,
		"COCO_SLOWDOWN=8", // several clients at once can starve a hook past its deadline
		"SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm-256color", "GIT_CONFIG_NOSYSTEM=1",
	}
	p.writeHome(".gitconfig", "[user]\n\tname = Test User\n\temail = user@example.com\n")
	// Clients start login shells, where /etc/profile may reset PATH.
	p.writeHome(".profile", "export PATH='"+path+"'\n")
}

func (p *Project) hostProgram(name string) string {
	p.t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		SkipOutsideCI(p.t, err)
	}
	return path
}

func (p *Project) removeUnlessFailed() {
	if p.t.Failed() {
		p.t.Logf("the repository, HOME and requests are kept in %s", p.root)
	} else if err := os.RemoveAll(p.root); err != nil {
		p.t.Log(err)
	}
}

// Path resolves a name against the repository. An absolute one stays as it is.
func (p *Project) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// Write creates or replaces a file, and any folders above it.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	p.check(writeFile(p.Path(name), []byte(content)))
}

func (p *Project) writeHome(name, content string) {
	p.t.Helper()
	p.Write(filepath.Join(p.Home, name), content)
}

// Read returns the content of a file that must exist.
func (p *Project) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(name))
	p.check(err)
	return string(content)
}

// Coco runs coco, which must succeed, and returns its stdout.
func (p *Project) Coco(args ...string) string {
	p.t.Helper()
	return p.succeed(filepath.Join(p.Bin, "coco"), args...)
}

// Git runs git, which must succeed, and returns its stdout.
func (p *Project) Git(args ...string) string {
	p.t.Helper()
	return p.succeed(filepath.Join(p.Bin, "git"), args...)
}

// Sh runs a shell script, which must succeed, and returns its stdout.
func (p *Project) Sh(script string) string {
	p.t.Helper()
	return p.succeed("/bin/sh", "-ec", script)
}

// Try runs a shell script that is allowed to fail.
func (p *Project) Try(script string) Output {
	p.t.Helper()
	return p.execute(p.Dir, nil, "/bin/sh", "-ec", script)
}

func (p *Project) succeed(program string, args ...string) string {
	p.t.Helper()
	out := p.execute(p.Dir, nil, program, args...)
	if out.ExitCode != 0 {
		p.t.Fatalf("%s %q: %s", filepath.Base(program), args, out)
	}
	return out.Stdout
}

func (p *Project) execute(dir string, env []string, program string, args ...string) Output {
	p.t.Helper()
	// Not the test's context, which is already over when cleanups run.
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = dir, slices.Concat(p.Env, env)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second // a daemon left behind may hold the pipes open
	err := cmd.Run()
	if cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	out := Output{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
	if ctx.Err() != nil {
		p.t.Fatalf("%s %q was killed after %v: %s", filepath.Base(program), args, commandTimeout, out)
	}
	return out
}

func (p *Project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
