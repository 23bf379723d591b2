package notes

import (
	"strings"

	"coco/internal/markdown"
	"coco/internal/text"
)

// guidance is what CCC's template for SESSION.md holds in place of entries and
// values. People copy the template, and leave that text in.
const guidance = "short description of the active task | phase name or step label | the single concrete action to take next | " +
	"branch name or PR reference (e.g. feat/my-feature or PR #42) | " +
	"Record key decisions made during this session and their rationale. Empty body is acceptable. | " +
	"List files created or modified. One path per line. Empty body is acceptable. | " +
	"List unresolved questions that need answers before proceeding. Empty body is acceptable. | " +
	"List anything actively blocking progress. If non-empty, the session-start hook will surface these and ask whether they have been resolved. Empty body is acceptable. | " +
	"DO NOT RETRY any hypothesis listed here. Record each failed debugging or investigation attempt: what was tried, what was observed, " +
	"and why this hypothesis is ruled out. A fresh session MUST read this section before forming new hypotheses to avoid repeating ruled-out paths. " +
	"Empty body is acceptable."

// isGuidance reports whether a text is a long enough piece of the template to be no one's own.
func isGuidance(s string) bool {
	s = text.Line(strings.ReplaceAll(s, "**", ""))
	return len(s) >= 20 && strings.Contains(guidance, s)
}

// hideGuidance blanks the template's lines, however they have been wrapped.
func hideGuidance(lines []string) {
	above := ""
	for i, line := range lines {
		line = strings.TrimSpace(line)
		runsOn := above != "" && line != "" && isGuidance(above+" "+line)
		above = ""
		if runsOn || isGuidance(line) {
			above, lines[i] = line, ""
		}
	}
}

// itemisePaths marks each bare line of Files Touched as an item, as the format
// has one path a line. Words that run on below a bullet stay with it.
func itemisePaths(lines []string) {
	belowBullet := false
	for i, line := range lines {
		content := strings.TrimSpace(line)
		_, isItem := markdown.CutMarker(content)
		runsOn := belowBullet && (strings.Contains(content, " ") || text.Margin(line) != "")
		switch {
		case content == "" || isItem:
			belowBullet = isItem
		case !runsOn && !strings.ContainsRune("|>", rune(content[0])) && !markdown.IsRule(content) && !strings.HasSuffix(content, ":"):
			lines[i] = "- " + content
		}
	}
}
