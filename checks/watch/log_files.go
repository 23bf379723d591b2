package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"coco/internal/userfile"
	"coco/internal/workspace"
)

// private runs a step on the state folder.
func (l Log) private(step func(state *workspace.Folder) error) error {
	state, err := l.sessions.Folder()
	if err != nil {
		return err
	}
	return step(state)
}

func (l Log) appendOwn(lines string) error {
	return l.private(func(state *workspace.Folder) error {
		if _, err := exists(state, l.own); err != nil {
			return err
		}
		return state.AppendLine(l.own, []byte(lines), ownLimit)
	})
}

func (l Log) writePrivate(name, content string) error {
	return l.private(func(state *workspace.Folder) error { return state.WriteFile(name, []byte(content)) })
}

func (l Log) privateContent(name string) (string, error) {
	state, err := l.sessions.Folder()
	if err != nil {
		return "", err
	}
	return contentOf(state, name)
}

// contentOf reads a log, or the end of one so long that it would delay a hook. A missing one is empty.
func contentOf(folder *workspace.Folder, name string) (string, error) {
	if found, err := exists(folder, name); !found {
		return "", err
	}
	content, err := userfile.Read(folder.Path(name))
	excess := len(content) - sharedLimit
	if excess > 0 {
		_, content, _ = strings.Cut(content[excess:], "\n")
	}
	return content, err
}

// exists refuses a pipe, which would hang the hook, and a link to some other file.
func exists(folder *workspace.Folder, name string) (bool, error) {
	info, err := os.Lstat(folder.Path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err == nil && !info.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a regular file; move it out of the way", folder.Path(name))
	}
	return err == nil, err
}
