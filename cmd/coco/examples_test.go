package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// TestSetUpPagesShowWhatCocoPrints runs each `$` line of their examples in a scratch repository.
func TestSetUpPagesShowWhatCocoPrints(t *testing.T) {
	for _, page := range []string{"install.md", "agents.md", "other-tools.md", "recovery.md", "moving.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			tree := newTestTree(t, t.TempDir())
			tree.must("git", "remote", "add", "origin", "https://github.com/acme/shop")
			if page == "moving.md" {
				tree.git("commit", "-q", "--allow-empty", "-m", "Start")
			}
			if page == "other-tools.md" || page == "moving.md" {
				tree.hook(tree.payload("UserPromptSubmit", `"prompt":"Rename the parser"`))
			}
			for _, example := range examplesOn(t, page) {
				for _, run := range strings.Split(example, "\n$ ")[1:] {
					command, shown, _ := strings.Cut(run, "\n")
					output := tree.must("sh", "-c", command)
					for passage := range strings.SplitSeq(shown, "…") {
						if !strings.Contains(output, strings.Trim(passage, "\n")) {
							t.Errorf("`%s` did not print%s\nbut:\n%s", command, passage, output)
						}
					}
				}
			}
		})
	}
}

// examplesOn returns the console blocks of a page of the manual. Each of their lines follows a line break.
func examplesOn(t *testing.T, page string) []string {
	t.Helper()
	examples := strings.Split(readPage(t, filepath.Join(docsFolder, page)), "```console")[1:]
	if len(examples) == 0 {
		t.Fatalf("%s has no example", page)
	}
	for i, example := range examples {
		examples[i], _, _ = strings.Cut(example, "\n```")
	}
	return examples
}
