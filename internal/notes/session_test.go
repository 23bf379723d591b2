package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

func writeAgentFile(t interface{ Fatal(...any) }, root, name, content string) {
	if err := os.MkdirAll(filepath.Join(root, AgentFolder), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestHypothesesAreCountedAsWritten(t *testing.T) {
	const heading = "## Failed Hypotheses\n"
	for content, want := range map[string]int{
		heading + "- a\n* b\n+ c\n• d\n1. e\n2) f\n- [x] g\n-Hurried":                                            8,
		heading + "- **DO-NOT-RETRY:** a\n  wraps\nlazily\n  - detail\n\n  more\n- b":                            2,
		heading + "  - a\n  - b\n\t\t- detail":                                                                   2,
		heading + "- The cache\n- \"the  cache.\"\n- x > 1\n- x < 1":                                             3,
		heading + "- none\n- None.\n- none (all fixed)\n- None — see above\n- _(none)_\n- N/A\n-\n- <what>":      0,
		heading + "(none — first round)":                                                                         0,
		heading + "_No failed hypotheses yet._":                                                                  0,
		heading + "- None of the caches was stale\n- No index on users\n- Empty input":                           3,
		heading + "Tried so far:\n<!-- - a\n- b -->\n```\n- c\n## Blockers\n```\n- d <!-- e -->\n> - f":          1,
		heading + "\x1b[31m- a\x1b[0m\n- b":                                                                      2,
		heading + "- a\n```\n- b":                                                                                2,
		heading + "### Round 1\n- a\n- b\n### Round 2\n- c\n### Round 3\n## Validation\n- d":                     3,
		heading + "### The cache\n- Observation: x\n- Ruled out: y\n### The pool\nIt was idle.":                  2,
		heading + "| # | Hypothesis | Why |\n|---|---|---|\n| 1 | a | x |\n| 2 | b | y |\n| | none | |":          2,
		heading + "It was not\nthe cache.\n\nNor the pool.":                                                      2,
		"### ❌ FAILED hypotheses (round 2) ##\n- a\n##Failed-Hypotheses:\n- b":                                   2,
		"Failed Hypotheses\n---\n- a\n\n**Blockers**\n- b\n\n**Failed hypotheses:**\n- c":                        2,
		"# Failed Hypotheses\ncache: no\n## Blockers\n- b":                                                       1,
		"## Hypotheses\n- a\n## Not failed hypotheses\n- b":                                                      0,
		"---\nlast-updated: 2026-03-10\n\n" + heading + "- a\n\n---\n" + heading + "# WAIVER: CTX-2\n- b\n":      2,
		"current-task: x\n" + heading + "- the `<!--` mark\n- b\n- the `-->` mark\n## 5. Failed hypothesis\n- d": 4,
	} {
		if got := parseSessionDoc(content).record().FailedHypotheses; len(got) != want {
			t.Errorf("%q\ngave %q, want %d entries", content, got, want)
		}
	}
}

func TestOtherToolsDatesAreReadAndTheirFilesKept(t *testing.T) {
	for _, content := range []string{
		"# Notes\n\n**Last Updated**: 2026-03-10\n", "| **Updated** | 2026-03-10 |\n", "# Session 2026-03-10\n", "Last updated: 10 March 2026\n## Decisions\n",
	} {
		doc := parseSessionDoc(content)
		if got := doc.stateFile().Updated.Format(time.DateOnly); got != "2026-03-10" || !doc.isForeign() {
			t.Errorf("%q: updated %s, foreign %t", content, got, doc.isForeign())
		}
	}
}

func utf16Bytes(content string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + content)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

const sampleHandoff = `{"schema-version": "1.0", "current-task": "Newer task", "current-phase": "", "next-action": "", "workspace": "",
"last-updated": "2026-03-10T11:00:00Z", "files-touched": [], "open-questions": [], "blockers": ["No key"],
"failed-hypotheses": [{"hypothesis": "Café", "observation": "slow"}, "The pool"], "decisions": [{"decision": "Use A", "rationale": "B is gone"}]}`

func TestReadSessionStateMerges(t *testing.T) {
	const session = "---\ncurrent-task: Older task\nnext-action: Test\nlast-updated: DATE\n---\n## Blockers\n- none\n## Failed Hypotheses\n- Café\n"
	for name, save := range map[string]func(string) string{
		"plain": func(s string) string { return s }, "UTF-16": utf16Bytes,
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		root := t.TempDir()
		writeAgentFile(t, root, HandoffFile, save(sampleHandoff))
		for date, want := range map[string][]string{
			"2026-03-10T10:00:00Z": {"Newer task", "Test", "Use A — B is gone", "No key", "Café", "The pool"},
			"2026-03-10T12:00:00Z": {"Older task", "Test", "Use A — B is gone", "Café"},
		} {
			writeAgentFile(t, root, SessionFile, save(strings.Replace(session, "DATE", date, 1)))
			state := ReadSessionState(root)
			got := slices.Concat([]string{state.Task, state.NextAction}, state.Decisions, state.Blockers, state.FailedHypotheses)
			if !slices.Equal(got, want) || len(state.Sources) != 2 {
				t.Errorf("%s, %s: got %q from %q", name, date, got, state.Sources)
			}
		}
	}
}

func TestBriefPaths(t *testing.T) {
	root := t.TempDir()
	writeAgentFile(t, root, "Makefile", "all:")
	writeAgentFile(t, root, SessionFile, "## Current Context\n- `Makefile`, [x](./src/a.go:12) and web/**/*.ts\n- Node.js and/or https://example.com/a.go, ../up.go\n")
	writeAgentFile(t, root, AgentFolder+"/codebase-brief.md", "| **lib\\db.py** | `pool` in `docs/` |\n")
	want := []string{"Makefile", "src/a.go", "web", "lib/db.py", "docs"}
	if got := BriefPaths(root, ReadSessionState(root)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWaiversAreReadAsSaved(t *testing.T) {
	const clean = "waivers:\n  - rule_id: CTX-1\n    scope: src\n    owner: dev\n    expiry: 2026-04-21\n"
	for _, content := range []string{
		clean, "```yaml\n" + clean + "```\n", strings.ReplaceAll(clean, "  ", "\t"), strings.ReplaceAll(clean, ": ", ":\u00a0"),
		strings.TrimPrefix(clean, "waivers:\n"), strings.NewReplacer("rule_id: CTX", "ruleId: ctx", "2026-04-21", "21 April 2026", "src", "./src/").Replace(clean),
	} {
		got, err := parseWaivers(content)
		if err != nil || len(got) != 1 || got[0].Fault != "" || got[0].Rule != "CTX-1" || got[0].Scopes[0] != "src" || got[0].Expiry.Day() != 21 {
			t.Errorf("%q gave %+v, %v", content, got, err)
		}
	}
}

func FuzzSessionFiles(f *testing.F) {
	f.Add("---\ncurrent-task: a\n---\n## Failed Hypotheses\n1. a\n\n### b\n| c |\n## Current Context\nbrief-path: `a/b.go`\n", sampleHandoff)
	f.Add("last-updated = 1\n**Decisions**\n- context-hygiene pause after 3 failed\n<!--\n```\n", `{"current-task": 1, "blockers": "x", /* c */}`)
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, session, handoff string) {
		doc := parseSessionDoc(session)
		state := SessionState{Session: doc.stateFile()}
		state.merge(doc)
		BriefPaths(root, state)
		newSession, newHandoff, err := Update{Hypothesis: "A new guess", Pause: true}.apply(state, session, handoff, time.Unix(0, 0))
		if err != nil {
			return
		}
		mirror, err := parseHandoffDoc(newHandoff)
		if err != nil || checkHandoff("", mirror.standard()) != nil || !strings.Contains(strings.ToLower(newSession), "a new guess") {
			t.Errorf("wrote %q and %q (%v)", newSession, newHandoff, err)
		}
	})
}

func FuzzWaivers(f *testing.F) {
	f.Add("waivers:\n- {id: a, scope: [b, c], owner: d, expiry: 2026-01-01}\n# WAIVER: CTX-1 | a | 2026-01-01 | owner: b\n# reason: c")
	f.Fuzz(func(t *testing.T, content string) {
		listed, _ := parseWaivers(content)
		for _, waiver := range append(listed, parseInlineWaivers("a.go", content)...) {
			if waiver.Fault == "" && (waiver.Owner == "" || slices.Contains(waiver.Scopes, "**")) {
				t.Errorf("%+v passes as valid", waiver)
			}
		}
	})
}

func BenchmarkReadSessionState(b *testing.B) {
	for name, entries := range map[string]int{"usual": 20, "4MiB": 85000} {
		root, content := b.TempDir(), []byte("---\nlast-updated: 2026-03-10T10:00:00Z\n---\n## Failed Hypotheses\n")
		for i := range entries {
			content = fmt.Appendf(content, "- Hypothesis number %d was tried and is wrong\n", i)
		}
		writeAgentFile(b, root, SessionFile, string(content))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				ReadSessionState(root)
			}
		})
	}
}
