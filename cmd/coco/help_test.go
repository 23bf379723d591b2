package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	var visit func(path string, commands []*cli.Command)
	visit = func(path string, commands []*cli.Command) {
		for _, command := range commands {
			if command.Usage == "" || !strings.Contains(command.Description, "Example") {
				t.Errorf("`%s %s` has no summary or no example", path, command.Name)
			}
			visit(path+" "+command.Name, command.Subcommands)
		}
	}
	visit("coco", newApp().Commands)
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
