package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (p program) commits() bool {
	verb, rest := p.git()
	return p.name == "git" && among(verb, "commit cherry-pick revert") && !rest.has("--dry-run", "--no-commit", "--abort", "--quit")
}

// subjectOf is the subject of a line's last commit, as far as the line gives it. It reads the line
// once more, and this time believes what the line puts into variables and files.
func subjectOf(tree *syntax.File) (subject string) {
	r := reader{recalled: map[string]string{}}
	r.list(tree.Stmts, []*state{{}}, streams{input: unknown})
	for _, p := range r.programs {
		if p.commits() {
			subject = cmp.Or(r.subject(p), subject)
		}
	}
	return subject
}

func (r *reader) subject(p program) string {
	verb, rest := p.git()
	if verb != "commit" {
		return ""
	}
	o := rest.options("-m -F -C -c -t --message --file --author --date --trailer")
	message := o.value("-m --message")
	if file := o.value("-F --file"); among(file, "- /dev/stdin") {
		message = p.input
	} else if file != "" {
		message = r.content(p.gitFolder(), file)
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if strings.TrimSpace(strings.ReplaceAll(subject, unknown, "")) == "" {
		return ""
	}
	return strings.TrimSpace(strings.ReplaceAll(subject, unknown, "…"))
}

// reportedCommit reads git's "[main 1a2b3c4] Subject", or else the first line of a `git log --oneline` after a quiet commit.
func (c Command) reportedCommit(lines []string) (commit, subject string) {
	for _, line := range slices.Backward(lines) {
		where, subject, found := strings.Cut(line, "] ")
		space := strings.LastIndexByte(where, ' ')
		if found && space > 0 && where[0] == '[' && isCommitID(where[space+1:]) {
			return where[space+1:], subject
		}
	}
	if !c.logsItsCommit() {
		return "", ""
	}
	for _, line := range lines {
		if commit, subject, _ := strings.Cut(line, " "); isCommitID(commit) && (c.Subject == "" || c.Subject == subject) {
			return commit, subject
		}
	}
	return "", ""
}

// logsItsCommit reports whether the line's only log is of HEAD, and runs only if its last commit was made.
func (c Command) logsItsCommit() bool {
	logs := false
	for _, p := range c.programs {
		verb, rest := p.git()
		isLog := p.name == "git" && among(verb, "log show")
		if logs && (isLog || p.commits()) {
			return false
		}
		if isLog && (!p.afterCommit || len(rest.operands("-n")) > 0 || rest.has("--all", "--reverse", "--decorate")) {
			return false
		}
		logs = logs || isLog
	}
	return logs
}

func isCommitID(word string) bool {
	return len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == ""
}
