package main

import (
	"encoding/gob"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
)

// askGit is the Windows half.
func askGit(args []string) (status int, err error) {
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	conn, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(netip.MustParseAddrPort(address)))
	if err != nil {
		return 0, err
	}
	if err := gob.NewEncoder(conn).Encode(call{Args: args, Env: os.Environ(), Dir: dir}); err != nil {
		return 0, err
	}
	go func() {
		// Wine lacks the shortcuts that io.Copy would find in a file and a connection.
		_, _ = io.Copy(struct{ io.Writer }{conn}, struct{ io.Reader }{os.Stdin})
		_ = conn.CloseWrite()
	}()
	decoder := gob.NewDecoder(conn)
	for {
		var next answer
		if err := decoder.Decode(&next); err != nil || next.Ended {
			return next.Status, err
		}
		if err := errors.Join(write(os.Stdout, next.Stdout), write(os.Stderr, next.Stderr)); err != nil {
			return 0, err
		}
	}
}

// write skips an empty piece, which the reader of a Windows pipe would take for the end.
func write(to *os.File, data []byte) (err error) {
	if len(data) > 0 {
		_, err = to.Write(data)
	}
	return err
}
