package install

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"coco/internal/agent"
	"coco/internal/program"
	"coco/internal/shell"
)

// A command starts and ends like this, which is how coco knows one that it wrote.
const (
	posixStart      = "exec 2>/dev/null; "
	powerShellStart = "try { $coco = "
	gitHookStart    = "(exec 3>&2 2>/dev/null </dev/null; "
	commandEnd      = "; exit 0"
)

// One line can serve both shells. PowerShell takes `"\"` for a whole string, and so skips
// the POSIX part as a <# comment #>. A POSIX shell exits before the PowerShell part, which
// it reads as a quoted word. The last brace closes a group in each.
//
// Both have a silent `set`. In PowerShell it keeps what a client has piped into the line.
const (
	bothStart  = `set piped -Description "\" <# "; { `
	bothMiddle = `; : '#>; & { `
	bothEnd    = "; `'; }"
)

// One line can also serve cmd.exe and a POSIX shell. To the first, the single quotes mean
// nothing, and rem hides the rest. The second reads all of cmd's part as one quoted word.
const (
	cmdStart  = "set posix=' & "
	cmdMiddle = " 2>nul & exit 0 & rem '; "
)

// usualFolders are where `make install`, `go install` and package managers put
// coco. A desktop client's PATH often lacks them.
const usualFolders = `PATH="$PATH:$HOME/.local/bin:$HOME/go/bin:/usr/local/bin:/opt/homebrew/bin"; `

// entryCommand runs coco with shell built-ins only, and is silent with status 0
// if coco is missing or crashes. Without a binary it holds nothing of this machine.
func entryCommand(setup agent.Setup, binary, args string) agent.Command {
	return entryCommandOn(runtime.GOOS, setup, binary, args)
}

func entryCommandOn(system string, setup agent.Setup, binary, args string) agent.Command {
	command := agent.Command{POSIX: posixCommand(binary, args), PowerShell: powerShellCommand(binary, args)}
	// A teammate may be on any system, and on Windows the shell depends on what is installed.
	anyShell := binary == "" || system == "windows"
	switch {
	case anyShell && setup.UsesCmd:
		command.Native = cmdStart + cmdCall(binary, args) + cmdMiddle + command.POSIX
	case anyShell:
		command.Native = bothStart + command.POSIX + bothMiddle + command.PowerShell + bothEnd
	case setup.InputAppended:
		command.Native = "{ " + command.POSIX + "; }"
	default:
		command.Native = command.POSIX
	}
	return command
}

// cmdCall holds no double quote, which a client would escape in a way that cmd.exe does not
// read. cd needs none, and cmd.exe looks in the current folder before it looks on PATH.
func cmdCall(binary, args string) string {
	if binary == "" || strings.ContainsAny(binary, `'%`) {
		return "coco " + args
	}
	folder := strings.NewReplacer("^", "^^", "&", "^&", "(", "^(", ")", "^)").Replace(filepath.Dir(binary))
	return "cd /d " + folder + " 2>nul & coco " + args
}

func posixCommand(binary, args string) string {
	if binary == "" {
		return posixStart + usualFolders + "coco " + args + commandEnd
	}
	return posixStart + "coco=" + quotedPath(binary) + `; [ -x "$coco" ] || coco=coco; "$coco" ` + args + commandEnd
}

// powerShellCommand holds no single quote, so that it can stand inside a POSIX pair of them.
func powerShellCommand(binary, args string) string {
	find := `"coco"`
	if binary != "" {
		escaped := strings.NewReplacer("`", "``", "$", "`$", `"`, "`\"", "“", "`“", "”", "`”", "„", "`„", "'", "$([char]39)").Replace(binary)
		find = `"` + escaped + `"; if (!(Test-Path -LiteralPath $coco)) { $coco = "coco" }`
	}
	call := "& $coco " + args + " 2>$null"
	return powerShellStart + find + "; if ($piped) { $piped | " + call + " } else { " + call + " } } catch {}" + commandEnd
}

// isGenerated tells a command that coco wrote, now or in an earlier version, from one that a person did.
func isGenerated(command string) bool {
	if directBinary(command) != "" {
		return true
	}
	forms := [][2]string{
		{posixStart, commandEnd}, {"{ " + posixStart, commandEnd + "; }"}, {powerShellStart, commandEnd},
		{bothStart, commandEnd + bothEnd}, {cmdStart, commandEnd},
	}
	return strings.Contains(command, "coco") && slices.ContainsFunc(forms, func(form [2]string) bool {
		return strings.HasPrefix(command, form[0]) && strings.HasSuffix(command, form[1])
	})
}

// namedBinary returns the path in a generated shell command, or "".
func namedBinary(command string) string {
	path := assignedText(command, "coco")
	if filepath.IsAbs(path) {
		return path
	}
	return directBinary(command)
}

// assignedText returns the fixed parts of what a script first assigns to a variable.
func assignedText(script, variable string) string {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return ""
	}
	for node := range syntax.Preorder(parsed) {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && assign.Name.Value == variable && assign.Value != nil {
			return shell.FixedText(assign.Value)
		}
	}
	return ""
}

// quotedPath quotes even a plain path, as installs always have: Codex stops trusting an entry that changes.
func quotedPath(path string) string {
	path = filepath.ToSlash(path)
	quoted := shell.Quote(path)
	if quoted != path {
		return quoted
	}
	return "'" + path + "'"
}

// ownBinary prefers the name on PATH, which may be a link that outlives an upgrade.
func ownBinary() (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find coco's own path: %w", err)
	}
	onPath := program.Find("coco")
	found, foundErr := os.Stat(onPath)
	own, ownErr := os.Stat(running)
	if foundErr == nil && ownErr == nil && os.SameFile(own, found) {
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
		location = quotedPath(binary)
	}
	return gitHookStart + "coco=" + location + `; [ -x "$coco" ] || coco=coco; ` +
		`said=$("$coco" ` + gitHookCall(hook) + args + ` 2>&1) && [ -n "$said" ] && printf '%s\n' "$said" >&3) || :`
}

func gitHookCall(hook string) string { return "hook git " + hook }
