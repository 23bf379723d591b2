//go:build !linux

package rig

import (
	"errors"
	"os"
	"os/exec"
)

var errNotLinux = errors.New("only Linux has them")

func startIsolated(*exec.Cmd) error { return errNotLinux }

func finishIsolation() error { return errNotLinux }

func inheritedFile(int) *os.File { return nil }
