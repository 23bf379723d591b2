package shell

import (
	"strings"

	"coco/internal/text"
)

// fromPowerShell translates a line or a script into Bash that uses the same files in the same ways.
func fromPowerShell(line string) (inBash string, isWhole bool) {
	p := powerShellSource{source{rest: line}}
	inBash = p.statements(false)
	return inBash, !p.failed && p.rest == ""
}

type powerShellSource struct{ source }

// blanks passes spaces, comments and escaped line ends.
func (p *powerShellSource) blanks() {
	for {
		p.skip(" \t\r")
		switch {
		case p.take("`\n"), p.take("`\r\n"):
		case p.take("<#"):
			_, p.rest, _ = strings.Cut(p.rest, "#>")
		case p.isAt("#"):
			p.takeUpTo("\n")
		default:
			return
		}
	}
}

// blanksAnd also passes these characters.
func (p *powerShellSource) blanksAnd(these string) {
	for p.blanks(); p.isAt(these); p.blanks() {
		p.skip(these)
	}
}

func (p *powerShellSource) isAtEnd() bool {
	p.blanks()
	return p.rest == "" || p.isAt(";\n|&)}")
}

// statements reads up to a closing bracket. In a hash table, each follows a key.
func (p *powerShellSource) statements(haveKeys bool) string {
	var code strings.Builder
	for p.blanksAnd(";\n"); p.rest != "" && !p.isAt(")}"); p.blanksAnd(";\n") {
		if haveKeys {
			p.takeUpTo("=")
			p.take("=")
		}
		before := len(p.rest)
		code.WriteString(p.pipelines() + "\n")
		if len(p.rest) == before {
			p.fail()
		}
	}
	if code.Len() == 0 {
		return ":\n"
	}
	return code.String()
}

// enclosed reads the statements after an opening bracket, and the closing one.
func (p *powerShellSource) enclosed(closer string, haveKeys bool) string {
	code := p.nested(func() string { return p.statements(haveKeys) })
	if !p.take(closer) {
		p.fail()
	}
	return code
}

// pipelines reads commands joined by |, && and ||.
func (p *powerShellSource) pipelines() string {
	var code strings.Builder
	for operator := ""; ; {
		code.WriteString(p.element(operator == " | "))
		switch p.blanks(); {
		case p.take("&&"):
			operator = " && "
		case p.take("||"):
			operator = " || "
		case p.take("|"):
			operator = " | "
		case p.take("&"):
			return code.String() + " &"
		default:
			return code.String()
		}
		code.WriteString(operator)
		p.blanksAnd("\n")
	}
}

const blockKeywords text.Words = "if elseif else while until do for switch try catch finally trap function filter param begin process end"

// element reads one part of a pipeline.
func (p *powerShellSource) element(isPiped bool) string {
	p.blanks()
	if p.take("&") || p.take(". ") {
		p.blanks()
		if p.take("{") {
			return "{ " + p.enclosed("}", false) + "}"
		}
		return p.command(p.argument(), isPiped)
	}
	if p.isAt(`$[("'@{!-,0123456789`) && !strings.HasPrefix(p.rest, "7z") {
		return p.expressionStatement()
	}
	name := p.argument()
	switch keyword := strings.ToLower(name.bare); {
	case among(keyword, "foreach-object foreach %") && isPiped:
		return p.forEachObject()
	case keyword == "foreach":
		return p.forEach()
	case blockKeywords.Has(keyword):
		return p.block()
	default:
		return p.command(name, isPiped)
	}
}

func (p *powerShellSource) command(name argument, isPiped bool) string {
	var args []argument
	var redirects string
	for !p.isAtEnd() {
		if code, found := p.redirect(p.argument); found {
			redirects += code
			continue
		}
		args = append(args, p.list())
	}
	return windowsCommand(name, args, isPiped) + redirects
}

// list reads arguments that commas join into one.
func (p *powerShellSource) list() argument {
	items := []argument{p.argument()}
	for p.blanks(); p.take(","); p.blanks() {
		p.blanksAnd("\n")
		items = append(items, p.argument())
	}
	return argument{code: codeOf(items), bare: items[0].bare}
}

// block reads what follows a keyword: any condition, and a body that may run.
func (p *powerShellSource) block() string {
	var head []argument
	for !p.isAtEnd() && !p.isAt("{") {
		if p.isAt("([") {
			head = append(head, argument{code: p.value()})
		} else {
			p.argument()
		}
	}
	body := ":"
	if p.blanksAnd("\n"); p.take("{") {
		body = p.enclosed("}", false)
	}
	return after(codeOf(head), perhaps(body))
}

// forEach reads `($name in items) { body }`.
func (p *powerShellSource) forEach() string {
	p.skip(" \t($")
	name := p.takeWhile(isNameByte)
	p.blanks()
	p.takeWhile(isNameByte) // in
	items := p.enclosed(")", false)
	return "for " + ownName(name) + " in $( " + items + "); do " + p.block() + "\ndone"
}

func (p *powerShellSource) forEachObject() string {
	var body string
	for !p.isAtEnd() {
		if p.take("{") {
			body += p.enclosed("}", false)
		} else if member := p.argument(); !strings.HasPrefix(member.bare, "-") {
			body += "echo " + eachMember(member.bare) + "\n"
		}
	}
	return "while read " + ownName("_") + "; do " + body + "done"
}

// eachMember translates `ForEach-Object Name`, which does not say whether that is a method.
func eachMember(name string) string {
	if strings.EqualFold(name, "delete") {
		return method(ownVariable("_"), name, nil)
	}
	return property(ownVariable("_"), name)
}

// expressionStatement reads an assignment, or a value that is printed.
func (p *powerShellSource) expressionStatement() string {
	start := p.rest
	value := p.expression(true)
	target := strings.TrimSpace(start[:len(start)-len(p.rest)])
	if !p.take("=") {
		code := `printf '%s\n' ` + value
		for p.blanks(); ; p.blanks() {
			redirect, found := p.redirect(p.argument)
			if !found {
				return code
			}
			code += redirect
		}
	}
	p.blanksAnd("\n")
	assigned := "$( " + p.nested(p.pipelines) + "\n)"
	name := strings.TrimPrefix(target[strings.LastIndexByte(target, ']')+1:], "$") // after any [type]
	if variable, isEnvironment := cutEnvironment(name); isEnvironment && isName(variable) {
		return "export " + variable + "=" + assigned
	}
	if changed := strings.TrimRight(name, " +-"); isName(changed) && changed != name {
		return ownName(changed) + "=" + assigned + "$'\\n'" + unknown
	}
	if isName(name) {
		return ownName(name) + "=" + assigned
	}
	return "unread " + value + " " + assigned // an object's property may be a file's
}

func isName(word string) bool {
	s := source{rest: word}
	return s.takeWhile(isNameByte) != "" && s.rest == ""
}

func cutEnvironment(variable string) (name string, isEnvironment bool) {
	scope, name, _ := strings.Cut(variable, ":")
	return name, strings.EqualFold(scope, "env")
}
