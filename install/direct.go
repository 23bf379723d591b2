package install

import (
	"path/filepath"
	"strings"

	"coco/internal/agent"
	"coco/internal/shell"
)

// eventCommand is the command for one event. Where the event allows it and the file may hold
// coco's path, that is a direct call, with none of the shell code that hides a missing coco.
func eventCommand(system string, setup agent.Setup, event agent.HookEvent, binary string) agent.Command {
	wrapped := entryCommandOn(system, setup, binary, "hook "+setup.Name)
	if binary == "" {
		return wrapped
	}
	program, args := filepath.ToSlash(binary), []string{"hook", setup.Name, agent.DirectFlag}
	// PowerShell takes a quoted path for a string, and does not run it.
	suitsEveryShell := system != "windows" || shell.Quote(program) == program
	switch {
	case event.NeedsNoShell:
		return agent.Command{Native: program, Args: args}
	case event.Shown && suitsEveryShell:
		return agent.Command{Native: commandLine(program, args)}
	}
	return wrapped
}

func commandLine(program string, args []string) string {
	words := []string{shell.Quote(program)}
	for _, arg := range args {
		words = append(words, shell.Quote(arg))
	}
	return strings.Join(words, " ")
}

// directBinary returns the path in a direct call. It is "" for anything but coco's
// exact form, as a person might write much the same.
func directBinary(command string) string {
	call, isDirect := strings.CutSuffix(command, " "+agent.DirectFlag)
	at := strings.LastIndex(call, " hook ")
	if !isDirect || at < 0 {
		return ""
	}
	path := assignedText("coco="+call[:at], "coco")
	agentName := call[at+len(" hook "):]
	if !filepath.IsAbs(path) || commandLine(path, []string{"hook", agentName}) != call {
		return ""
	}
	return path
}
