package main

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/text"
)

// printHelp stands in for the library's templates, whose columns do not survive wrapping.
func printHelp(_ io.Writer, _ string, subject any) {
	command, ok := subject.(*cli.Command)
	if app, isApp := subject.(*cli.App); isApp {
		command = &cli.Command{HelpName: app.Name, Usage: app.Usage, Description: app.Description, Flags: app.Flags, Subcommands: app.Commands}
	} else if !ok {
		return
	}
	width := min(screenWidth(), 100) - 1
	var commands, flags [][2]string
	for _, sub := range command.VisibleCommands() {
		if sub.Name != "help" {
			commands = append(commands, [2]string{sub.Name, sub.Usage})
		}
	}
	for _, flag := range command.VisibleFlags() {
		flags = append(flags, describeFlag(flag))
	}
	usage := command.HelpName
	if len(commands) > 0 {
		usage += " [command]"
	}
	say("%s", text.Wrap(command.HelpName+" - "+command.Usage, width))
	say("\n%s %s", bold("Usage:"), strings.TrimSpace(usage+" [options] "+command.ArgsUsage))
	for paragraph := range strings.SplitSeq(command.Description, "\n\n") {
		// Examples and indented lines are laid out by hand.
		if !strings.HasPrefix(paragraph, "Example") && !strings.Contains(paragraph, "\n ") {
			paragraph = text.Wrap(paragraph, width)
		}
		say("\n%s", paragraph)
	}
	printColumns("Commands:", commands, width)
	printColumns("Options:", flags, width)
}

// describeFlag takes the name of a flag's value from the backquotes in its usage.
func describeFlag(flag cli.Flag) [2]string {
	var names []string
	for _, name := range flag.Names() {
		names = append(names, strings.Repeat("-", min(len(name), 2))+name)
	}
	row := [2]string{strings.Join(names, ", "), ""}
	if documented, ok := flag.(cli.DocGenerationFlag); ok {
		row[1] = documented.GetUsage()
		if parts := strings.SplitN(row[1], "`", 3); documented.TakesValue() && len(parts) == 3 {
			row = [2]string{row[0] + " " + parts[1], strings.Join(parts, "")}
		}
	}
	if _, repeats := flag.(*cli.StringSliceFlag); repeats {
		row[1] += " (may be repeated)"
	}
	return row
}

func printColumns(title string, rows [][2]string, width int) {
	if len(rows) == 0 {
		return
	}
	left := 0
	for _, row := range rows {
		left = max(left, len(row[0]))
	}
	say("\n%s", bold(title))
	indent := strings.Repeat(" ", left+4)
	for _, row := range rows {
		wrapped := strings.ReplaceAll(text.Wrap(row[1], width-len(indent)), "\n", "\n"+indent)
		say("  %s%s  %s", typed(row[0]), indent[:left-len(row[0])], wrapped)
	}
}
