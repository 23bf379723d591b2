// Command coco keeps long AI coding sessions from failing silently.
package main

import (
	"os"

	"coco/hooks"
)

func main() {
	// Hooks go round the command-line parser: it costs time on every tool call,
	// and its usage errors exit 2, which an agent takes as "block this".
	if len(os.Args) > 1 && os.Args[1] == "hook" && !asksForHelp(os.Args[2:]) {
		hooks.Run(os.Args[2:], os.Stdin, os.Stdout, os.Stderr)
		os.Exit(0)
	}
	if len(os.Args) > 1 && os.Args[1] == completeWord {
		printCompletions(os.Args[2:])
		return
	}
	os.Exit(run(os.Args[1:]))
}

func asksForHelp(args []string) bool {
	return len(args) == 1 && (args[0] == "--help" || args[0] == "-h")
}
