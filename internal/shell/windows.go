package shell

import (
	"strings"

	"coco/internal/text"
)

// source is a line of PowerShell or cmd that is being translated into Bash.
//
// The reader splits the translation's values only at line ends, so a list is a text with an item on each line.
type source struct {
	rest   string
	depth  int
	failed bool
}

// maxNesting bounds brackets inside brackets.
const maxNesting = 40

func (s *source) take(prefix string) bool {
	rest, found := strings.CutPrefix(s.rest, prefix)
	s.rest = rest
	return found
}

func (s *source) takeWhile(fits func(c byte) bool) string {
	end := 0
	for end < len(s.rest) && fits(s.rest[end]) {
		end++
	}
	taken := s.rest[:end]
	s.rest = s.rest[end:]
	return taken
}

func (s *source) takeUpTo(stops string) string {
	return s.takeWhile(func(c byte) bool { return strings.IndexByte(stops, c) < 0 })
}

func (s *source) skip(these string) { s.rest = strings.TrimLeft(s.rest, these) }

func (s *source) isAt(these string) bool {
	return s.rest != "" && strings.IndexByte(these, s.rest[0]) >= 0
}

func (s *source) fail() { s.rest, s.failed = "", true }

// nested translates what stands in brackets, or under a condition.
func (s *source) nested(inside func() string) string {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > maxNesting {
		s.fail()
		return ""
	}
	return inside()
}

// redirect translates one, if it comes next. file reads the name that follows.
func (s *source) redirect(file func() argument) (code string, found bool) {
	stream := ""
	if s.isAt("123456*") && strings.HasPrefix(s.rest[1:], ">") {
		stream, s.rest = strings.Trim(s.rest[:1], "*"), s.rest[1:]
	}
	if !s.take(">") {
		return "", false
	}
	if s.take("&") {
		s.skip("12")
		return "", true
	}
	operator := ">"
	if s.take(">") {
		operator = ">>"
	}
	s.skip(" \t")
	target := file()
	if among(strings.ToLower(target.bare), "nul nul: $null") {
		target.code = "/dev/null"
	}
	return " " + stream + operator + target.code, true
}

// argument is a word of a command.
type argument struct {
	code string // in Bash
	bare string // as it was written
}

func codeOf(args []argument) string {
	codes := make([]string, len(args))
	for i, arg := range args {
		codes[i] = arg.code
	}
	return strings.Join(codes, " ")
}

func isNameByte(c byte) bool {
	return c == '_' || strings.IndexByte("abcdefghijklmnopqrstuvwxyz", c|0x20) >= 0 || strings.IndexByte("0123456789", c) >= 0
}

// literal quotes text for Bash. Its wildcards stay live, as on Windows each program matches them itself.
func literal(plain string) string {
	quoted := strings.NewReplacer("'", `'\''`, "*", "'*'", "?", "'?'").Replace(withSlashes(plain))
	if rest, isAtHome := strings.CutPrefix(quoted+"/", "~/"); isAtHome {
		return `"$HOME"'` + strings.TrimSuffix("/"+rest, "/") + "'"
	}
	return "'" + quoted + "'"
}

// withSlashes turns the backslashes that divide a path, and leaves those that may be another language's escapes.
func withSlashes(name string) string {
	if !strings.Contains(name, `\`) {
		return name
	}
	return strings.NewReplacer(`\;`, `\;`, `\"`, `\"`, `\|`, `\|`, `\(`, `\(`, `\)`, `\)`, `\`, "/").Replace(name)
}

// ownVariable is the Bash for a variable of the shell's own, which an earlier call may have set.
func ownVariable(name string) string { return "${" + ownName(name) + "-" + unknown + "}" }

func ownName(name string) string { return "own_" + strings.ToLower(name) }

// unknownAfter is a value that cannot be worked out, but whose parts may run commands.
func unknownAfter(parts string) string {
	if !strings.Contains(parts, "$(") {
		return unknown
	}
	return "$(: " + parts + ")" + unknown
}

// after runs whatever commands there are in words that a command's translation leaves out.
func after(leftOut, command string) string {
	if !strings.Contains(leftOut, "$(") {
		return command
	}
	return "{ : " + leftOut + "\n" + command + "\n}"
}

// perhaps may run a body, or not.
func perhaps(body string) string { return "if true; then " + body + "\nfi" }

// cmdPrograms are cmd's own commands, whose switches start with a slash.
const cmdPrograms text.Words = "del erase rd rmdir copy move ren rename md mkdir cd chdir dir type"

// withoutSwitches takes out /s, /q/f, /a:h and their like.
func withoutSwitches(args []argument) (rest []argument, letters string) {
	for _, arg := range args {
		switches, _, _ := strings.Cut(strings.ToLower(arg.bare), ":")
		if strings.HasPrefix(switches, "/") && len(switches) == 2*strings.Count(switches, "/") {
			letters += switches
		} else {
			rest = append(rest, arg)
		}
	}
	return rest, letters
}
