package main

import (
	"strings"
	"testing"
)

// TestHistoryPagesShowWhatCocoPrints plays each page's examples in order, in one session.
func TestHistoryPagesShowWhatCocoPrints(t *testing.T) {
	for _, page := range []string{"history.md", "cover.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			a := &testAgent{testTree: newTestTree(t, t.TempDir()), session: "s1"}
			a.sh(`mkdir -p data node_modules/pad ~/Documents && seq 9 >data/orders.csv && seq 7 >data/users.csv && echo dear >~/Documents/letter.txt &&
				printf 'data/\nnode_modules/\n.cocoplus/\n' >.gitignore && git add . && git commit -qm Start`)
			a.prompt()
			a.writes("export.py", "def export(orders): ...\n")
			for _, example := range examplesOn(t, page) {
				example = strings.ReplaceAll(example, "\n# The agent runs: ", "\n$ agent ")
				for _, run := range strings.Split(example, "\n$ ")[1:] {
					playExample(t, a, run)
				}
			}
		})
	}
}

// playExample runs a command of the person's or the agent's, and wants what follows it in the output. An ellipsis stands for anything.
func playExample(t *testing.T, a *testAgent, run string) {
	t.Helper()
	command, shown, _ := strings.Cut(run, "\n")
	var output string
	agents, isAgents := strings.CutPrefix(command, "agent ")
	meanwhile, hasMeanwhile := strings.CutPrefix(shown, "# Meanwhile you run: ")
	switch {
	case hasMeanwhile:
		output, shown = a.call("Bash", toolInput{Command: agents}, func() { a.sh(meanwhile) }), ""
	case isAgents:
		output = a.runs(agents)
	default:
		output, _ = a.try("sh", "-c", command) // what it prints says how it ended
	}
	rest := output
	for passage := range strings.SplitSeq(shown, "…") {
		var isPrinted bool
		if _, rest, isPrinted = strings.Cut(rest, strings.Trim(passage, "\n")); !isPrinted {
			t.Fatalf("`%s` did not print\n%s\nbut:\n%s", command, passage, output)
		}
	}
}
