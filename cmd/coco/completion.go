package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/agent/registry"
	"coco/internal/text"
	"coco/templates"
)

// completeWord is how the completion scripts ask for candidates.
const completeWord = "__complete"

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a shell's completion script", ArgsUsage: "<bash|zsh|fish>",
		Description: "Example: source <(coco completion bash)",
		Action: func(c *cli.Context) error {
			script, known := templates.Completion(c.Args().First())
			if !known || c.NArg() != 1 {
				return usagef("name one shell: bash, zsh or fish")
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

func candidates(app *cli.App, before []string, partial string) []string {
	command := &cli.Command{Flags: app.Flags, Subcommands: app.Commands}
	for _, word := range before {
		if sub := command.Command(word); sub != nil {
			command = sub
		}
	}
	if last := len(before) - 1; last >= 0 && looksLikeFlag(before[last]) && takesValue(command, strings.TrimLeft(before[last], "-")) {
		if before[last] == "--agent" {
			return registry.Names()
		}
		return nil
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
	case command.Name == "completion":
		return []string{"bash", "zsh", "fish"}
	case command.Name == "restore":
		return snapshotCandidates()
	}
	for _, sub := range command.Subcommands {
		found = append(found, sub.Name+"\t"+sub.Usage)
	}
	return found
}

func snapshotCandidates() []string {
	s, err := openQuietScene("")
	if err != nil {
		return nil
	}
	snapshots, _ := s.site().Snapshots()
	var found []string
	for _, snapshot := range snapshots {
		found = append(found, fmt.Sprintf("%s\t%s, %s", snapshot.ID, text.Line(string(snapshot.Kind)), text.Ago(snapshot.Time, s.now)))
	}
	return found
}
