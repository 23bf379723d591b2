package main

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
)

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	tree := newTestTree(t, t.TempDir())
	var visit func(path string, commands []*cli.Command)
	visit = func(path string, commands []*cli.Command) {
		for _, command := range commands {
			help := tree.coco(append(strings.Fields(path), command.Name, "--help")...)
			tooWide := func(line string) bool { return utf8.RuneCountInString(line) > 80 }
			if !strings.Contains(help, "Example") || slices.ContainsFunc(strings.Split(help, "\n"), tooWide) {
				t.Errorf("this help has no example, or is wider than 80 columns:\n%s", help)
			}
			visit(path+" "+command.Name, command.Subcommands)
		}
	}
	visit("", newApp().Commands)
}
