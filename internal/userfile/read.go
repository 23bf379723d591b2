// Package userfile reads the text files that people write by hand, however
// their editor saved them, and refuses by name those past coco's limits.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 4 << 20

// Error says what is wrong with a file, and where.
type Error struct {
	Path  string
	Line  int // 0 when the fault is the whole file's
	Cause string
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause)
	}
	return e.Path + ": " + e.Cause
}

// Read returns a file's text with LF line ends. A missing file gives an error that matches fs.ErrNotExist.
func Read(path string) (string, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return "", err
	}
	content := Decode(data)
	if err := CheckText(path, content); err != nil {
		return "", err
	}
	if strings.Contains(content, "\r") { // building a Replacer costs a hook more than this search
		content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	}
	return content, nil
}

// SyntaxError is a parser's complaint about a file. Where the file is not UTF-8, that is the thing to mend first.
func SyntaxError(path, content string, line int, cause string) *Error {
	if !utf8.ValidString(content) {
		cause = saveAsUTF8
	}
	return &Error{Path: path, Line: line, Cause: cause}
}

// ReadBytes is Read without the decoding.
func ReadBytes(path string) ([]byte, error) {
	// Opening a pipe would hang, so look first.
	info, err := os.Stat(path)
	switch {
	case isNotDirectory(err):
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &Error{Path: path, Cause: "is not a regular file; move it out of the way"}
	case info.Size() > MaxSize:
		return nil, &Error{Path: path, Cause: "is larger than 4 MiB; shorten it"}
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(file, MaxSize))
	return content.Bytes(), err
}

// Open opens a regular file for reading. Saying that it need not block spares
// the four system calls with which Go would otherwise find that out.
func Open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }

func isNotDirectory(err error) bool { return errors.Is(err, syscall.ENOTDIR) }

// Fault words an error from reading a file, which it calls by the given name. A missing file is no fault.
func Fault(name string, err error) error {
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return &Error{Path: name, Line: known.Line, Cause: known.Cause}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{Path: name, Cause: "cannot be read (" + err.Error() + "); check its permissions"}
}
