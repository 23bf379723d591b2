package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func init() {
	scriptCommands["examples"] = scriptExamples
	scriptCommands["quoted"] = scriptQuoted
}

// blocksOf returns a manual page's fenced blocks of one kind, and fails if it has none.
func blocksOf(ts *testscript.TestScript, page, kind string) []string {
	content, err := os.ReadFile(filepath.Join(docsFolder, page))
	ts.Check(err)
	blocks := strings.Split(string(content), "```"+kind+"\n")[1:]
	if len(blocks) == 0 {
		ts.Fatalf("docs/%s has no %s block", page, kind)
	}
	for i := range blocks {
		blocks[i], _, _ = strings.Cut(blocks[i], "```")
	}
	return blocks
}

// examples PAGE runs each command in the page's console blocks, and compares what it prints. "…" stands for lines left out.
func scriptExamples(ts *testscript.TestScript, _ bool, args []string) {
	for _, block := range blocksOf(ts, args[0], "console") {
		for _, example := range strings.Split("\n"+block, "\n$ ")[1:] {
			command, shown, _ := strings.Cut(example, "\n")
			ts.Check(ts.Exec("sh", "-c", command))
			for passage := range strings.SplitSeq(shown+"\n", "…\n") {
				if !strings.Contains(ts.ReadFile("stdout"), strings.TrimSpace(passage)) {
					ts.Fatalf("docs/%s shows\n%s\nwhich `%s` did not print", args[0], passage, command)
				}
			}
		}
	}
}

// quoted PAGE asserts that one of the page's text blocks is what the last hook told the user.
func scriptQuoted(ts *testscript.TestScript, _ bool, args []string) {
	unfold := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	told := unfold(gjson.Get(ts.ReadFile("stdout"), "systemMessage").Str)
	for _, block := range blocksOf(ts, args[0], "text") {
		if unfold(block) == told {
			return
		}
	}
	ts.Fatalf("docs/%s does not quote %q", args[0], told)
}
