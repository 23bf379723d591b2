package history

import (
	"os"
	"slices"
	"strings"

	"coco/internal/shell"
	"coco/internal/workspace"
)

// GitCommand spells out a git command on some files of a work tree, for the user to run where they are.
// It is "" if the files are too many to read through.
func GitCommand(ws *workspace.Workspace, subcommand string, names []string) string {
	const mostNames = 20
	if len(names) > mostNames {
		return ""
	}
	words := []string{"git"}
	if here, _ := os.Getwd(); workspace.Plain(here).Root != ws.Root {
		words = append(words, "-C", shell.Quote(ws.Root))
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, `*?[\:`) }) {
		words = append(words, "--literal-pathspecs")
	}
	words = append(words, subcommand, "--")
	for _, name := range names {
		words = append(words, shell.Quote(name))
	}
	return strings.Join(words, " ")
}
