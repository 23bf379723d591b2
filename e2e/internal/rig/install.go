package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// release is a pinned npm package and the program that it provides.
type release struct{ Program, Package, Version string }

type installReply struct{ Executable, Failure string }

// installer asks the process outside the namespaces, which has the network, to
// install a client. So a run downloads only the clients that its tests use.
type installer struct {
	mu       sync.Mutex
	requests io.Writer
	replies  io.Reader
}

func (i *installer) executable(r release) (string, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if err := json.NewEncoder(i.requests).Encode(r); err != nil {
		return "", err
	}
	var reply installReply
	if err := json.NewDecoder(i.replies).Decode(&reply); err != nil {
		return "", err
	}
	if reply.Failure != "" {
		return "", errors.New(reply.Failure)
	}
	return reply.Executable, nil
}

// serveInstalls answers an installer, and returns its request and reply pipes.
func serveInstalls() ([]*os.File, error) {
	requests, theirRequests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	theirReplies, replies, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		decoder, encoder := json.NewDecoder(requests), json.NewEncoder(replies)
		for r := (release{}); decoder.Decode(&r) == nil; {
			executable, err := r.install()
			reply := installReply{Executable: executable}
			if err != nil {
				reply.Failure = fmt.Sprintf("install %s@%s: %v", r.Package, r.Version, err)
			}
			if encoder.Encode(reply) != nil {
				return
			}
		}
	}()
	return []*os.File{theirRequests, theirReplies}, nil
}

// install works in a staging folder and renames it at the end, so that an
// interrupted download is never taken for a client.
func (r release) install() (string, error) {
	cache, err := clientCache()
	if err != nil {
		return "", err
	}
	final := filepath.Join(cache, r.Program+"-"+r.Version)
	program := filepath.Join("node_modules", ".bin", r.Program)
	executable := filepath.Join(final, program)
	if exists(executable) {
		return executable, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(cache, ".partial-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	fmt.Fprintf(os.Stderr, "e2e: installing %s@%s into %s\n", r.Package, r.Version, final)
	npm := exec.Command("npm", "install", "--no-audit", "--no-fund", "--prefix", staging, r.Package+"@"+r.Version)
	// Some packages, such as lefthook, write hooks into any repository that git finds.
	npm.Dir = staging
	npm.Env = append(npm.Environ(), "GIT_DIR="+filepath.Join(staging, "no-repository"))
	if out, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm: %w\n%s", err, out)
	}
	// Another test run may have finished the same install first.
	if err := os.Rename(staging, final); err != nil && !exists(executable) {
		return "", fmt.Errorf("%w; remove %s and try again", err, final)
	}
	return executable, nil
}

func clientCache() (string, error) {
	if dir := os.Getenv("E2E_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "coco", "clients"), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
