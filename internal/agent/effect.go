package agent

import (
	"cmp"
	"strings"
	"sync"

	"coco/internal/shell"
)

// Parsed is what the call does to files other than its Paths. A tool that takes
// no command has only an Effect, which is Writes unless its adapter knows better.
func (c Call) Parsed() shell.Command {
	switch {
	case c.Kind == Shell, c.Command != "":
		return commands.parse(commandLine{c.Command, strings.EqualFold(c.Tool, "powershell")})
	case c.Kind == OtherCall && !c.OnlyLooks, c.Kind == Edit && len(c.Paths) == 0:
		return shell.Command{Effect: shell.Writes, Destroys: len(c.Removes) > 0}
	default:
		return shell.Command{Effect: shell.Looks}
	}
}

// MayWrite reports whether the call can change any file.
func (c Call) MayWrite() bool { return c.Kind == Edit || c.Parsed().Effect != shell.Looks }

// RunsIn is the folder in which the call's command starts, given its event's.
func (c Call) RunsIn(eventDir string) string { return cmp.Or(c.Dir, eventDir) }

// commands spares a hook parsing its command for each reader, and a transcript parsing the same ones over and over.
var commands parsedCommands

type parsedCommands struct {
	lock   sync.Mutex
	byLine map[commandLine]shell.Command
	bytes  int
}

type commandLine struct {
	text         string
	isPowerShell bool
}

func (p *parsedCommands) parse(line commandLine) shell.Command {
	const maxBytes = 64 << 10 // a parsed line takes about a hundred times its length
	p.lock.Lock()
	defer p.lock.Unlock()
	if command, isKnown := p.byLine[line]; isKnown {
		return command
	}
	if p.byLine == nil || p.bytes > maxBytes {
		p.byLine, p.bytes = map[commandLine]shell.Command{}, 0
	}
	line.text = strings.Clone(line.text) // or it would keep a transcript's whole row alive
	parse := shell.Parse
	if line.isPowerShell {
		parse = shell.ParsePowerShell
	}
	p.byLine[line] = parse(line.text)
	p.bytes += len(line.text)
	return p.byLine[line]
}
