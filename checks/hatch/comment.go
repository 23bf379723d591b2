package hatch

import (
	"fmt"
	"regexp"
	"strings"

	"coco/internal/git"
	"coco/internal/text"
)

const (
	entriesInComment = 10
	// maxCommentBytes keeps a command line within every system's limit.
	maxCommentBytes = 16 << 10
)

// comment is the progress in Markdown. No line starts with the user's text,
// which GitLab could take for a quick action such as /close.
func (p *Progress) comment(partial bool) string {
	status := "in progress"
	if partial {
		status = "PARTIAL, back to Ready"
	}
	where := p.head.Name()
	if p.head.Branch != "" && p.head.Commit != "" {
		where += " at " + git.Short(p.head.Commit)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "## Progress: %s\n\n- Task: %s\n- %s\n- Branch: %s\n", status, p.task, p.healthLine(), text.Line(where))
	section := func(heading string, entries []string, chars int) {
		if len(entries) > 0 {
			out.WriteString("\n### " + heading + "\n\n")
		}
		for i, entry := range entries {
			line := "- " + text.ClipMiddle(text.Line(entry), chars) + "\n"
			if i == entriesInComment || out.Len()+len(line) > maxCommentBytes {
				fmt.Fprintf(&out, "- and %d more\n", len(entries)-i)
				break
			}
			out.WriteString(line)
		}
	}
	section("Done", p.done, 300)
	section("Remaining", p.remaining, 300)
	if p.nextAction != "" {
		section("Next", []string{p.nextAction}, 300)
	}
	section("Blockers", p.blockers, 300)
	section("Failing", rowsAs("`%[1]s`: %[3]s", p.failing), 400)
	section("Files", rowsAs("`%[1]s` (%[2]s)", p.files), 300)
	section("Prompts", p.prompts, 4000)
	// A name after an @ would notify whoever has it.
	return regexp.MustCompile(`(^|[\s(])(@[\w/-]+)`).ReplaceAllString(out.String(), "$1`$2`")
}

func rowsAs(format string, rows [][3]string) []string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf(format, row[0], row[1], row[2]))
	}
	return lines
}
