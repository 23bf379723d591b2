package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"coco/internal/text"
)

// readFlags are the flags of read that take a value.
const readFlags text.Words = "-d -n -N -p -t -u -i"

// builtin follows the commands that change the shell itself.
func (r *reader) builtin(p program, s *state, io streams) (flow, bool) {
	switch p.name {
	case "cd", "pushd", "popd":
		return r.changeFolder(p, s), true
	case "eval":
		line := strings.Join(p.args, " ")
		if !isKnown(line) {
			s = s.afterUnreadCode()
		}
		result, _ := r.read(line, s, io)
		return result, true
	}
	if r.survey == nil {
		return flow{}, false
	}
	switch p.name {
	case "exit":
		return flow{}, true
	case "return", "break", "continue": // going on can only find more
		return either(s), true
	case "source", ".":
		return r.source(p, s, io), true
	case "trap":
		if len(p.args) > 1 {
			r.read(p.args[0], s.afterUnreadCode(), io)
		}
		return either(s), true
	case "test", "[":
		return tested(slices.DeleteFunc(slices.Clone(p.args), func(arg string) bool { return arg == "]" }), s), true
	}
	if changed := s.changedBy(p); changed != nil {
		return flow{succeeded: []*state{changed}, failed: []*state{changed}}, true
	}
	return flow{}, false
}

// changedBy is the state after a command that sets variables or options; nil after any other.
func (s *state) changedBy(p program) *state {
	switch p.name {
	case "set", "shopt", "setopt":
		return s.afterSet(p)
	case "read", "mapfile", "readarray", "getopts":
		names := p.options(readFlags).operands
		if lines := itemsOf(p.input); p.name == "read" && len(names) == 1 && len(lines) == 1 {
			return s.with(names[0], lines[0])
		}
		return s.forgetting(names...)
	case "unset":
		for _, name := range p.operands("") {
			s = s.with(name)
		}
		return s
	case "shift":
		count, err := strconv.Atoi(strings.Join(p.args, ""))
		if err != nil || count < 0 {
			count = 1
		}
		rest := s.parameters()
		return s.withArgs(slices.Concat(s.args[:min(1, len(s.args))], rest[min(count, len(rest)):]))
	default:
		return nil
	}
}

func (s *state) afterSet(p program) *state {
	if at := slices.Index(p.args, "--"); at >= 0 {
		return s.withArgs(slices.Concat(s.args[:min(1, len(s.args))], p.args[at+1:]))
	}
	m := s.modes
	if p.name != "set" {
		m.globsHidden = m.globsHidden || p.has("dotglob", "globdots", "glob_dots")
		return s.withModes(m)
	}
	if p.has("+") {
		m.exitsOnError, m.failsOnUnset = false, false
		return s.withModes(m)
	}
	m.exitsOnError = m.exitsOnError || p.hasShort("e") || p.has("errexit")
	m.failsOnUnset = m.failsOnUnset || p.hasShort("u") || p.has("nounset")
	return s.withModes(m)
}

// changeFolder follows a cd. One to a folder that is not there may fail, and then
// `cd build; rm -rf *` empties the folder that the line began in.
func (r *reader) changeFolder(p program, s *state) flow {
	operands := p.operands("")
	dir, pushed := unknown, s.pushed
	switch {
	case p.name == "popd" && len(pushed) > 0:
		dir, pushed = pushed[len(pushed)-1], pushed[:len(pushed)-1]
	case len(operands) == 1 && operands[0] != "-":
		dir = join(s.dir, operands[0])
	case r.survey == nil:
	case len(operands) > 1: // an unquoted name with a space in it
		return flow{failed: []*state{s}}
	case len(operands) == 1:
		dir = r.valueOf("OLDPWD", s)
	case p.name == "cd":
		dir = r.valueOf("HOME", s)
	}
	if p.name == "pushd" {
		pushed = append(slices.Clip(pushed), s.dir)
	}
	if r.survey != nil {
		dir = join(s.dir, dir)
	}
	moved := s.in(dir)
	moved.pushed = pushed
	switch {
	case r.survey == nil:
		return either(moved)
	case r.survey.isFolder(r.survey.locate(dir, "")):
		return flow{succeeded: []*state{moved}}
	default:
		return flow{succeeded: []*state{moved}, failed: []*state{s}}
	}
}

func (r *reader) source(p program, s *state, io streams) flow {
	if len(p.args) > 0 {
		if code := r.survey.content(p.dir, p.args[0]); isKnown(code) {
			result, _ := r.read(code, s, io)
			return r.merge(result, either(s.afterUnreadCode())) // it may return early, or fail to load
		}
	}
	r.obscure = true
	return either(s.afterUnreadCode())
}

// tested decides the test with which a careful line guards a variable. Any other may go both ways.
func tested(args []string, s *state) flow {
	if len(args) != 2 || !isKnown(args[1]) {
		return either(s)
	}
	isEmpty := args[1] == ""
	switch {
	case args[0] == "-z" && isEmpty, args[0] == "-n" && !isEmpty:
		return flow{succeeded: []*state{s}}
	case args[0] == "-z", among(args[0], "-n -d -e -f") && isEmpty:
		return flow{failed: []*state{s}}
	default:
		return either(s)
	}
}

func (r *reader) testClause(clause *syntax.TestClause, s *state) flow {
	if test, isUnary := clause.X.(*syntax.UnaryTest); isUnary && r.survey != nil {
		if word, isWord := test.X.(*syntax.Word); isWord {
			return tested([]string{test.Op.String(), r.text(word, s)}, s)
		}
	}
	r.scan(clause, s)
	return either(s)
}
