//go:build linux

// Command foldfs runs a program with its temporary folder on a disk that treats names as macOS
// does: it keeps their spelling, and ignores case and Unicode normal form. It is made for
//
//	go test -exec foldfs
//
// EXACT_TMPDIR names a folder beside it that does not fold names.
// A machine that cannot mount it skips the program, or fails if CI is set.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/hanwen/go-fuse/v2/fs"
	"github.com/hanwen/go-fuse/v2/fuse"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: foldfs PROGRAM [ARGUMENT...]")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "foldfs:", err)
		os.Exit(1)
	}
}

func run(program string, args []string) error {
	scratch, err := os.MkdirTemp("", "foldfs-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	backing, mounted := filepath.Join(scratch, "backing"), filepath.Join(scratch, "tmp")
	if err := errors.Join(os.Chmod(scratch, 0o755), os.Mkdir(backing, 0o755), os.Mkdir(mounted, 0o755)); err != nil {
		return err
	}
	server, err := mount(backing, mounted)
	if err != nil && os.Getenv("CI") == "" {
		fmt.Fprintln(os.Stderr, "foldfs: skipped, as this machine cannot mount a FUSE disk:", err)
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot mount a FUSE disk: %w", err)
	}
	defer unmount(server, mounted)

	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "TMPDIR="+mounted, "EXACT_TMPDIR="+scratch)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	syscall.Umask(0) // the kernel applies each caller's own
	return cmd.Wait()
}

func mount(backing, at string) (*fuse.Server, error) {
	isRoot := os.Geteuid() == 0
	return fs.Mount(at, &node{disk: &disk{backing: backing}}, &fs.Options{
		NullPermissions: true,
		MountOptions: fuse.MountOptions{
			Name: "foldfs", DirectMount: isRoot, AllowOther: isRoot, DisableReadDirPlus: true, DisableXAttrs: true,
			Options: []string{"default_permissions"},
		},
	})
}

// unmount also lets go of a disk on which a detached process is still at work.
func unmount(server *fuse.Server, at string) {
	if server.Unmount() != nil {
		_ = syscall.Unmount(at, syscall.MNT_DETACH)
	}
}
