//go:build e2e

package e2e

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/tidwall/gjson"

	"coco/e2e/internal/rig"
)

// windowCase is one way to start Claude Code. A word in capitals is a variable; the others are flags.
type windowCase struct{ words, project, local string }

func (c windowCase) start(t *testing.T) (*rig.Project, rig.Session) {
	p := claudeProject(t)
	if c.project != "" {
		p.Write(".claude/settings.json", c.project)
	}
	if c.local != "" {
		p.Write(".claude/settings.local.json", strings.Replace(p.Read(".claude/settings.local.json"), "{", "{"+c.local+",", 1))
	}
	var session rig.Session
	for word := range strings.FieldsSeq(c.words) {
		if unicode.IsUpper(rune(word[0])) {
			session.Env = append(session.Env, word)
		} else {
			session.Args = append(session.Args, word)
		}
	}
	return p, session
}

// The client's debug log gives its window less the room for a reply, and it
// compacts 13,000 below that. It logs none where it does not compact ahead of time.
func TestTheGaugeHasClaudesOwnWindow(t *testing.T) {
	const perModel = `"modelSettings":{"claude-opus-5-6":{"autoCompactWindow":150000}}`
	logged := regexp.MustCompile(`autocompact: .*effectiveWindow=(\d+)`)
	for _, test := range []windowCase{
		{words: "--model claude-opus-5-6"},
		{words: "--model haiku"},
		{words: "--model claude-fable-5"},
		{words: "--model claude-opus-4-8"},
		{words: "--model us.anthropic.claude-opus-4-7-v1:0"},
		{words: "--model claude-opus-4-6"},
		{words: "--model anthropic/claude-sonnet-4.6"},
		{words: "--model claude-sonnet-4-6[1m]"},
		{words: "--model claude-haiku-4-5"},
		{words: "--model claude-haiku-4-5 CLAUDE_CODE_AUTO_COMPACT_WINDOW=300000"},
		{words: "--model claude-haiku-4-5 CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=50"},
		{words: "--model glm-4.6"},
		{words: "--model glm-4.6[1m]"},
		{words: "--model acme CLAUDE_CODE_MAX_CONTEXT_TOKENS=800000"},
		{words: "--model acme CLAUDE_CODE_MAX_CONTEXT_TOKENS=64000"},
		{words: "CLAUDE_CODE_MAX_CONTEXT_TOKENS=120000"},
		{words: "CLAUDE_CODE_DISABLE_1M_CONTEXT=1"},
		{words: "CLAUDE_CODE_MAX_OUTPUT_TOKENS=8000"},
		{words: "CLAUDE_CODE_AUTO_COMPACT_WINDOW=50000"},
		{words: "DISABLE_AUTO_COMPACT=yes"},
		{words: "--autocompact 200k CLAUDE_CODE_AUTO_COMPACT_WINDOW=300k"},
		{words: "--autocompact=300", project: "{" + perModel + "}"},
		{words: "--autocompact auto", project: `{"autoCompactWindow":250000}`},
		{words: `--settings {"autoCompactWindow":250000}`},
		{project: `{"autoCompactWindow":250000,` + perModel + "}"},
		{project: "{" + perModel + "}", local: `"autoCompactWindow":250000`},
		{project: `{"modelSettings":{"opus":{"autoCompactWindow":150000}}}`},
		{words: "--model sonnet", project: "{" + perModel + "}"},
		{project: `{"autoCompactWindow":50000}`},
		{project: `{"autoCompactEnabled":false}`},
	} {
		t.Run(test.words+test.project+test.local, func(t *testing.T) {
			p, session := test.start(t)
			session.Args = append(session.Args, "--debug-file", p.Path("../debug.log"))
			session.Steps = []rig.Step{{Call: rig.Shell("true")}}
			p.Run(rig.Claude, session)
			want := 0
			if found := logged.FindStringSubmatch(p.Read("../debug.log")); found != nil {
				usable, _ := strconv.Atoi(found[1])
				want = usable - 13_000
			}
			if gauge := p.Coco("health", "--json"); int(gjson.Get(gauge, "compact_at").Int()) != want {
				t.Errorf("the client compacts at %d, but the gauge is %s", want, gauge)
			}
		})
	}
}

// What the log says is what the client does: it goes on just below the gauge's point, and compacts just above.
func TestClaudeCompactsWhereTheGaugeSays(t *testing.T) {
	for point, test := range map[int]windowCase{
		167_000: {project: `{"modelSettings":{"claude-opus-5-6":{"autoCompactWindow":200000}}}`},
		490_000: {words: "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=50"},
		95_000:  {words: "--model acme CLAUDE_CODE_MAX_CONTEXT_TOKENS=128000"},
	} {
		t.Run(test.words+test.project, func(t *testing.T) {
			p, session := test.start(t)
			session.Steps = slowCalls(20_000, 21_000, point-4000, point-3000, point+2000, 20_000)
			before, _ := p.Run(rig.Claude, session).Requests.AroundCompaction()
			if turns := before.Of(rig.Turn); len(turns) != 5 || !turns.Last().Contains("coco: CRITICAL") {
				t.Errorf("want a critical notice, and then a compaction after five requests; it came after %d", len(turns))
			}
			if gauge := p.Coco("health", "--json"); int(gjson.Get(gauge, "compact_at").Int()) != point {
				t.Errorf("want the point %d in %s", point, gauge)
			}
		})
	}
}
