package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/checks/hatch"
	"coco/internal/agent/registry"
	"coco/internal/config"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/text"
	"coco/templates"
)

// completeWord is how the completion scripts ask for candidates.
const completeWord = "__complete"

// candidateChars is the room for what a shell shows beside a candidate.
const candidateChars = 50

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print the Tab-completion script for bash, zsh or fish", ArgsUsage: "<bash|zsh|fish>",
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
		return sessionCandidates()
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
		return sessionCandidates()
	case "diff", "undo":
		return stepCandidates()
	case "restore":
		if hasFlag(command, "before") {
			return append(stepCandidates(), snapshotCandidates()...)
		}
		return snapshotCandidates()
	default:
		return nil
	}
}

func sessionCandidates() []string {
	s := newSubject(anyFolder())
	records, _ := s.sessions.List(s.now)
	var found []string
	for _, record := range records {
		found = append(found, text.Line(session.ShortID(record.ID))+"\t"+session.Headline(record.Task(), candidateChars))
	}
	return found
}

func stepCandidates() []string {
	s := newSubject(anyFolder())
	if !s.ws.InGit() {
		return nil
	}
	kept, err := history.Find(s.ws, s.settings.History, s.now)
	if err != nil || kept.Refresh() != nil {
		return nil
	}
	steps, _ := kept.Steps(history.Selection{}, shownSteps)
	var found []string
	for _, step := range steps {
		found = append(found, step.ID+"\t"+text.Line(summaryOf(step.Step, candidateChars)))
	}
	return found
}

func snapshotCandidates() []string {
	s, err := openQuietSubject("")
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
