package install

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"coco/internal/shell"
	"coco/internal/text"
)

const shebang = "#!/bin/sh\n"

func isEmptyScript(content string) bool {
	return strings.TrimSpace(strings.TrimPrefix(content, shebang)) == ""
}

// isShellScript is false for one that reads its own text, where coco's lines would be in the way.
func isShellScript(content string) bool {
	first, _, _ := strings.Cut(content, "\n")
	interpreter, found := strings.CutPrefix(first, "#!")
	words := strings.Fields(interpreter)
	if len(words) > 1 && path.Base(words[0]) == "env" {
		words = words[1:]
	}
	return found && len(words) > 0 && slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(words[0])) && !readsItself(content)
}

// readsItself finds a script that may hand itself to another interpreter, count its lines or sum
// its bytes. It looks no further than the script parses: the rest may be in another language.
func readsItself(content string) bool {
	const harmless text.Words = "dirname basename readlink greadlink realpath stat ls test [ echo printf sh bash zsh"
	variables := []string{"0", "BASH_SOURCE", "BASH_SOURCE[0]"} // those that hold its path
	isOwnPath := func(word *syntax.Word) bool {
		name, expands := strings.CutPrefix(strings.Trim(content[word.Pos().Offset():word.End().Offset()], `"`), "$")
		return expands && slices.Contains(variables, strings.Trim(name, "{}"))
	}
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(content)) {
		if err != nil {
			break
		}
		for node := range syntax.Preorder(statement) {
			switch node := node.(type) {
			case *syntax.Assign:
				if node.Name != nil && node.Value != nil && isOwnPath(node.Value) {
					variables = append(variables, node.Name.Value)
				}
			case *syntax.Redirect:
				if node.Op == syntax.RdrIn && isOwnPath(node.Word) {
					return true
				}
			case *syntax.CallExpr:
				if slices.ContainsFunc(node.Args, isOwnPath) && !harmless.Has(path.Base(shell.FixedText(node.Args[0]))) {
					return true
				}
			}
		}
	}
	return false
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
