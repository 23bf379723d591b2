package shell

import (
	"strings"
	"unicode"

	"coco/internal/text"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxShells bounds `sh -c "sh -c ..."`, and maxStatements the work on one line.
	maxShells     = 3
	maxStatements = 500

	// expansion stands in a word for what only the running shell knows.
	expansion = "\x00"
)

// script is what a walk through a line's syntax finds.
type script struct {
	programs []program
	written  []string // by redirects
	effect   Effect   // of the syntax itself, redirects aside
	// redirects is set if one writes a file, and unspelled if the line does not say which.
	redirects, unspelled bool
	background           bool

	shells, statements int
}

// place is what a statement inherits from those round it.
type place struct {
	dir      *string // shared by the statements of one shell, so that cd carries on
	piped    bool    // its exit status is lost
	detached bool
}

func (at place) subshell() place {
	dir := *at.dir
	at.dir = &dir
	return at
}

// read reports whether the whole line was understood.
func (s *script) read(line, dir string) bool {
	if len(line) > maxLineBytes || s.shells > maxShells {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return false
	}
	// In PowerShell a backslash ends a path and does not escape the quote after it.
	if strings.Contains(line, `:\`) && strings.Contains(line, `\"`) {
		s.effect = Writes
	}
	s.walk(file, place{dir: &dir})
	return s.statements <= maxStatements
}

func (s *script) walk(root syntax.Node, at place) {
	syntax.Walk(root, func(node syntax.Node) bool {
		if s.statements > maxStatements {
			return false
		}
		switch node := node.(type) {
		case *syntax.Stmt:
			s.statement(node, at)
			return false
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
				first := at.subshell()
				first.piped = true
				s.walk(node.X, first)
				s.walk(node.Y, at.subshell())
				return false
			}
		case *syntax.Subshell:
			s.walkAll(node.Stmts, at.subshell())
			return false
		case *syntax.CmdSubst:
			inner := at.subshell()
			inner.piped = true
			s.walkAll(node.Stmts, inner)
			return false
		case *syntax.Assign:
			if node.Name != nil && redirectsPrograms(node.Name.Value) {
				s.effect = Writes
			}
		case *syntax.FuncDecl, *syntax.CoprocClause, *syntax.ExtGlob: // @(...) runs a command in PowerShell
			s.effect = Writes
		}
		return true
	})
}

func (s *script) walkAll(statements []*syntax.Stmt, at place) {
	for _, statement := range statements {
		s.walk(statement, at)
	}
}

func (s *script) statement(statement *syntax.Stmt, at place) {
	s.statements++
	if statement.Background {
		s.background = true
		at = at.subshell()
		at.detached = true
	}
	for _, redirect := range statement.Redirs {
		s.redirect(redirect, *at.dir)
		s.walk(redirect, at)
	}
	if statement.Cmd == nil {
		return
	}
	s.walk(statement.Cmd, at)
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		s.call(call, at)
	}
}

func (s *script) redirect(redirect *syntax.Redirect, dir string) {
	target := literal(redirect.Word)
	switch redirect.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return
	case syntax.DplOut:
		if strings.Trim(target, "0123456789-") == "" {
			return
		}
	}
	if !isDevice(target) {
		s.redirects = true
		s.unspelled = s.unspelled || len(addFiles(nil, dir, target)) == 0
		s.written = addFiles(s.written, dir, target)
	}
}

func (s *script) call(call *syntax.CallExpr, at place) {
	var words, variables []string
	for _, assign := range call.Assigns {
		variables = append(variables, assign.Name.Value)
	}
	for _, word := range call.Args {
		words = append(words, literal(word))
	}
	p := newProgram(words, variables)
	p.dir, p.piped, p.detached = *at.dir, at.piped, at.detached
	switch {
	case among(p.name, "cd pushd popd"):
		*at.dir = enter(*at.dir, p.operands(""))
	case among(p.name, "sh bash zsh") && len(p.args) == 2 && among(p.args[0], "-c -lc -ec") && !p.foreign && !p.open():
		s.shells++
		if s.read(p.args[1], *at.dir) {
			return
		}
	}
	s.programs = append(s.programs, p)
}

// redirectsPrograms recognises the variables that make a harmless program run another.
func redirectsPrograms(name string) bool {
	return among(name, "PATH ENV BASH_ENV PS4 RIPGREP_CONFIG_PATH") ||
		name != "GIT_PAGER" && text.HasAnyPrefix(name, "GIT_", "LD_", "DYLD_")
}

func isDevice(name string) bool { return among(name, "/dev/null /dev/stdout /dev/stderr /dev/tty") }

// literal is a word without its quotes.
func literal(word *syntax.Word) string {
	var out strings.Builder
	for _, part := range word.Parts {
		writePart(&out, part, false)
	}
	return out.String()
}

// FixedText is a word without its quotes, and without what only the running shell knows.
func FixedText(word *syntax.Word) string { return strings.ReplaceAll(literal(word), expansion, "") }

func writePart(out *strings.Builder, part syntax.WordPart, quoted bool) {
	switch part := part.(type) {
	case *syntax.Lit:
		for i := 0; i < len(part.Value); i++ {
			escapes := part.Value[i] == '\\' && i+1 < len(part.Value) && !isWindowsPath(out.String(), part.Value[i+1])
			if escapes && (!quoted || strings.IndexByte("\"\\$`", part.Value[i+1]) >= 0) {
				i++
			}
			out.WriteByte(part.Value[i])
		}
		if !quoted && strings.Contains(part.Value, "{") && containsAny(part.Value, ", ..") {
			out.WriteString(expansion)
		}
	case *syntax.SglQuoted:
		out.WriteString(part.Value)
		if part.Dollar {
			out.WriteString(expansion)
		}
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			writePart(out, inner, true)
		}
	default:
		out.WriteString(expansion)
	}
}

// isWindowsPath reports whether a backslash between these divides a path. Nobody escapes a letter but to hide a flag.
func isWindowsPath(before string, next byte) bool {
	return before != "" && before[0] != '-' && unicode.IsLetter(rune(next))
}
