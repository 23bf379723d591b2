package screen

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"os/signal"
)

// Paged shows what a function prints in the user's pager, if the results go to a terminal.
func (s *Screen) Paged(show func() error) error {
	if !s.IsTerminal {
		return show()
	}
	var text bytes.Buffer
	terminal := s.Writer
	s.Writer = &text
	err := show()
	s.Writer = terminal
	if text.Len() > 0 && !page(text.Bytes()) {
		_, _ = text.WriteTo(terminal)
	}
	return err
}

// page leaves it to git to choose and start the pager, so that all of the user's settings for that hold on every system.
func page(text []byte) (isShown bool) {
	const gitFailed = 128
	interrupts := make(chan os.Signal, 1) // Ctrl-C is for the pager
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	git := exec.Command("git", "--paginate", "-c", "alias.coco-page=!cat", "coco-page")
	git.Stdin, git.Stdout, git.Stderr = bytes.NewReader(text), os.Stdout, os.Stderr
	err := git.Run()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		return exit.ExitCode() != gitFailed // a pager that is closed early cuts it off
	}
	return err == nil
}
