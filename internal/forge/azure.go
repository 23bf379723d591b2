package forge

import (
	"errors"
	"html"
	"slices"
	"strconv"
	"strings"
)

// maxDiscussion leaves room for the rest of a command line in cmd.exe's 8,191 characters.
const maxDiscussion = 7000

const activeState = "Active"

func (i Issue) azureSteps(comment string, ready bool) ([]step, []error) {
	item := []string{"--id", strconv.Itoa(i.Number)}
	if i.Owner != "" {
		item = append(item, "--org", "https://dev.azure.com/"+i.Owner)
	}
	discussion, warnings := asHTML(comment)
	steps := []step{run("az boards work-item update", item, option("--discussion", discussion))}
	if !ready {
		return steps, warnings
	}
	// Ready and In Progress share a state, so a tag tells them apart. The item's other tags are written back with it.
	tags := run("az boards work-item show", item, option("--query", `fields."System.Tags"`), option("--output", "tsv")).into("tags")
	tags.listsTags = true
	retag := option("--fields", "System.Tags="+isReady+"; "+variable("tags"))
	update := run("az boards work-item update", item, option("--state", activeState), retag)
	// Scrum and Basic projects have no such state, and there the tag alone moves the item.
	update.instead, update.refused = run("az boards work-item update", item, retag).words, activeState
	// Some versions of the service take the tags that az sends as additions.
	kept := errors.New("the work item may keep its tag " + inProgress + "; if so, remove it by hand")
	return append(steps, tags, update), append(warnings, kept)
}

// asHTML is a comment for Azure Boards. On Windows az is a batch file, so the
// result has no line break, quote, % or ! for cmd.exe to act on. Nor has it an
// @, with which az names a file to read.
func asHTML(comment string) (discussion string, warnings []error) {
	var lines []string
	size := 0
	for line := range strings.SplitSeq(strings.TrimSpace(comment), "\n") {
		line = strings.NewReplacer("%", "&#37;", "!", "&#33;", "@", "&#64;").Replace(html.EscapeString(line))
		if strings.HasPrefix(line, "#") {
			line = "<b>" + strings.TrimLeft(line, "# ") + "</b>"
		}
		size += len(line) + len("<br>")
		if size > maxDiscussion {
			lines = append(lines, "(The rest is left out for size.)")
			warnings = []error{errors.New("the comment is too long for az, so its end is left out")}
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "<br>"), warnings
}

// azureProject returns organisation/project for the path of a remote on Azure, and any other path as it is.
func azureProject(host, path string) string {
	parts := strings.Split(path, "/")
	if len(parts) == 4 && parts[0] == "v3" { // SSH
		return parts[1] + "/" + parts[2]
	}
	if !slices.Contains(parts, "_git") {
		return path
	}
	if organisation, found := strings.CutSuffix(host, ".visualstudio.com"); found {
		parts = append([]string{organisation}, slices.DeleteFunc(parts, func(part string) bool { return part == "DefaultCollection" })...)
	}
	at := slices.Index(parts, "_git")
	if at == 1 { // a repository that has its project's name stands for both
		return parts[0] + "/" + parts[len(parts)-1]
	}
	return strings.Join(parts[max(at-2, 0):at], "/")
}
