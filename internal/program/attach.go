package program

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

// Attach runs an interactive program in dir on this terminal, until it ends. env is added to this process's.
func Attach(args []string, dir string, env ...string) error {
	path, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	if kind := strings.ToLower(filepath.Ext(path)); kind == ".cmd" || kind == ".bat" {
		return fmt.Errorf("%s is a batch file, whose arguments would pass through a shell", path)
	}
	// Ctrl-C is for the program. Caught here, it still reaches it; ignored, it would not.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	cmd := exec.Command(path, args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
