package shell

import (
	"slices"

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
	p.sink, p.unheard = io.sink, io.overruled && io.diverted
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
	for _, started := range r.startedBy(p, s) {
		r.startInside(started, s)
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

const shells text.Words = "sh bash zsh dash ash ksh"

// startShell reads the line that a shell is given, and reports whether that is all that the program does.
func (r *reader) startShell(p program, s *state, io streams) bool {
	if line := p.options("-c --command --run").value("-c --command --run"); among(p.name, "su runuser script nix-shell") && line != "" {
		r.read(line, s.child(p, nil, r.getenv), io)
	}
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
