//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

func TestPickingHunksInATerminal(t *testing.T) {
	p := projectFor(t, rig.Claude)
	p.Sh(`seq -f 'line %g' 60 >orders.txt && git add -A && git commit -qm Orders`)
	p.Run(rig.Claude, rig.Session{Prompt: "Add tax", Steps: []rig.Step{
		{Call: rig.Shell(`sed -i 's/line 10$/rounded/; s/line 40$/taxed/; s/line 43$/broken/' orders.txt`)},
		{Text: "The tax is in."},
	}})
	changedLines := func() string { return strings.Join(strings.Fields(p.Sh(`grep -v '^line' orders.txt`)), " ") }

	// The pager is the one that git would use, and gets the colours.
	p.Git("config", "core.pager", "cat -v")
	p.InTerminal("coco diff").WaitFor(`\^\[\[32m\+taxed`)
	p.InTerminal("coco history").WaitFor(`\^\[\[1mTurn 1, Claude Code`)

	term := p.InTerminal("trap : INT; coco undo -p; echo status $?")
	term.WaitFor(`\(1/2\) Undo this hunk`)
	term.Key("y", "Enter")
	term.WaitFor(`\(2/2\) Undo this hunk`)
	term.Key("C-c")
	term.WaitFor("status 130")
	if got := changedLines(); got != "rounded taxed broken" {
		t.Fatalf("after Ctrl-C the changed lines are %q", got)
	}

	term = p.InTerminal("coco undo -p")
	for _, answer := range [][2]string{{"1/2", "n"}, {"2/2", "s"}, {"2/3", "n"}, {"3/3", "y"}} {
		term.WaitFor(`\(` + answer[0] + `\) Undo this hunk`)
		term.Key(answer[1], "Enter")
	}
	term.WaitFor(`Undid 1 hunk`)
	if got := changedLines(); got != "rounded taxed" {
		t.Errorf("the changed lines are %q", got)
	}
}
