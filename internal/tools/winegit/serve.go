package main

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// serveDuring is the Linux half.
func serveDuring(program []string) (status int, err error) {
	if len(program) == 0 {
		return 0, errors.New("name a program to run")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return 0, err
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	cmd := exec.Command(program[0], program[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}

func serve(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	input, replies := bufio.NewReader(conn), &answers{encoder: gob.NewEncoder(conn)}
	var asked call
	if gob.NewDecoder(input).Decode(&asked) != nil {
		return
	}
	cmd := asked.command()
	cmd.Stdout = writerFunc(func(data []byte) error { return replies.send(answer{Stdout: data}) })
	cmd.Stderr = writerFunc(func(data []byte) error { return replies.send(answer{Stderr: data}) })
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(stdin, input)
		_ = stdin.Close()
		_, _ = io.Copy(io.Discard, input) // to close on unread input would cut the answer short
	}()
	end := answer{Ended: true}
	if err := cmd.Run(); cmd.ProcessState == nil {
		_ = replies.send(answer{Stderr: []byte(err.Error() + "\n")})
	}
	end.Status = cmd.ProcessState.ExitCode()
	_ = replies.send(end)
	<-drained
}

func (c call) command() *exec.Cmd {
	// Git for Windows sets these two for itself.
	cmd := exec.Command("git", "-c", "core.filemode=false", "-c", "core.symlinks=false")
	cmd.Dir, cmd.Env = linuxPath(c.Dir), os.Environ()
	for _, arg := range c.Args {
		cmd.Args = append(cmd.Args, linuxPath(arg))
	}
	for _, variable := range c.Env {
		switch {
		case strings.HasPrefix(variable, "GIT_ALTERNATE_OBJECT_DIRECTORIES="):
			cmd.Env = append(cmd.Env, quotedPaths.Replace(variable))
		case strings.HasPrefix(variable, "GIT_"), strings.HasPrefix(variable, "HOME="):
			cmd.Env = append(cmd.Env, linuxPath(variable))
		}
	}
	return cmd
}

// quotedPaths translates a list such as "Z:\\a";"Z:\\b".
var quotedPaths = strings.NewReplacer(`";"Z:`, `":"`, `"Z:`, `"`, `\\`, "/")

// onDriveZ matches a word, or a word's value, that is a path on the drive where Wine shows Linux's root.
var onDriveZ = regexp.MustCompile(`^([^=]*=)?[Zz]:([\\/].*)$`)

func linuxPath(word string) string {
	parts := onDriveZ.FindStringSubmatch(word)
	if parts == nil {
		return word
	}
	return parts[1] + strings.ReplaceAll(parts[2], `\`, "/")
}

type writerFunc func(data []byte) error

func (write writerFunc) Write(data []byte) (int, error) { return len(data), write(data) }
