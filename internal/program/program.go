// Package program starts programs other than git. A hook uses only Detach.
package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// ErrMissing means that the program is not on PATH.
var ErrMissing = exec.ErrNotFound

// Run is one run of a program. Its arguments never pass through a shell.
type Run struct {
	Name    string
	Args    []string
	Dir     string
	Env     []string // added to this process's environment
	Stdin   string
	Timeout time.Duration
}

// Output runs the program and returns what it printed. An error carries its stderr.
func (r Run) Output() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), r.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, r.Name, r.Args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Dir, append(os.Environ(), r.Env...), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(r.Stdin), &stdout, &stderr
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case ctx.Err() != nil:
		return stdout.String(), fmt.Errorf("%s did not finish within %s", r.Name, r.Timeout)
	case stderr.Len() > 0:
		return stdout.String(), fmt.Errorf("%s: %w: %s", r.Name, err, strings.TrimSpace(stderr.String()))
	default:
		return stdout.String(), fmt.Errorf("%s: %w", r.Name, err)
	}
}

// Find returns a program's path, or "" if it is not on PATH.
func Find(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}
