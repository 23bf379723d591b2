// Package git is the only package that runs git.
//
// Status and every write go through the git program, because go-git can be
// silently wrong about both. HEAD and recent commits are read in process with
// go-git's object readers, which are right or fail, and then git is asked.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"coco/internal/workspace"
)

// Repo runs git at the top of one work tree. Its With methods return a copy.
type Repo struct {
	ws         *workspace.Workspace
	ctx        context.Context
	env        []string
	config     []string
	warnings   *bytes.Buffer // receives what git says even when it succeeds
	outputHint int           // about how many bytes git will print
	// usersHooks is set for a command that runs the user's hooks, which may use the network.
	usersHooks bool
}

// Open returns the repository of a workspace.
func Open(ws *workspace.Workspace) Repo { return Repo{ws: ws, ctx: context.Background()} }

// Workspace is the work tree in which git runs.
func (r Repo) Workspace() *workspace.Workspace { return r.ws }

// WithContext ends any git that is still running when the context ends.
func (r Repo) WithContext(ctx context.Context) Repo {
	r.ctx = ctx
	return r
}

// Err is not nil once the time for git is up, so that other long work can stop too.
func (r Repo) Err() error { return r.ctx.Err() }

// WithIndex uses another index file; "" means the work tree's own. The caller's
// GIT_INDEX_FILE is never inherited: in a git hook it is the commit being made.
func (r Repo) WithIndex(path string) Repo {
	if path == "" {
		return r
	}
	return r.withEnv("GIT_INDEX_FILE=" + path)
}

// withEnv adds NAME=value pairs to git's environment.
func (r Repo) withEnv(variables ...string) Repo {
	r.env = slices.Concat(r.env, variables)
	return r
}

// Error is a git command that failed, with what git said.
type Error struct {
	Command  string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	if strings.Contains(e.Stderr, "promisor remote") {
		return "git " + e.Command + " needs an object that this partial clone lacks, and coco never fetches; `git status` or `git diff HEAD` fetches it"
	}
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with status %d", e.Command, e.ExitCode)
	}
	return "git " + e.Command + ": " + e.Stderr
}

// Run returns git's output without its last line break.
func (r Repo) Run(args ...string) (string, error) { return r.Feed("", args...) }

// Feed is Run with standard input.
func (r Repo) Feed(input string, args ...string) (string, error) {
	var stdin io.Reader
	if input != "" {
		stdin = strings.NewReader(input)
	}
	var output strings.Builder
	output.Grow(r.outputHint)
	err := r.stream(stdin, &output, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

func (r Repo) stream(input io.Reader, output io.Writer, args ...string) error {
	if !r.ws.InGit() { // git might find a repository above it, such as one of dotfiles
		return fmt.Errorf("%s is %w", r.ws.Root, workspace.ErrNoRepository)
	}
	ctx := r.ctx
	stderr := cmp.Or(r.warnings, new(bytes.Buffer))
	var options []string
	for _, setting := range r.config {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.ws.Root
	cmd.Env = r.environment()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, stderr
	cmd.Cancel = func() error {
		// A killed git's children may still hold its pipes. Set any earlier, this
		// would also fail a git that has ended well, whenever the machine is busy.
		cmd.WaitDelay = 20 * time.Millisecond
		return cmd.Process.Kill()
	}
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("git %s took too long: %w", subcommand(args), ctx.Err())
	case exited:
		return &Error{subcommand(args), exit.ExitCode(), strings.TrimSpace(stderr.String())}
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on PATH; install it")
	default:
		return fmt.Errorf("git %s: %w", subcommand(args), err)
	}
}

func (r Repo) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
	})
	own := []string{
		"GIT_OPTIONAL_LOCKS=0", // or merely asking for the status rewrites the index
		"GIT_NO_LAZY_FETCH=1",  // or a partial clone fetches each object that it lacks
	}
	if !r.usersHooks {
		own = append(own, "GIT_ALLOW_PROTOCOL=none") // stops the fetch of a git too old for the above
	}
	return slices.Concat(inherited, own, r.env)
}

// subcommand names a git command for messages, past any options before it.
func subcommand(args []string) string {
	for i := 0; i < len(args); i++ {
		if args[i] == "-c" || args[i] == "-C" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return strings.Join(args, " ")
}

// ExitedWith reports whether err is git ending with the given status.
func ExitedWith(err error, code int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.ExitCode == code
}

// DiedReading reports whether git may have failed on a file that shrank under
// it. It maps files into memory, so that can kill it before it drops its locks.
func DiedReading(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (failure.ExitCode == -1 || strings.Contains(failure.Stderr, "short read"))
}

// records splits git's -z output.
func records(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}

// nulList joins items as git's -z input.
func nulList(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\x00") + "\x00"
}
