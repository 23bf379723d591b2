// Command winegit stands in for Git for Windows under Wine, where a program cannot wait for
// a Linux one. Built for Windows, it is git.exe, and hands its call over loopback. Built for Linux,
//
//	winegit PROGRAM [ARGUMENT...]
//
// answers those calls with Linux's git for as long as the program runs.
package main

import (
	"encoding/gob"
	"fmt"
	"os"
	"runtime"
	"sync"
)

// address is free, as .ci/wine gives each run a network of its own.
const address = "127.0.0.1:9417"

// call opens a connection. The bytes after it are git's input, until the caller closes its half.
type call struct {
	Args, Env []string
	Dir       string
}

// answer is a piece of git's output or, last of all, its exit status.
type answer struct {
	Stdout, Stderr []byte
	Ended          bool
	Status         int
}

// answers may be sent from several goroutines.
type answers struct {
	mu      sync.Mutex
	encoder *gob.Encoder
}

func (a *answers) send(next answer) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.encoder.Encode(next)
}

func main() {
	run := serveDuring
	if runtime.GOOS == "windows" {
		run = askGit
	}
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "winegit:", err)
		status = 128
	}
	os.Exit(status)
}
