package program

import (
	"os"
	"os/exec"
)

// Detach starts coco itself with other arguments, and does not wait. The new
// process shares no pipe and no process group with this one, so a client that
// waits for a hook, or ends it, does not notice.
func Detach(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.SysProcAttr = os.TempDir(), detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
