package main

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"coco/internal/app/screen"
	"coco/internal/text"
)

// printHelp stands in for the library's templates, whose columns do not survive wrapping.
func printHelp(_ io.Writer, _ string, topic any) {
	out := screen.Standard()
	var command *cli.Command
	switch topic := topic.(type) {
	case *cli.Command:
		command = topic
	case *cli.App:
		command = &cli.Command{HelpName: topic.Name, Usage: topic.Usage, Description: topic.Description, Flags: topic.Flags, Subcommands: topic.Commands}
	default:
		return
	}
	width := min(out.Width, 100) - 1
	var commands, flags []helpRow
	for _, sub := range command.VisibleCommands() {
		if sub.Name != "help" {
			commands = append(commands, helpRow{sub.Category, sub.Name, sub.Usage})
		}
	}
	for _, flag := range command.VisibleFlags() {
		flags = append(flags, describeFlag(flag))
	}
	usage := command.HelpName
	if len(commands) > 0 {
		usage += " [command]"
	}
	out.Say("%s", text.Wrap(command.HelpName+" - "+command.Usage, width))
	out.Say("\n%s %s", screen.Bold("Usage:"), strings.TrimSpace(usage+" [options] "+command.ArgsUsage))
	for paragraph := range strings.SplitSeq(command.Description, "\n\n") {
		// Examples and indented lines are laid out by hand.
		if !strings.HasPrefix(paragraph, "Example") && !strings.Contains(paragraph, "\n ") {
			paragraph = text.Wrap(paragraph, width)
		}
		out.Say("\n%s", paragraph)
	}
	printColumns(out, "Commands:", commands, width)
	printColumns(out, "Options:", flags, width)
}

// helpRow is a command or a flag. Rows of one group stand under its name.
type helpRow struct{ group, name, usage string }

// describeFlag takes the name of a flag's value from the backquotes in its usage.
func describeFlag(flag cli.Flag) helpRow {
	var names []string
	for _, name := range flag.Names() {
		names = append(names, dashed(name))
	}
	row := helpRow{name: strings.Join(names, ", ")}
	if documented, ok := flag.(cli.DocGenerationFlag); ok {
		row.usage = documented.GetUsage()
		parts := strings.SplitN(row.usage, "`", 3)
		if documented.TakesValue() && len(parts) == 3 {
			row.name += " " + parts[1]
			row.usage = strings.Join(parts, "")
		}
	}
	if _, repeats := flag.(*cli.StringSliceFlag); repeats {
		row.usage += " (may be repeated)"
	}
	return row
}

func printColumns(out *screen.Screen, title string, rows []helpRow, width int) {
	if len(rows) == 0 {
		return
	}
	left := 0
	for _, row := range rows {
		left = max(left, len(row.name))
	}
	out.Say("\n%s", screen.Bold(title))
	indent := strings.Repeat(" ", left+4)
	var group string
	for _, row := range rows {
		if row.group != group {
			group = row.group
			out.Say("\n%s", screen.Bold(group))
		}
		wrapped := strings.ReplaceAll(text.Wrap(row.usage, width-len(indent)), "\n", "\n"+indent)
		out.Say("  %s%s  %s", screen.Typed(row.name), indent[:left-len(row.name)], wrapped)
	}
}
