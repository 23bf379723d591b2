package hatch

import (
	"fmt"
	"regexp"
	"strings"

	"coco/internal/git"
	"coco/internal/session"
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
	where := p.work.Head.Name()
	if p.work.Head.Branch != "" && p.work.Head.Commit != "" {
		where += " at " + git.Short(p.work.Head.Commit)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "## Progress: %s\n\n- Task: %s\n- %s\n- Branch: %s\n", status, p.work.Task, p.healthLine(), text.Line(where))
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
	section("Done", p.work.Done, 300)
	section("Remaining", p.work.Remaining, 300)
	if p.work.NextAction != "" {
		section("Next", []string{p.work.NextAction}, 300)
	}
	section("Blockers", p.work.Blockers, 300)
	var failing, files []string
	for _, run := range p.work.Runs {
		if run.Verdict == session.Failed {
			failing = append(failing, "`"+run.Command+"`: "+run.Remark)
		}
	}
	for _, file := range p.work.Files {
		files = append(files, "`"+file.Path+"` ("+file.Status+")")
	}
	section("Failing", failing, 400)
	section("Files", files, 300)
	section("Prompts", p.work.Prompts, 4000)
	// A name after an @ would notify whoever has it.
	return regexp.MustCompile(`(^|[\s(])(@[\w/-]+)`).ReplaceAllString(out.String(), "$1`$2`")
}
