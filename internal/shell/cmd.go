package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fromCmd translates a line or a batch file of cmd.exe into Bash.
func fromCmd(line string) (inBash string, isWhole bool) {
	c := cmdSource{source: source{rest: line}}
	inBash = c.commands()
	return inBash, !c.failed && c.rest == ""
}

type cmdSource struct {
	source
	inBrackets bool
}

func (c *cmdSource) commands() string {
	var code strings.Builder
	for c.skip(" \t\r\n"); c.rest != "" && !c.isAt(")"); c.skip(" \t\r\n") {
		code.WriteString(c.command())
		code.WriteString(c.connector())
	}
	return code.String()
}

func (c *cmdSource) connector() string {
	c.skip(" \t")
	for _, operator := range [...]string{"&&", "||", "|"} {
		if c.take(operator) {
			return " " + operator + " "
		}
	}
	c.take("&")
	return "\n"
}

func (c *cmdSource) command() string {
	c.skip(" \t@")
	if c.take("(") {
		return "{ " + c.bracketed(c.commands) + "\n}" + c.redirects()
	}
	redirects := c.redirects()
	name := c.word()
	switch keyword := strings.ToLower(name.bare); {
	case keyword == "rem", strings.HasPrefix(keyword, ":"):
		c.takeUpTo("\n")
		return ":"
	case keyword == "if":
		c.skipCondition()
		return perhaps(c.nested(c.command))
	case keyword == "else":
		return perhaps(c.nested(c.command))
	case keyword == "for":
		return c.nested(c.loop)
	case keyword == "call":
		return c.nested(c.command)
	case keyword == "set":
		return c.setting()
	}
	var args []argument
	for redirects += c.redirects(); !c.isAtEnd(); redirects += c.redirects() {
		args = append(args, c.word())
	}
	if among(strings.ToLower(name.bare), "echo. setlocal endlocal goto pause cls title ver chcp where") {
		return ":" + redirects
	}
	return windowsCommand(name, args, false) + redirects
}

func (c *cmdSource) isAtEnd() bool {
	return c.rest == "" || c.isAt("\r\n&|") || c.inBrackets && c.isAt(")")
}

func (c *cmdSource) bracketed(inside func() string) string {
	was := c.inBrackets
	c.inBrackets = true
	code := c.nested(inside)
	c.inBrackets = was
	if !c.take(")") {
		c.fail()
	}
	return code
}

func (c *cmdSource) redirects() (code string) {
	for {
		c.skip(" \t")
		if c.take("<") {
			code += " <" + c.word().code
			continue
		}
		one, found := c.redirect(c.word)
		if !found {
			return code
		}
		code += one
	}
}

// skipCondition passes `not exist x`, `defined x`, `a==b` or `a equ b`.
func (c *cmdSource) skipCondition() {
	word := strings.ToLower(c.word().bare)
	for among(word, "/i not") {
		word = strings.ToLower(c.word().bare)
	}
	switch {
	case among(word, "exist defined errorlevel"):
		c.word()
	case !strings.Contains(word, "=="):
		c.word()
		c.word()
	}
}

// loop reads `%f in (set) do command`. With any switch but /d, its items are not those of the set.
func (c *cmdSource) loop() string {
	head := strings.Fields(strings.ToLower(c.takeUpTo("(")))
	if len(head) < 2 || !c.take("(") {
		c.fail()
		return ""
	}
	items := c.bracketed(func() (code string) {
		for c.skip(" \t"); !c.isAtEnd() && !c.isAt("<>"); c.skip(" \t") {
			code += " " + c.word().code
		}
		return code
	})
	if strings.HasPrefix(head[0], "/") && head[0] != "/d" {
		items = " $(unread" + items + ")"
	}
	c.word() // do
	return "for " + ownName(strings.TrimLeft(head[len(head)-2], "%")) + " in" + items + "; do " + c.command() + "\ndone"
}

func (c *cmdSource) setting() string {
	name, value, _ := strings.Cut(strings.Trim(c.takeUpTo("\r\n&|)"), ` "`), "=")
	if !syntax.ValidName(name) {
		return ":"
	}
	return "export " + name + "=" + cmdText(value)
}

func (c *cmdSource) word() argument {
	c.skip(" \t")
	start, isQuoted := c.rest, false
	var plain strings.Builder
	for c.rest != "" && (isQuoted || !c.isAtEnd() && !c.isAt(" \t<>")) {
		if c.take(`"`) {
			isQuoted = !isQuoted
			continue
		}
		if !isQuoted && len(c.rest) > 1 {
			c.take("^")
		}
		plain.WriteByte(c.rest[0])
		c.rest = c.rest[1:]
	}
	if len(c.rest) == len(start) {
		c.fail()
	}
	return argument{code: cmdText(plain.String()), bare: start[:len(start)-len(c.rest)]}
}

// cmdText translates text with %NAME%, a loop's %f or %%f, and a batch file's %1 or %~dp0.
func cmdText(plain string) string {
	var code strings.Builder
	for {
		before, rest, found := strings.Cut(plain, "%")
		code.WriteString(literal(before))
		if rest = strings.TrimPrefix(rest, "%"); !found || rest == "" {
			return code.String()
		}
		name, afterName, isClosed := strings.Cut(rest, "%")
		switch {
		case isClosed && strings.EqualFold(name, "cd"):
			code.WriteString(`"$PWD"`)
			plain = afterName
		case isClosed && syntax.ValidName(name):
			code.WriteString(`"$` + name + `"`)
			plain = afterName
		case isNameByte(rest[0]):
			code.WriteString(ownVariable(rest[:1]))
			plain = rest[1:]
		default:
			code.WriteString(unknown)
			plain = rest[1:]
		}
	}
}
