package install

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/clock"
	"coco/internal/git"
	"coco/internal/program"
	"coco/internal/workspace"
)

const probeTimeout = 15 * time.Second

// sendTestEvent runs an entry's command as its client would, for an event in a
// scratch repository, and looks there for the session that it must have made.
func sendTestEvent(setup agent.Setup, command, root string) error {
	dir, err := os.MkdirTemp("", "coco-doctor-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	scratch := &workspace.Workspace{Root: dir, MainRoot: dir, GitDir: filepath.Join(dir, ".git")}
	if _, err := git.Open(scratch).Run("init", "--quiet", "--template="); err != nil {
		return err
	}
	folder, err := scratch.Create()
	if err != nil {
		return err
	}
	defer folder.Close()
	state := filepath.Join(dir, ".git", "state")
	run := shellRun(command, workspace.StateVariable+"="+state)
	run.Dir, run.Stdin = dir, setup.TestPayload(dir)
	if !isGenerated(command) {
		run.Dir = root // a person's command may hold a relative path
	}
	if _, err := run.Output(); err != nil {
		return err
	}
	sessions, _ := filepath.Glob(filepath.Join(state, "sessions", "*.state"))
	if len(sessions) > 0 {
		return nil
	}
	shares, _ := filepath.Glob(filepath.Join(state, workspace.Key{Repository: "*", Tree: "*"}.Name()))
	for _, share := range shares {
		faults := workspace.ErrorsIn(share)
		if len(faults) > 0 {
			return errors.New(faults[0].Message)
		}
	}
	return errors.New("the command found no working coco")
}

// shellRun leaves out the variables of any agent that is running doctor, which
// would have the event taken for that agent's.
func shellRun(command, variable string) program.Run {
	run := program.Run{Env: []string{variable}, Timeout: probeTimeout}
	switch {
	case runtime.GOOS != "windows":
		run.Name, run.Args = "/usr/bin/env", []string{"-i", "PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), variable, "/bin/sh", "-c", command}
	case strings.HasPrefix(command, cmdStart):
		run.Name, run.Args = "cmd", []string{"/d", "/s", "/c", command}
	case strings.HasPrefix(command, bothStart), strings.HasPrefix(command, powerShellStart):
		run.Name, run.Args = "powershell", []string{"-NoProfile", "-Command", command}
	default:
		run.Name, run.Args = "git", inGitShell(command)
	}
	return run
}

// lineReachesCoco runs a git hook's line for coco, asking for the version in place of the hook.
func lineReachesCoco(ws *workspace.Workspace, line, hook string) bool {
	command := "exec 2>&1; " + strings.Replace(line, gitHookCall(hook), "--version", 1)
	output, _ := git.Open(ws).WithContext(clock.Until(time.Now().Add(probeTimeout))).Run(inGitShell(command)...)
	return strings.HasPrefix(output, "coco version ")
}

// inGitShell returns the arguments that have git run a command as an alias, in the
// shell that runs its hooks. Git for Windows does not put that shell on PATH.
func inGitShell(command string) []string {
	return []string{"-c", "alias.coco-doctor=!" + command, "coco-doctor"}
}
