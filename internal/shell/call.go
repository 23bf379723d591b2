package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"coco/internal/text"
)

// call visits a simple command.
func (r *reader) call(call *syntax.CallExpr, s *state, io streams) flow {
	words := r.fields(call.Args, s)
	assigned := s
	var variables []string
	for _, assign := range call.Assigns {
		if assign.Name == nil {
			r.scan(assign, s)
			continue
		}
		v := r.assigned(assign, assigned)
		assigned, variables = assigned.setting(v), append(variables, v.setting())
	}
	if len(words) == 0 {
		return either(assigned)
	}
	if body, isFunction := r.functions[words[0]]; isFunction {
		return r.callFunction(body, words, assigned, io)
	}
	return r.start(newProgram(words, variables, s.dir), s, io)
}

func (r *reader) callFunction(body *syntax.Stmt, words []string, s *state, io streams) flow {
	if r.depth >= maxDepth {
		r.obscure = true
		return either(s)
	}
	r.depth++
	defer func() { r.depth-- }()
	args := slices.Concat(s.args[:min(1, len(s.args))], words[1:])
	var returned []*state
	for _, end := range r.after(r.statement(body, []*state{s.withArgs(args)}, io)) {
		returned = including(returned, end.withArgs(s.args))
	}
	return either(returned...)
}

// start visits one program, and whatever that program starts.
func (r *reader) start(p program, s *state, io streams) flow {
	p.input, p.piped, p.detached, p.afterCommit = io.input, io.piped, io.detached, io.afterCommit
	if r.survey != nil && p.fed {
		r.feed(p, s, io)
		return either(s)
	}
	if r.startShell(p, s, io) || r.startWindowsShell(p, s, io) {
		return either(s)
	}
	if r.survey == nil {
		r.programs = append(r.programs, p)
	}
	if result, isBuiltin := r.builtin(p, s, io); isBuiltin {
		return result
	}
	if io.output != nil {
		io.print(r.printed(p, s))
	}
	if p.name == "find" {
		for _, started := range p.find().programs() {
			r.startInside(started, s)
		}
	}
	if r.survey != nil && !r.startScript(p, s) {
		r.survey.run(p)
	}
	return either(s)
}

// startInside visits a program that another starts.
func (r *reader) startInside(p program, s *state) {
	r.steps++
	if r.depth >= maxDepth || r.exhausted() {
		r.obscure = true
		return
	}
	r.depth++
	r.start(p, s, streams{input: unknown, piped: true})
	r.depth--
}

// feed gives a program the arguments that xargs reads for it.
func (r *reader) feed(p program, s *state, io streams) {
	p.fed = false
	io.print(unknown)
	if p.fedFrom != "" {
		p.input = r.content(p.dir, p.fedFrom)
	}
	if p.placeholder == "" {
		items := itemsOf(p.input)
		if !p.fedWholeLines {
			items = strings.Fields(p.input)
		}
		p.args = slices.Concat(p.args, items)
		r.startInside(p, s)
		return
	}
	for _, item := range itemsOf(p.input) {
		once := p
		once.args = replacedIn(p.args, p.placeholder, item)
		r.startInside(once, s)
	}
}

func replacedIn(words []string, placeholder, item string) []string {
	replaced := make([]string, len(words))
	for i, word := range words {
		replaced[i] = strings.ReplaceAll(word, placeholder, item)
	}
	return replaced
}

const shells text.Words = "sh bash zsh dash ash ksh"

// startShell reads the line that a shell is given, and reports whether that is all that the program does.
func (r *reader) startShell(p program, s *state, io streams) bool {
	if !shells.Has(p.name) {
		return false
	}
	operands := p.script()
	flags := program{args: p.args[:len(p.args)-len(operands)]}
	line, args := p.input, slices.Concat([]string{p.name}, operands)
	switch {
	case flags.hasShort("c") && len(operands) > 0:
		line, args = operands[0], operands[1:]
	case len(operands) > 0 && !flags.hasShort("s"):
		return false // it runs a file
	}
	if len(args) == 0 {
		args = []string{p.name}
	}
	child := s.child(p, args, r.getenv)
	child.exitsOnError, child.failsOnUnset = flags.hasShort("e"), flags.hasShort("u")
	if line == unknown {
		return false
	}
	_, wasRead := r.read(line, child, io)
	if p.foreign || p.fed {
		r.obscure = true
	}
	return wasRead && isKnown(line)
}

func (r *reader) getenv(name string) string {
	if r.survey == nil {
		return ""
	}
	return r.survey.getenv(name)
}

// read visits a line within the line. One that cannot be read may destroy whatever it mentions.
func (r *reader) read(line string, s *state, io streams) (flow, bool) {
	return r.readIn(posix, line, s, io)
}

func (r *reader) readIn(d dialect, line string, s *state, io streams) (flow, bool) {
	tree, _ := parse(line, d)
	m := s.modes
	m.isWindows = d.isWindows()
	s = s.withModes(m)
	if tree == nil || r.depth >= maxDepth {
		r.obscure, r.unread = true, true
		if r.survey != nil {
			r.guess(line, s)
		}
		return either(s), false
	}
	r.depth++
	defer func() { r.depth-- }()
	return r.list(tree.Stmts, []*state{s}, io), true
}

// guess takes every word of a text for a file that is written.
func (r *reader) guess(line string, s *state) {
	for _, name := range r.pathsIn(line, s) {
		r.survey.addIfPath(s.dir, touch{name: name, use: Written, isPattern: true})
	}
}

// pathsIn splits a text in an unknown language at its quotes, and also at its spaces and punctuation.
func (r *reader) pathsIn(line string, s *state) (names []string) {
	at := func(separators string) []string {
		return strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(separators, c) })
	}
	for _, word := range slices.Concat(at("\"'\n"), at("\"'`\n\r\t ;|&<>(),=")) {
		if word = strings.TrimSpace(word); word != "" {
			names = append(names, r.withVariables(word, s))
		}
	}
	return names
}

// withVariables expands a leading ~, $NAME, ${NAME}, $env:NAME or %NAME%.
func (r *reader) withVariables(word string, s *state) string {
	word = strings.ReplaceAll(word, `\`, "/")
	first, _, _ := strings.Cut(word, "/")
	if !text.HasAnyPrefix(first, "~", "$", "%") {
		return word
	}
	name := strings.TrimPrefix(strings.Trim(first, "$%{}"), "env:")
	if name == "~" {
		name = "HOME"
	}
	if !syntax.ValidName(name) {
		return word
	}
	return cmp.Or(r.valueOf(name, s), first) + word[len(first):]
}
