// Package app holds what each command does, apart from how it is typed.
//
// A use case is an exported function that takes a Request. It finds its subject
// with open, asks the checks, the history or recovery, and gives the result to a
// view. Views are in the *_view.go files, and write only to the request's Screen.
package app

import (
	"errors"
	"fmt"
	"os"

	"coco/internal/app/screen"
)

// Request is what all commands share: where they read and write, their arguments, and the common flags.
type Request struct {
	In   *os.File
	Out  *screen.Screen
	Args []string
	// Session is the start of a session's id, and Transcript a file to read in its place. Either may be "".
	Session, Transcript string
	// Window overrules the setting health.window.
	Window *string

	JSON, Strict, DryRun bool
}

func (req Request) firstArg() string {
	if len(req.Args) == 0 {
		return ""
	}
	return req.Args[0]
}

func (req Request) laterArgs() []string { return req.Args[min(len(req.Args), 1):] }

// strictly ends a command that has found something as --strict asks.
func (req Request) strictly(found bool) error {
	if found && req.Strict {
		return ErrFindings
	}
	return nil
}

// ErrFindings ends a command with status 1 after it has printed what it found.
var ErrFindings = errors.New("findings were reported")

// UsageError is a command line that makes no sense; it ends with status 2.
type UsageError struct{ Cause error }

func (e UsageError) Error() string { return e.Cause.Error() }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }
