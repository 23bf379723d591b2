package markdown

import (
	"strings"
	"testing"
)

func TestParseHeaderReadsEveryForm(t *testing.T) {
	const keys = "current-task: Fix #42: login\nlast-updated: 2026-03-10T10:00:00Z\n"
	for name, header := range map[string]string{
		"fenced":          "---\n" + keys + "---\n",
		"bare":            keys,
		"below a title":   "# Session\n\n" + keys,
		"title and fence": "Session: auth\n\n---\n" + keys + "---\n",
		"below a comment": "<!-- a: b -->\n\n---  \n" + keys + "---\n",
		"unclosed":        "---\n" + keys,
		"code block":      "```yaml\n" + keys + "```\n",
		"indented":        "---\n  current-task: Fix #42: login\n  last-updated: 2026-03-10T10:00:00Z\n---\n",
		"quoted":          "---\n# note\ncurrent-task: \"Fix #42: login\" # why\nlast-updated: '2026-03-10T10:00:00Z'\n---\n",
		"escaped":         "---\ncurrent-task: \"Fix \\x2342: login\"\nlast-updated: 2026-03-10T10:00:00Z # UTC\n---\n",
		"folded":          "---\ncurrent-task: >\n  Fix #42:\n  login\nbad: [\nlast-updated: 2026-03-10T10:00:00Z\n---\n",
		"wrapped":         "Current_Task: Fix #42:\n  login\nlastUpdated:2026-03-10T10:00:00Z\n",
		"toml":            "+++\ncurrent-task = \"Fix #42: login\"\nlast-updated = 2026-03-10T10:00:00\n[more]\ncurrent-task = 1\n+++\n",
		"toml in dashes":  "---\ncurrent-task = \"\"\"\nFix #42: login\"\"\"\nlast-updated = 2026-03-10T10:00:00Z\n---\n",
		"broken toml":     "+++\ncurrent-task = Fix #42: login\nlast-updated = 2026-03-10T10:00:00Z\n+++\n",
	} {
		const body = "\n## Decisions\nkey: value\n\n---\n"
		got := ParseHeader(header + body)
		if got.Get("current_task") != "Fix #42: login" || got.Get("last-updated") != "2026-03-10T10:00:00Z" || got.Body != body {
			t.Errorf("%s: got %q and the body %q", name, got.Values, got.Body)
		}
	}
}

func TestParseHeaderFlattens(t *testing.T) {
	got := ParseHeader("---\nphase_id: null\nmodels:\n- a\n- b\naction_summary:\n  blocking_count: 2\nid: 0123e4\n---\n")
	for key, want := range map[string]string{"phase_id": "", "models": "a, b", "action_summary.blocking_count": "2", "id": "0123e4"} {
		if got.Get(key) != want {
			t.Errorf("%s is %q, want %q", key, got.Get(key), want)
		}
	}
}

func FuzzParseHeader(f *testing.F) {
	f.Add("# T\n---\na: \"b\" # c\nd: >\n  e\n---\nbody")
	f.Add("+++\na = \"\"\"\nb\"\"\"\n[t]\n+++\n")
	f.Fuzz(func(t *testing.T, content string) {
		if body := ParseHeader(content).Body; !strings.HasSuffix(content, body) {
			t.Errorf("the body %q is not the end of %q", body, content)
		}
	})
}
