package notes

import (
	"slices"
	"strings"
)

// findingsIn reads findings laid out as headings, list items, bold lines or
// table rows: a model writes the report, and CocoPlus fixes no layout. Where an
// id comes again, as under Consensus and Traceability, the first stands.
func findingsIn(content string) []Finding {
	var findings []Finding
	seen := map[string]bool{}
	add := func(block []string, group string) {
		if finding := newFinding(block, group); finding.ID != "" && !seen[finding.ID] {
			seen[finding.ID], findings = true, append(findings, finding)
		}
	}
	var group string // the heading above the findings
	for _, section := range Sections(content) {
		if opensFinding(section.Title) {
			add(append([]string{section.Title}, section.Lines...), group)
			continue
		}
		if section.Level <= 2 || strings.Contains(strings.ToLower(section.Title), "finding") {
			group = section.Title
		}
		for lines := section.Lines; len(lines) > 0; {
			start := slices.IndexFunc(lines, opensFinding)
			if start < 0 {
				break
			}
			end := len(lines)
			if next := slices.IndexFunc(lines[start+1:], opensFinding); next >= 0 {
				end = start + 1 + next
			}
			add(lines[start:end], group)
			lines = lines[end:]
		}
	}
	return findings
}

// opensFinding reports whether only markup, tags or "Finding" come before an id.
func opensFinding(line string) bool {
	before, id, _ := cutFindingID(line)
	if id == "" {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(withoutTags(before)), func(r rune) bool { return r < 'a' || r > 'z' })
	return len(words) == 0 || slices.Equal(words, []string{"finding"})
}

func newFinding(block []string, group string) Finding {
	before, id, after := cutFindingID(block[0])
	finding := Finding{ID: id, Text: strings.TrimSpace(strings.Join(block[1:], "\n"))}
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

// withoutTags removes the bracketed labels of a report, such as [BLOCKING].
func withoutTags(s string) string {
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(s, "[")
		inside, after, closed := strings.Cut(rest, "]")
		if !opened || !closed {
			return kept.String() + s
		}
		kept.WriteString(before)
		tag := strings.ToLower(strings.Trim(inside, "[* "))
		if !strings.HasPrefix(tag, "severity") && !slices.Contains([]string{"blocking", "minor", "hitl", "afk", "consensus"}, tag) {
			kept.WriteString("[" + inside + "]")
		}
		s = after
	}
}
