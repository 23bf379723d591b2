package git

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"os/signal"
)

// Page shows a text on the terminal. It leaves it to git to choose and start the
// pager, so that all of the user's settings for that hold on every system.
func Page(text []byte) (isShown bool) {
	const gitFailed = 128
	interrupts := make(chan os.Signal, 1) // Ctrl-C is for the pager
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	pager := exec.Command("git", "--paginate", "-c", "alias.coco-page=!cat", "coco-page")
	pager.Stdin, pager.Stdout, pager.Stderr = bytes.NewReader(text), os.Stdout, os.Stderr
	err := pager.Run()
	if exit, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		return exit.ExitCode() != gitFailed // a pager that is closed early cuts it off
	}
	return err == nil
}
