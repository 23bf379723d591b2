// Package shell decides what a command line does and whether it failed.
// Nothing else in coco looks inside a command or its output.
//
// [Parse] reads a line without running it, and errs in one direction only:
// what it does not know may write. [Command.Result] judges what the line printed.
package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"coco/internal/text"
)

// Effect is the most that a command can do to the work tree, the index and HEAD.
type Effect int

// The effects, in rising order.
const (
	Looks  Effect = iota // nothing
	Builds               // it leaves by-products, such as a report or a lock file
	Writes               // anything; so does every program that coco does not know
)

// Command is what a command line does.
type Command struct {
	// Known is false for a line that cannot be read, which is taken to destroy whatever it mentions.
	Known  bool
	Effect Effect
	// Name groups commands by program and subcommand: "go test".
	Name string
	// Text is the command on one line, and equal for the same command.
	Text string
	// Check is the test, build or lint that it runs, whatever the pipes,
	// folders and redirects round it. It is empty if there is none.
	Check string
	// Shows and Writes are the files that it plainly prints and writes, as
	// named, joined with the folder of any cd before them.
	Shows, Writes []string
	// Removes are the files and patterns that it deletes, and Moves those that it moves away.
	Removes, Moves []string
	// Renames are those of Moves whose new name the line gives.
	Renames []Rename
	// InPlace is set if it edits the files that it writes, as sed -i does.
	InPlace bool
	// Background is set if part of it goes on after the call has ended.
	Background bool
	// Polls is set if it pauses, or asks after a job that is running elsewhere.
	Polls   bool
	Commits bool
	// Subject is that of its last commit, where the line gives it.
	Subject string
	// Destroys is set if it is known to discard uncommitted work.
	Destroys bool

	// Installs is set if it installs or updates packages.
	Installs bool
	// OnlyUpkeep is set if every program in it that writes, and there is one, is a test, a build, a lint
	// or a package install, with no flag that rewrites source. Its redirects are Targets besides.
	OnlyUpkeep bool
	// EditsBeforeCheck and EditsAfterCheck are set if it may change source files on that side of its last Check.
	EditsBeforeCheck, EditsAfterCheck bool
	// Formats is set if it runs a formatter or a linter's fix.
	Formats bool
	// RunsGit is set if it runs a command that may write to a repository, and Pushes if that is git push.
	RunsGit, Pushes bool
	// DropsRemote is set if it removes or renames a git remote.
	DropsRemote bool
	// BypassesHooks is set if it tells git, or a hook manager, to skip the repository's hooks.
	BypassesHooks bool
	// Beyond says in plain words what it destroys out of any file history's reach: "a Docker volume".
	Beyond []string

	line     string
	tree     *syntax.File // nil if the line cannot be read
	dialect  dialect
	programs []program
}

const (
	// maxLineBytes is also the longest argument that Linux hands to a shell.
	maxLineBytes = 128 << 10
	maxTextChars = 400
	maxNameChars = 60
	maxFiles     = 20
)

// Parse reads a command line in Bash or zsh, or in PowerShell or cmd if it shows signs of those.
func Parse(line string) Command { return describe(line, unstated) }

// ParsePowerShell reads a line that is known to be PowerShell's.
func ParsePowerShell(line string) Command { return describe(line, powerShell) }

func describe(line string, stated dialect) Command {
	command := Command{Effect: Writes, Text: oneLine(line), line: line}
	command.tree, command.dialect = parse(line, stated)
	firstWord, _, _ := strings.Cut(command.Text, " ")
	var found reader
	if command.tree != nil {
		found.list(command.tree.Stmts, []*state{{}}, streams{input: unknown})
	}
	if command.tree == nil || found.exhausted() {
		command.Name, command.Destroys = text.Clip(firstWord, maxNameChars), true
		return command
	}
	// In PowerShell a backslash ends a path and does not escape the quote after it.
	found.obscure = found.obscure || command.dialect == posix && strings.Contains(line, `:\`) && strings.Contains(line, `\"`)
	command.Known = true
	if !found.obscure && !found.writesByRedirect {
		command.Effect = Looks
	}
	command.Background, command.Destroys = found.background, found.unread
	command.Writes = found.redirected
	command.programs = found.programs
	command.describeWriters(found)
	for _, p := range found.programs {
		command.Effect = max(command.Effect, p.effect())
		command.Polls = command.Polls || p.polls()
		command.Commits = command.Commits || p.commits()
		command.Destroys = command.Destroys || p.destroys()
		command.Shows = addFiles(command.Shows, p.dir, p.shown()...)
		command.Writes = addFiles(command.Writes, p.dir, p.written()...)
		command.Removes = addPatterns(command.Removes, p.dir, p.removed())
		command.Moves = addPatterns(command.Moves, p.dir, p.moved())
		command.Renames = append(command.Renames, p.renamed()...)
		command.InPlace = command.InPlace || p.editsInPlace()
	}
	command.Name = text.Clip(nameOf(found.programs), maxNameChars)
	if isCmdlet(firstWord) {
		command.Name = text.Clip(firstWord, maxNameChars)
	}
	command.Check = text.ClipWords(checkOf(found.programs), maxTextChars)
	if command.Check != "" {
		command.EditsBeforeCheck, command.EditsAfterCheck = editsRoundCheck(found.programs)
	}
	if command.Commits {
		command.Subject = subjectOf(command.tree)
	}
	if command.Effect != Looks {
		command.Shows = nil // what was printed may not be what the file holds now
	}
	return command
}

// describeWriters sets the fields that only a program that writes can bear on.
func (c *Command) describeWriters(found reader) {
	writers, upkeepers := 0, 0
	for _, p := range found.programs {
		if p.effect() == Looks {
			continue
		}
		writers++
		if p.isUpkeep() {
			upkeepers++
		}
		c.Installs = c.Installs || p.installs()
		c.Formats = c.Formats || p.formats()
		c.RunsGit = c.RunsGit || p.runsGit()
		c.Pushes = c.Pushes || p.pushes()
		c.DropsRemote = c.DropsRemote || p.dropsRemote()
		c.BypassesHooks = c.BypassesHooks || p.bypassesHooks() || found.skipsHooks && p.runsHooks()
		if what := p.beyond(); what != "" && !slices.Contains(c.Beyond, what) {
			c.Beyond = append(c.Beyond, what)
		}
	}
	c.OnlyUpkeep = writers > 0 && upkeepers == writers
}

// oneLine leaves out the comment that a model puts first, and words anew each time.
func oneLine(line string) string {
	for strings.HasPrefix(line, "#") && strings.Contains(line, "\n") {
		_, line, _ = strings.Cut(line, "\n")
	}
	line = text.ClipWords(line, 8*maxTextChars)
	line = strings.ReplaceAll(strings.ReplaceAll(line, " 2>&1", ""), "\\\n", " ")
	return text.ClipWords(text.Line(line), maxTextChars)
}

// nameOf names a line after its first program that does more than prepare.
func nameOf(programs []program) string {
	for _, p := range programs {
		if among(p.name, "cd pushd set source .") {
			continue
		}
		verb, _ := p.subcommand()
		if verb != "" && !among(p.name, plainLookers) && strings.Trim(verb, "abcdefghijklmnopqrstuvwxyz") == "" {
			return p.name + " " + verb
		}
		return p.name
	}
	return ""
}

// Quote makes a word safe to paste into a shell.
func Quote(word string) string {
	quoted, err := syntax.Quote(word, syntax.LangBash)
	if err != nil {
		return strconv.Quote(word) // it holds a zero byte, which no argument can
	}
	return quoted
}

func among(word string, list text.Words) bool { return list.Has(word) }

// containsAny reports whether any of the parts, which spaces divide, is in s.
func containsAny(s string, parts text.Words) bool { return parts.AnyIn(s) }
