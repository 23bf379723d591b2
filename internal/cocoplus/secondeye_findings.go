package cocoplus

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"coco/internal/markdown"
	"coco/internal/text"
)

// findingsIn reads findings laid out as headings, list items, bold lines or
// table rows: a model writes the report, and CocoPlus fixes no layout. Where an
// id comes again, as under Consensus and Traceability, the first stands.
func findingsIn(content string) []Finding {
	lines := strings.Split(content, "\n")
	var findings []Finding
	seen := map[string]bool{}
	var group string // the heading above the findings
	var open struct {
		title       string
		from, level int // the index of its text's first line; 0 for a level means no finding is open
	}
	closeAt := func(end int) {
		if open.level == 0 {
			return
		}
		finding := newFinding(open.title, lines[open.from:end], group)
		if !seen[finding.ID] {
			seen[finding.ID], findings = true, append(findings, finding)
		}
		open.level = 0
	}
	for _, section := range markdown.Sections(content) {
		switch {
		case opensFinding(section.Title):
			closeAt(section.Line - 1)
			open.title, open.from, open.level = section.Title, section.First, section.Level
		case section.Level > 0 && section.Level < markdown.BoldLevel && (open.level == 0 || section.Level <= open.level):
			closeAt(section.Line - 1)
			group = section.Title
		}
		for i, line := range section.Lines {
			// Under a finding's heading, a line that starts with an id refers to another.
			if (open.level == 0 || open.level >= markdown.BoldLevel) && opensFinding(line) {
				closeAt(section.First + i)
				open.title, open.from, open.level = line, section.First+i+1, markdown.BoldLevel
			}
		}
	}
	closeAt(len(lines))
	return findings
}

// opensFinding reports whether only markup, tags or "Finding" come before an id.
func opensFinding(line string) bool {
	before, id, _ := cutFindingID(line)
	if id == "" {
		return false
	}
	words := text.LatinWords(withoutTags(before))
	return len(words) == 0 || slices.Equal(words, []string{"finding"})
}

func newFinding(title string, body []string, group string) Finding {
	before, id, after := cutFindingID(title)
	finding := Finding{ID: id, Text: strings.TrimSpace(strings.Join(body, "\n"))}
	finding.Text = strings.TrimSpace(strings.TrimSuffix(finding.Text, "---"))
	finding.Title = strings.Trim(strings.Join(strings.Fields(strings.ReplaceAll(withoutTags(after), "**", "")), " "), " :|]-–—.")

	// A tag in brackets or a table cell settles it; prose may mention any word.
	marks := strings.NewReplacer("*", "", "`", "", " ", "", "\t", "").Replace(strings.ToLower(before + after + "\n" + finding.Text + "\n"))
	tagged := func(tag string) bool {
		for _, around := range [...][2]string{{"[", "]"}, {"|", "|"}, {"(", ")"}, {":", "\n"}, {":", "]"}} {
			if strings.Contains(marks, around[0]+tag+around[1]) {
				return true
			}
		}
		return false
	}
	group = strings.ToLower(group)
	byDefault := strings.HasPrefix(group, "blocking") || strings.Contains(group, "devil")
	finding.Blocking = tagged("blocking") || (byDefault && !tagged("minor"))
	finding.HITL = tagged("hitl") || (byDefault && !tagged("afk"))
	return finding
}

// tags are the bracketed labels of a report, such as [BLOCKING].
var tags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\[[\[* ]*(severity[^\]]*|(blocking|minor|hitl|afk|consensus)[* ]*)\]`)
})

func withoutTags(s string) string { return tags().ReplaceAllString(s, "") }
