package main

import (
	"path/filepath"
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

func TestDemo(t *testing.T) {
	t.Parallel()
	tree := newTestTree(t, t.TempDir())
	script, err := filepath.Abs("../../docs/demo.sh")
	tree.check(err)
	output := tree.must("sh", script, binary)
	for _, want := range []string{"Context is 61% full", "CRITICAL", "Checkpoint saved", "## Task\nAdd CSV export", "from before /clear"} {
		if !strings.Contains(output, want) {
			t.Errorf("the demo lacks %q:\n%s", want, output)
		}
	}
}
