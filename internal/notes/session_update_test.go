package notes

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"coco/internal/userfile"
	"coco/internal/workspace"
)

// drawSession makes a SESSION.md in which every line with "keep" in it is the user's.
func drawSession(t *rapid.T) string {
	header := rapid.SampledFrom([]string{
		"---\ncurrent-task: old\nkeep: 1 #2\n# keep\nlast-updated: 2026-03-01\n---", "# keep\n\ncurrent-task: >\n  old\nkeep: [a,\n  keep]",
		"+++\ncurrent-task = \"old\"\nkeep = 1\n[keep]\nkeep = 2\n+++", "---\nlast-updated: soon\nkeep this line\nkeep: |\n  keep\n---",
		"## Failed Hypotheses",
	}).Draw(t, "header")
	blocks := rapid.SliceOfN(rapid.SampledFrom([]string{
		"## Failed Hypotheses", "## decisions (keep N)", "### Current Context", "## keep N", "### keep N", "**Files Touched**", "", "---", "- none", "(none)",
		"- none (keep N)", "- keep N", "* keep N\n  keep wrapped", "7. keep N", "  - keep N", "keep N", "keep N:", "> keep N", "| keep N |\n|---|\n| keep N é |",
		"<!-- keep N\n## Decisions\n-->", "```\n- keep N\n```", "- none <!-- keep N -->", "# WAIVER: keep N",
	}), 0, 14).Draw(t, "blocks")
	for i := range blocks {
		blocks[i] = strings.ReplaceAll(blocks[i], "N", fmt.Sprint(i))
	}
	return header + "\n" + strings.Join(blocks, "\n") + rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
}

func usersLines(content string) []string {
	return slices.DeleteFunc(strings.Split(content, "\n"), func(line string) bool {
		return !strings.Contains(line, "keep") || strings.Contains(line, pauseOpening)
	})
}

func TestWritersKeepWhatTheyDoNotOwn(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	root := t.TempDir()
	ws := &workspace.Workspace{Root: root, GitDir: root, CommonDir: root, MainRoot: root}
	const handoff = "{\n\t// a comment\n\t\"current-task\": \"\", \"theirs\": [1,2],\n\t\"blockers\": [\"their blocker\", {\"by\": \"them\"},],\n}\n"
	rapid.Check(t, func(t *rapid.T) {
		before := drawSession(t)
		saved := rapid.SampledFrom([]string{before, strings.ReplaceAll(before, "\n", "\r\n"), utf16Bytes(before)}).Draw(t, "saved")
		writeAgentFile(t, root, SessionFile, saved)
		writeAgentFile(t, root, HandoffFile, handoff)
		hypotheses := ReadSessionState(root).FailedHypotheses
		for i := range rapid.IntRange(1, 3).Draw(t, "updates") {
			update := Update{Task: rapid.SampledFrom([]string{"", `a "new" #task: \`}).Draw(t, "task"), Pause: rapid.Bool().Draw(t, "pause"), Context: []string{"a b.go"}}
			update.Hypothesis = rapid.SampledFrom([]string{"guess", "- guess\n## Blockers\n", "guess <!--", "guess --> ```"}).Draw(t, "guess") + fmt.Sprint(i)
			if _, err := update.Save(ws, time.Unix(1e9, 0)); err != nil {
				t.Fatal(err)
			}
			hypotheses = append(hypotheses, asEntry(update.Hypothesis))
		}
		data, _ := os.ReadFile(filepath.Join(root, SessionFile))
		after, form := userfile.Edit(data)
		if _, original := userfile.Edit([]byte(saved)); form != original || !slices.Equal(usersLines(after), usersLines(before)) {
			t.Fatalf("the form or the user's lines changed:\n%s", after)
		}
		state := ReadSessionState(root)
		if len(lacking(state.FailedHypotheses, hypotheses)) > 0 || len(state.FailedHypotheses) != len(hypotheses) ||
			len(state.Handoff.FailedHypotheses) != len(hypotheses) || !state.HandoffCurrent {
			t.Fatalf("want %q, got %+v from:\n%s", hypotheses, state, after)
		}
		written, _ := os.ReadFile(filepath.Join(root, HandoffFile))
		for _, theirs := range []string{"// a comment", `"theirs": [1,2]`, `"their blocker"`, `{"by": "them"}`} {
			if !strings.Contains(string(written), theirs) {
				t.Fatalf("%s is gone from:\n%s", theirs, written)
			}
		}
	})
}

func TestAFailedWritePutsTheOtherFilesBack(t *testing.T) {
	root := t.TempDir()
	writeAgentFile(t, root, SessionFile, "old")
	err := writeAll(&workspace.Workspace{Root: root}, []*draft{
		{name: agentIgnoreFile, content: "new"}, {name: SessionFile, content: "new", original: []byte("old"), existed: true},
		{name: SessionFile + "/below-a-file", content: "new"},
	})
	content, _ := os.ReadFile(filepath.Join(root, SessionFile))
	if entries, _ := os.ReadDir(filepath.Join(root, AgentFolder)); err == nil || string(content) != "old" || len(entries) != 1 {
		t.Errorf("got %v, %q and %v", err, content, entries)
	}
}
