package install

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	shebang = "#!/bin/sh\n"
	// runsItself is a pattern, not a parse, as the rest of such a script is in another language.
	runsItself = `exec.*\s"?\$\{?0\}?"?(\s|$)`
)

func isEmptyScript(content string) bool {
	return strings.TrimSpace(strings.TrimPrefix(content, shebang)) == ""
}

// isShellScript is false for one that hands itself to another interpreter, which could not read coco's line.
func isShellScript(content string) bool {
	if regexp.MustCompile("(?m)" + runsItself).MatchString(content) {
		return false
	}
	first, _, _ := strings.Cut(content, "\n")
	interpreter, found := strings.CutPrefix(first, "#!")
	words := strings.Fields(interpreter)
	if len(words) > 1 && path.Base(words[0]) == "env" {
		words = words[1:]
	}
	return found && len(words) > 0 && slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(words[0]))
}

// atTopOfScript goes before anything that could exit, and leaves the script's last status its own.
func atTopOfScript(content, marked string) string {
	at, end := 0, 0
	for line := range strings.Lines(content) {
		first := end == 0
		end += len(line)
		// Older husky scripts begin by running themselves again.
		if (first && strings.HasPrefix(line, "#!")) || (strings.HasPrefix(line, ". ") && strings.Contains(line, "/husky.sh")) {
			at = end
		}
	}
	return endingInNewline(content[:at]) + marked + content[at:]
}

// lineWith returns the first line that holds the text and is no comment.
func lineWith(content, wanted string) string {
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if strings.Contains(line, wanted) && !strings.HasPrefix(line, "#") {
			return line
		}
	}
	return ""
}

// endsBefore reports whether a script, at its outermost level, exits or becomes another program above a line.
func endsBefore(content, line string) bool {
	above, _, _ := strings.Cut(content, line)
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(above)) {
		if err != nil {
			return false // the line is inside a block
		}
		call, isCall := statement.Cmd.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			continue
		}
		name := call.Args[0].Lit()
		if name == "exit" || (name == "exec" && len(call.Args) > 1) {
			return true
		}
	}
	return false
}
