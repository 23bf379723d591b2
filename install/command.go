package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"coco/internal/agent"
	"coco/internal/program"
)

// An entry starts and ends like this, which is how coco knows one that it wrote.
const (
	posixStart      = "exec 2>/dev/null; "
	powerShellStart = "try { $coco = "
	gitHookStart    = "(exec 3>&2 2>/dev/null </dev/null; "
	commandEnd      = "; exit 0"
)

// usualFolders are where `make install`, `go install` and package managers put
// coco. A desktop client's PATH often lacks them.
const usualFolders = `PATH="$PATH:$HOME/.local/bin:$HOME/go/bin:/usr/local/bin:/opt/homebrew/bin"; `

// entryCommand runs coco with shell built-ins only, and is silent with status 0
// if coco is missing or crashes. Without a binary it holds nothing of this machine.
func entryCommand(setup agent.Setup, binary, args string) agent.Command {
	command := agent.Command{
		POSIX:      posixStart + usualFolders + "coco " + args + commandEnd,
		PowerShell: powerShellStart + "'coco'; ",
	}
	if binary != "" {
		command.POSIX = posixStart + "coco=" + shellQuote(binary) + `; [ -x "$coco" ] || coco=coco; "$coco" ` + args + commandEnd
		command.PowerShell = powerShellStart + "'" + strings.ReplaceAll(binary, "'", "''") + "'; if (!(Test-Path -LiteralPath $coco)) { $coco = 'coco' }; "
	}
	command.PowerShell += "& $coco " + args + " 2>$null } catch {}" + commandEnd
	command.Native = command.POSIX
	if usesPowerShell(setup) {
		command.Native = command.PowerShell
	}
	return command
}

func usesPowerShell(setup agent.Setup) bool { return runtime.GOOS == "windows" && setup.PowerShell }

// isGenerated tells a command that coco wrote from one that a person did.
func isGenerated(command string) bool {
	return (strings.HasPrefix(command, posixStart) || strings.HasPrefix(command, powerShellStart)) &&
		strings.HasSuffix(command, commandEnd) && strings.Contains(command, "coco")
}

// namedBinary returns the path in a generated shell command, or "".
func namedBinary(command string) string {
	_, rest, _ := strings.Cut(command, "coco='")
	quoted, _, found := strings.Cut(rest, `'; [ -x "$coco" ]`)
	if !found {
		return ""
	}
	return strings.ReplaceAll(quoted, `'\''`, "'")
}

func shellQuote(path string) string {
	return "'" + strings.ReplaceAll(filepath.ToSlash(path), "'", `'\''`) + "'"
}

// ownBinary prefers the name on PATH, which may be a link that outlives an upgrade.
func ownBinary() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	onPath := program.Find("coco")
	found, foundErr := os.Stat(onPath)
	if own, err := os.Stat(running); err == nil && foundErr == nil && os.SameFile(own, found) {
		return filepath.Abs(onPath)
	}
	return running, nil
}

// binaryPointer, in the common git folder, holds coco's path for git hooks that
// may be committed and so cannot hold it themselves.
const binaryPointer = "coco/binary"

// gitHookLine never changes a hook's status, variables or standard input. What
// coco prints is held back until it has exited well.
func gitHookLine(binary, hook, args string) string {
	location := `$(cat "$(git rev-parse --git-common-dir)/` + binaryPointer + `")`
	if binary != "" {
		location = shellQuote(binary)
	}
	return gitHookStart + "coco=" + location + `; [ -x "$coco" ] || coco=coco; ` +
		`said=$("$coco" ` + gitHookCall(hook) + args + ` 2>&1) && [ -n "$said" ] && printf '%s\n' "$said" >&3) || :`
}

func gitHookCall(hook string) string { return "hook git " + hook }
