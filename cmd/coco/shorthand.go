package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/agent/registry"
	"coco/internal/app"
)

// These run before a command, and read its arguments as the flags that they stand for.

func argumentsAsNote(c *cli.Context) error {
	switch {
	case !c.Args().Present():
		return nil
	case c.NArg() == 1 && meantBy(c, c.Args().First()) != "":
		return unknownWord(c, nil)
	case c.IsSet("note"):
		return app.Usagef("there are two notes; put quotes round the text that follows --note")
	default:
		return c.Set("note", strings.Join(c.Args().Slice(), " "))
	}
}

func argumentsAsAgents(c *cli.Context) error {
	for _, name := range c.Args().Slice() {
		if meantBy(c, name) != "" {
			return unknownWord(c, nil)
		}
		if err := c.Set("agent", name); err != nil {
			return err
		}
	}
	return nil
}

// argumentsAsSource takes a transcript or a session's id, and for a command with --in an agent's name too.
func argumentsAsSource(c *cli.Context) error {
	for _, word := range c.Args().Slice() {
		flag, value := sourceFlag(word)
		if hasFlag(c.Command, "in") && slices.Contains(registry.Names(), strings.ToLower(word)) {
			flag, value = "in", strings.ToLower(word)
		}
		switch {
		case flag == "":
			return unknownSource(c, word)
		case c.IsSet(flag):
			return app.Usagef("%q would be a second --%s; give one at a time", word, flag)
		}
		if err := c.Set(flag, value); err != nil {
			return err
		}
	}
	return nil
}

// sourceFlag returns the flag and the value that a word stands for, or "" if it is no file and no session.
func sourceFlag(word string) (flag, value string) {
	info, missing := os.Stat(word)
	if missing == nil && !info.IsDir() {
		return "transcript", word
	}
	if app.NamesSession(word) {
		return "session", word
	}
	path := registry.TranscriptOf(os.Getenv, word)
	if path != "" {
		return "transcript", path
	}
	if missing == nil || strings.ContainsAny(word, `./\`) {
		return "transcript", word // reading it says what is wrong
	}
	return "", ""
}

func unknownSource(c *cli.Context, word string) error {
	switch {
	case meantBy(c, word) != "":
		return unknownWord(c, nil)
	case hasFlag(c.Command, "in"):
		return app.Usagef("there is no agent, session or file %q; the agents are %s, and `coco sessions` lists the sessions", word, strings.Join(registry.Names(), ", "))
	default:
		return app.Usagef("there is no session or file %q; `coco sessions` lists the sessions", word)
	}
}

func hasFlag(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
}
