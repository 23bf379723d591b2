package shell

import (
	"strings"

	"coco/internal/text"
)

// argument reads a word of a command, in which bare text, variables and quotes may follow one another.
func (p *powerShellSource) argument() argument {
	start := p.rest
	if p.isAt("({") || text.HasAnyPrefix(p.rest, "@(", "@{", "@'", `@"`) {
		return argument{code: p.value()}
	}
	var code strings.Builder
	for p.rest != "" && !p.isAt(" \t\r\n;|&(){},>") {
		switch {
		case p.isAt(`$"'`):
			code.WriteString(p.value())
		case p.isAt("`"):
			code.WriteString(literal(p.escape()))
		default:
			code.WriteString(literal(p.takeUpTo(" \t\r\n;|&(){},>$\"'`")))
		}
	}
	bare := start[:len(start)-len(p.rest)]
	if bare == "" || strings.HasPrefix(bare, "<") {
		p.fail()
	}
	if strings.HasPrefix(bare, "@") && isName(bare[1:]) { // a table of arguments
		return argument{code: unknown}
	}
	return argument{code: code.String(), bare: bare}
}

func (p *powerShellSource) escape() string {
	p.take("`")
	if p.take("n") {
		return "\n"
	}
	escaped := p.rest[:min(1, len(p.rest))]
	p.rest = p.rest[len(escaped):]
	return escaped
}

// expression knows values that + and commas join. Any other operator makes it unknown.
func (p *powerShellSource) expression(takesCommas bool) string {
	var code strings.Builder
	isPlain, isJoined := true, true
	for !p.isAtEnd() && !p.isAt("=>") && !text.HasAnyPrefix(p.rest, "2>", "*>") {
		switch {
		case p.isAt(",") && !takesCommas:
			return orUnknown(code.String(), isPlain)
		case p.take(","):
			code.WriteString(" ")
			isJoined = true
			p.blanksAnd("\n")
		case p.take("+"):
			isJoined = true
			p.blanksAnd("\n")
		case p.isAt(`$[("'@{`):
			if !isJoined {
				isPlain = false
			}
			code.WriteString(p.value())
			isJoined = false
		default:
			if p.takeUpTo(" \t\r\n;|&)}=>,+$[(\"'@{") == "" {
				p.fail()
			}
			isPlain = false
		}
	}
	return orUnknown(code.String(), isPlain)
}

func orUnknown(code string, isPlain bool) string {
	if isPlain && code != "" {
		return code
	}
	return unknownAfter(code)
}

// value reads a variable, a string, a type or what stands in brackets, with any members after it.
func (p *powerShellSource) value() string {
	code := p.primary()
	for {
		isMember := len(p.rest) > 1 && p.rest[0] == '.' && isNameByte(p.rest[1])
		switch {
		case isMember, strings.HasPrefix(p.rest, "::"):
			p.skip(".:")
			code = p.member(code)
		case p.isAt("["):
			code = unknownAfter(code + p.squareBrackets())
		default:
			return code
		}
	}
}

func (p *powerShellSource) primary() string {
	switch {
	case p.take("$("), p.take("@("), p.take("("):
		return "$( " + p.enclosed(")", false) + ")"
	case p.take("@{"):
		return unknownAfter("$( " + p.enclosed("}", true) + ")")
	case p.take("{"):
		return unknownAfter("$( " + p.enclosed("}", false) + ")")
	case p.take("@'"):
		p.skip("\r\n")
		return p.verbatim("\n'@")
	case p.take(`@"`):
		p.skip("\r\n")
		return p.expandable("\n\"@")
	case p.take("'"):
		return p.verbatim("'")
	case p.take(`"`):
		return p.expandable(`"`)
	case p.isAt("["): // a type, which is cast to or whose member follows
		return p.squareBrackets()
	case p.take("$"):
		return p.variable()
	default:
		p.fail()
		return ""
	}
}

// squareBrackets passes a type or an index. One that may hold a call is not read.
func (p *powerShellSource) squareBrackets() string {
	depth := 0
	inside := p.takeWhile(func(c byte) bool {
		depth += strings.Count(string(c), "[") - strings.Count(string(c), "]")
		return depth > 0
	})
	if !p.take("]") {
		p.fail()
	}
	if strings.Contains(inside, "(") {
		return "$(unread)"
	}
	return "''"
}

func (p *powerShellSource) verbatim(closer string) string {
	plain, rest, isClosed := strings.Cut(p.rest, closer)
	p.rest = rest
	if !isClosed {
		p.fail()
	}
	if closer == "'" && p.take("'") { // a quote is escaped by another
		return literal(plain+"'") + p.verbatim(closer)
	}
	return literal(plain)
}

func (p *powerShellSource) expandable(closer string) string {
	var code strings.Builder
	code.WriteString("''")
	for p.rest != "" {
		switch {
		case p.take(`""`):
			code.WriteString(literal(`"`))
		case p.take(closer):
			return code.String()
		case p.isAt("`"):
			code.WriteString(literal(p.escape()))
		case p.take("$("):
			code.WriteString(`"$( ` + p.enclosed(")", false) + `)"`)
		case p.take("$"):
			code.WriteString(`"` + p.variable() + `"`)
		default:
			start := p.rest[:1]
			p.rest = p.rest[1:]
			code.WriteString(literal(start + p.takeUpTo("\"`$\n")))
		}
	}
	p.fail()
	return ""
}

// variable reads what follows a dollar sign.
func (p *powerShellSource) variable() string {
	name := p.takeWhile(isNameByte)
	if name == "" && p.take("{") {
		name = p.takeUpTo("}")
		p.take("}")
	} else if among(strings.ToLower(name), "env script global using") && p.take(":") {
		name += ":" + p.takeWhile(isNameByte)
	}
	if variable, isEnvironment := cutEnvironment(name); isEnvironment && isName(variable) {
		return "${" + variable + "}"
	}
	switch lower := strings.ToLower(name); {
	case name == "":
		return `\$`
	case among(lower, "home pwd"):
		return "${" + strings.ToUpper(name) + "}"
	case among(lower, "true false null"):
		return lower
	case lower == "psitem":
		return ownVariable("_")
	case isName(name):
		return ownVariable(name)
	default:
		return unknown
	}
}

func (p *powerShellSource) member(receiver string) string {
	name := p.takeWhile(isNameByte)
	if !p.take("(") {
		return property(receiver, name)
	}
	var args []argument
	for p.blanksAnd(",\n"); !p.take(")") && !p.failed; p.blanksAnd(",\n") {
		if p.isAtEnd() || p.isAt("=>*") || strings.HasPrefix(p.rest, "2>") {
			p.fail()
		}
		args = append(args, argument{code: p.nested(func() string { return p.expression(false) })})
	}
	return method(receiver, name, args)
}

func property(receiver, name string) string {
	if among(strings.ToLower(name), "fullname path pspath providerpath") {
		return receiver
	}
	return unknownAfter(receiver)
}

const pureMethods text.Words = "trim trimstart trimend split join substring tostring tolower toupper contains containskey startswith endswith " +
	"indexof lastindexof padleft padright match matches ismatch escape round min max floor isnullorempty isnullorwhitespace " +
	"exists readalltext readalllines readallbytes getfullpath getfilename getfolderpath getenvironmentvariable combine"

// method translates a call into .NET. That of a type has an empty receiver.
func method(receiver, name string, args []argument) string {
	all := receiver + " " + codeOf(args)
	if receiver != "''" {
		args = append([]argument{{code: receiver}}, args...)
	}
	program, files := "", 0
	switch name = strings.ToLower(name); {
	case pureMethods.Has(name), name == "replace" && receiver != "''":
		return unknownAfter(all)
	case among(name, "delete deletefile deletedirectory"):
		program, files = "rm", 1
	case text.HasAnyPrefix(name, "writeall", "appendall"):
		program, files = "tee", 1
	case among(name, "move moveto"):
		program, files = "mv", 2
	case among(name, "copy copyto"):
		program, files = "cp", 2
	}
	if files == 0 || len(args) < files {
		return "$(unread " + all + ")"
	}
	return "$( " + after(codeOf(args[files:]), program+" -- "+codeOf(args[:files])) + ")"
}
