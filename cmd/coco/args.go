package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst rewrites a command line as command words, flags, "--", arguments.
// The library stops reading flags at the first argument; people do not.
func flagsFirst(root *cli.App, args []string) []string {
	var words, flags, rest []string
	command := &cli.Command{Flags: root.Flags, Subcommands: root.Commands}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			rest, i = append(rest, args[i+1:]...), len(args)
		case looksLikeFlag(arg):
			flags = append(flags, arg)
			if !takesValue(command, strings.TrimLeft(arg, "-")) {
				continue
			}
			i++
			if i == len(args) {
				return append(words, flags...) // the library reports the missing value
			}
			flags = append(flags, args[i])
		case len(rest) == 0 && command.Command(arg) != nil:
			words, command = append(words, arg), command.Command(arg)
		case len(words)+len(rest) == 0 && arg == "help":
			return flagsFirst(root, append(slices.Clone(args[i+1:]), "--help"))
		default:
			rest = append(rest, arg)
		}
	}
	if len(rest) == 0 {
		return append(words, flags...)
	}
	return slices.Concat(words, flags, []string{"--"}, rest)
}

// looksLikeFlag lets free text start with a dash, as in "- tried the cache".
func looksLikeFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(arg) > 1 && arg[0] == '-' && !strings.ContainsAny(name, " \n")
}

// takesValue also looks below the command, as a flag may come before its subcommand.
func takesValue(command *cli.Command, name string) bool {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			_, isSwitch := flag.(*cli.BoolFlag)
			_, isOptional := flag.(*cli.GenericFlag)
			return !isSwitch && !isOptional
		}
	}
	return slices.ContainsFunc(command.Subcommands, func(sub *cli.Command) bool { return takesValue(sub, name) })
}
