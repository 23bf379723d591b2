package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
	"coco/internal/agent/registry"
	"coco/internal/app"
	"coco/internal/config"
	"coco/templates"
)

// completeWord is how the completion scripts ask for candidates.
const completeWord = "__complete"

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print the Tab-completion script for bash, zsh or fish", ArgsUsage: "<bash|zsh|fish>",
		Description: "Example: source <(coco completion bash)",
		Action: func(c *cli.Context) error {
			script, known := templates.Completion(c.Args().First())
			if !known || c.NArg() != 1 {
				return app.Usagef("name one shell: bash, zsh or fish")
			}
			fmt.Print(script)
			return nil
		},
	}
}

// printCompletions prints "candidate<TAB>description" for the last of the words.
// With no candidates the shell offers file names.
func printCompletions(words []string) {
	if len(words) == 0 {
		words = []string{""}
	}
	for _, candidate := range candidates(newApp(), words[:len(words)-1], words[len(words)-1]) {
		if strings.HasPrefix(candidate, words[len(words)-1]) {
			fmt.Println(candidate)
		}
	}
}

func candidates(root *cli.App, before []string, partial string) []string {
	command := &cli.Command{Flags: root.Flags, Subcommands: root.Commands}
	hasArgument := false
	for _, word := range before {
		sub := command.Command(word)
		if sub != nil {
			command = sub
			continue
		}
		hasArgument = hasArgument || !looksLikeFlag(word)
	}
	last := len(before) - 1
	if last >= 0 && looksLikeFlag(before[last]) && takesValue(command, strings.TrimLeft(before[last], "-")) {
		return valueCandidates(command, strings.TrimLeft(before[last], "-"))
	}
	var found []string
	switch {
	case strings.HasPrefix(partial, "-"):
		for _, flag := range command.Flags {
			if documented, ok := flag.(cli.DocGenerationFlag); ok {
				found = append(found, "--"+flag.Names()[0]+"\t"+strings.ReplaceAll(documented.GetUsage(), "`", ""))
			}
		}
		return append(found, "--help\tshow help")
	case hasArgument && strings.Contains(command.ArgsUsage, "PATH"):
		return nil
	case len(command.Subcommands) == 0:
		return argumentCandidates(command)
	}
	for _, sub := range command.Subcommands {
		found = append(found, sub.Name+"\t"+sub.Usage)
	}
	return found
}

func valueCandidates(command *cli.Command, flag string) []string {
	switch flag {
	case "agent", "in":
		return registry.Names()
	case "session":
		return app.SessionCandidates()
	case "degraded", "healthy":
		return hatch.Names()
	case "format":
		if command.Name == "ctx" {
			return []string{"text", "json", "ccc"}
		}
		return []string{"text", "hatch3r"}
	default:
		return nil
	}
}

func argumentCandidates(command *cli.Command) []string {
	switch command.Name {
	case "completion":
		return []string{"bash", "zsh", "fish"}
	case "install", "resume":
		return registry.Names()
	case "config":
		var keys []string
		for _, entry := range config.Defaults().Entries() {
			keys = append(keys, entry.Key)
		}
		return keys
	case "report", "health", "timeline":
		return app.SessionCandidates()
	case "diff", "undo":
		return app.StepCandidates(bareRequest())
	case "restore":
		if hasFlag(command, "before") {
			return append(app.StepCandidates(bareRequest()), app.SnapshotCandidates(bareRequest())...)
		}
		return app.SnapshotCandidates(bareRequest())
	default:
		return nil
	}
}
