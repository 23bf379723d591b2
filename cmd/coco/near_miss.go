package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"coco/internal/app"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// nearMiss is what people type after a command, from habits of other tools, and what coco has for it.
type nearMiss struct {
	commands, words, answer string // the first two are lists; coco itself is "coco"
}

const oneAgentOut = "`coco uninstall` takes coco out of every agent, and `coco install AGENT` puts it back in one"

func nearMisses() []nearMiss {
	return []nearMiss{
		{"coco", "init setup start enable update upgrade", "`coco install` sets coco up, and brings its hooks up to date"},
		{"coco", "remove disable stop off pause", "`coco uninstall` takes coco out"},
		{"coco", "check test verify", "`coco doctor` checks the install, and `coco` the session"},
		{"coco", "list ls ps", "`coco sessions` lists sessions, and `coco history` changes and checkpoints"},
		{"coco", "save snapshot stash backup", "`coco checkpoint` saves the work and the task"},
		{"coco", "commit", "`coco recover commit` commits the work"},
		{"coco", "revert rollback rewind reset back", "`coco undo` reverses the agent's last change"},
		{"coco undo", "redo --redo", "an undo is a step too: `coco history` shows its id, and `coco undo ID` reverses it"},
		{"coco", "show changes", "`coco diff` shows what the agent changed, and `coco report` the whole session"},
		{"coco", "summary digest stats", "`coco report` shows what happened in a session"},
		{"coco", "continue brief task handoff switch", "`coco resume` prints the brief, and `coco resume AGENT` starts an agent with it"},
		{"coco", "context tokens usage", "`coco health` shows how full the context is"},
		{"coco", "settings set get", "`coco config` shows the settings"},
		{"coco", "version", "`coco --version` prints it"},
		{"coco", "purge clean prune", "`coco history --purge` deletes the history, and `coco uninstall --purge` all that coco has of this repository"},
		{"coco checkpoint recover restore", "checkpoints snapshots", "`coco history --snapshots` lists the checkpoints"},
		{"checkpoint recover", "list ls show --list", "`coco history --snapshots` lists the checkpoints"},
		{"checkpoint", "-m --message", "the note needs no flag, as in: coco checkpoint \"parser done\""},
		{"checkpoint", "restore load --restore", "`coco restore ID` brings back a checkpoint, and `coco history` shows the ids"},
		{"undo restore diff", "--list -l", "`coco history` lists the steps and the checkpoints"},
		{"undo", "--all", "`coco undo --turn` reverses a whole turn, and `coco restore --before-turn 1` the whole session"},
		{"undo restore uninstall install", "-n --preview", "--dry-run lists the changes and makes none"},
		{"diff", "--stat --name-only", "`coco history` lists the files of each step"},
		{"history", "-n", "--limit sets the number of steps"},
		{"sessions", "list ls", "`coco sessions` by itself lists them"},
		{"resume", "--agent --with --to", "`coco resume AGENT` starts an agent with the brief"},
		{"resume report", "list --list", "`coco sessions` lists the sessions"},
		{"install uninstall doctor", "user global --global -g", "--user is for all your repositories"},
		{"uninstall", "--agent", oneAgentOut},
		{"doctor", "--fix fix", "`coco install` mends what doctor finds"},
		{"recover", "--dry-run -n", "`coco recover` by itself shows what --apply would do"},
		{"timeline", "--transcript", "the file needs no flag, as in: coco timeline FILE"},
		{"status", "all --all", "`coco sessions --all` lists every session"},
		{"report resume health undo diff", "last latest --last --latest", "the latest is the default, so leave that out"},
		{"hatch ctx watch", "status check show run", "leave that word out"},
		{"ctx", "init start", "`coco ctx save` creates the notes"},
	}
}

// meantBy names the right form for a word or flag that a command does not take, or returns "".
func meantBy(c *cli.Context, word string) string {
	for _, miss := range nearMisses() {
		if slices.Contains(strings.Fields(miss.commands), c.Command.Name) && slices.Contains(strings.Fields(miss.words), word) {
			return miss.answer
		}
	}
	if word == "help" {
		return "see `" + c.Command.HelpName + " --help`"
	}
	return ""
}

// standsFor reports whether a word is the start of a name, or a typo of it, in any case.
func standsFor(word, name string) bool {
	word = strings.ToLower(word)
	return word != "" && name != "help" && (strings.HasPrefix(name, word) || smetrics.JaroWinkler(word, name, 0.7, 4) > 0.92)
}

// likelyFlag returns the command's flag that a word stands for, or "".
func likelyFlag(c *cli.Context, word string) string {
	for _, flag := range c.Command.Flags {
		// What deletes for good is never offered to someone who has typed something else.
		if name := flag.Names()[0]; standsFor(word, name) && name != "purge" && name != "forget" {
			return dashed(flag.Names()[0])
		}
	}
	return ""
}

// likelyCommand returns the words of the command that a word stands for, or "". It also knows one a level down.
func likelyCommand(commands []*cli.Command, word string) string {
	for _, command := range commands {
		if standsFor(word, command.Name) {
			return command.Name
		}
	}
	for _, command := range commands {
		if command.Command(word) != nil {
			return command.Name + " " + word
		}
	}
	return ""
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	if name, isUnknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); isUnknown {
		return unknownFlag(c, name)
	}
	message := strings.NewReplacer("flag needs an argument: -", "no value follows --", " for -", " for --", ": parse error", "").Replace(err.Error())
	return app.Usagef("%s; see `%s --help`", message, c.Command.HelpName)
}

func unknownFlag(c *cli.Context, name string) error {
	answer, likely := meantBy(c, dashed(name)), likelyFlag(c, name)
	switch {
	case answer != "":
		return app.Usagef("unknown flag %s; %s", dashed(name), answer)
	case likely != "":
		return app.Usagef("unknown flag %s; did you mean %s?", dashed(name), likely)
	default:
		return app.Usagef("unknown flag %s; see `%s --help`", dashed(name), c.Command.HelpName)
	}
}

func dashed(flag string) string { return strings.Repeat("-", min(len(flag), 2)) + flag }

func unknownWord(c *cli.Context, commands []*cli.Command) error {
	word, path := c.Args().First(), c.Command.HelpName
	answer, likely := meantBy(c, word), cmp.Or(likelyCommand(commands, word), likelyFlag(c, word))
	_, notANumber := strconv.Atoi(strings.TrimPrefix(word, "#"))
	switch {
	case answer != "":
		return app.Usagef("unknown command %q; %s", word, answer)
	case likely != "":
		return app.Usagef("unknown command %q; did you mean `%s %s`?", word, path, likely)
	case hasFlag(c.Command, "message"):
		return app.Usagef("unexpected argument %q; this commits all the work, and -m gives the subject", word)
	case c.Command.Name == "uninstall":
		return app.Usagef("unexpected argument %q; %s", word, oneAgentOut)
	case hasFlag(c.Command, "issue") && notANumber == nil:
		return app.Usagef("unexpected argument %q; --issue gives the issue's number", word)
	case hasFlag(c.Command, "session") && app.NamesSession(word):
		return app.Usagef("unexpected argument %q; `%s --session %[1]s` picks that session", word, path)
	case hasFlag(c.Command, "task") && (c.NArg() > 1 || strings.Contains(word, " ")):
		return app.Usagef("unexpected argument %q; --task gives the task, in quotes", word)
	case c.Command.Name == "recover":
		return app.Usagef("unknown command %q; `coco restore ID [PATH...]` brings files back, and `coco recover --help` lists the commands", word)
	case len(commands) == 0:
		return app.Usagef("unexpected argument %q; see `%s --help`", word, path)
	default:
		return app.Usagef("unknown command %q; `%s --help` lists the commands", word, path)
	}
}
