package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxDepth bounds shells, scripts and functions that start one another.
	maxDepth = 6
	// maxStatements bounds the work of Parse, and maxSteps that of Targets, which goes round loops.
	maxStatements = 500
	maxSteps      = 1 << 18
)

// reader goes through a line as the shell would, and runs nothing.
//
// For Parse it has no survey. It then takes every variable for unknown, and visits each statement
// once. For Targets it has one, and so knows the variables and the disk. It then goes round loops,
// and follows both ways where a command may succeed or fail.
type reader struct {
	survey *survey
	// recalled holds the text that the line writes into files. It is nil but for subjectOf, which has no survey.
	recalled map[string]string

	programs   []program
	redirected []string          // the files that redirects write
	defaults   map[string]string // what ${name:=value} has assigned
	functions  map[string]*syntax.Stmt
	// obscure is set if the syntax itself may run what the programs do not show.
	obscure bool
	// unread is set if a line within the line cannot be read.
	unread bool
	// writesByRedirect is set even where the line does not say which file.
	writesByRedirect       bool
	background, skipsHooks bool

	depth, steps int
}

// streams is what a statement inherits from those round it.
type streams struct {
	input       string           // what it can read
	output      *strings.Builder // collects what it prints; nil if nothing reads that
	sink        string           // the file that gets what it prints
	piped       bool             // its exit status is lost
	detached    bool
	afterCommit bool
	// overruled is set if a later command gives the line its exit status, and diverted if what it prints is not shown.
	overruled, diverted bool
}

func (io streams) overruledIf(isOverruled bool) streams {
	io.overruled = io.overruled || isOverruled
	return io
}

func (io streams) print(text string) {
	if io.output != nil {
		io.output.WriteString(text)
	}
}

// flow is the states in which a statement may leave the shell. It is empty after an exit.
type flow struct{ succeeded, failed []*state }

func either(states ...*state) flow { return flow{states, states} }

func (r *reader) merge(flows ...flow) flow {
	var merged flow
	for _, f := range flows {
		merged.succeeded = r.union(merged.succeeded, f.succeeded)
		merged.failed = r.union(merged.failed, f.failed)
	}
	return merged
}

func (r *reader) after(f flow) []*state { return r.union(f.succeeded, f.failed) }

func (r *reader) union(states, more []*state) []*state {
	if len(states) == 0 {
		return more
	}
	if r.survey == nil {
		return states
	}
	for _, s := range more {
		states = including(states, s)
	}
	return states
}

func (r *reader) exhausted() bool {
	if r.survey == nil {
		return r.steps > maxStatements
	}
	return r.steps > maxSteps || r.survey.ctx.Err() != nil
}

func (r *reader) list(statements []*syntax.Stmt, states []*state, io streams) flow {
	last := flow{succeeded: states}
	for at, statement := range statements {
		last = r.statement(statement, r.after(last), io.overruledIf(at < len(statements)-1))
		if _, isSimple := statement.Cmd.(*syntax.CallExpr); isSimple && !statement.Negated {
			last.failed = slices.DeleteFunc(slices.Clone(last.failed), func(s *state) bool { return s.exitsOnError })
		}
	}
	return last
}

func (r *reader) statement(statement *syntax.Stmt, states []*state, io streams) flow {
	detaches := statement.Background || statement.Disown
	if detaches {
		r.background, io.detached = true, true
	}
	var result flow
	for _, s := range states {
		r.steps++
		if r.exhausted() {
			return flow{}
		}
		result = r.merge(result, r.redirecting(statement, s, io))
	}
	switch {
	case detaches:
		return either(states...)
	case statement.Negated:
		return flow{result.failed, result.succeeded}
	default:
		return result
	}
}

func (r *reader) command(command syntax.Command, s *state, io streams) flow {
	states := []*state{s}
	switch command := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return r.call(command, s, io)
	case *syntax.BinaryCmd:
		return r.binary(command, states, io)
	case *syntax.Block:
		return r.list(command.Stmts, states, io)
	case *syntax.Subshell:
		r.list(command.Stmts, states, io)
	case *syntax.IfClause:
		return r.branch(command, states, io)
	case *syntax.CaseClause:
		return r.cases(command, s, io)
	case *syntax.ForClause:
		return r.forLoop(command, s, io)
	case *syntax.WhileClause:
		return r.whileLoop(command, s, io)
	case *syntax.DeclClause:
		return either(r.declare(command, s))
	case *syntax.TestClause:
		return r.testClause(command, s)
	case *syntax.FuncDecl:
		r.define(command, states, io)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return r.statement(command.Stmt, states, io)
		}
	case *syntax.CoprocClause:
		r.obscure = true
		r.scan(command, s)
	default:
		r.scan(command, s)
	}
	return either(s)
}

// scan visits the commands inside syntax whose value coco does not work out.
func (r *reader) scan(root syntax.Node, s *state) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			r.statement(node, []*state{s}, streams{input: unknown, piped: true})
			return false
		case *syntax.ExtGlob: // @(...) runs a command in PowerShell
			r.obscure = true
		}
		return !r.exhausted()
	})
}

func (r *reader) binary(command *syntax.BinaryCmd, states []*state, io streams) flow {
	switch command.Op {
	case syntax.AndStmt:
		known := len(r.programs)
		first := r.statement(command.X, states, io)
		io.afterCommit = io.afterCommit || slices.ContainsFunc(r.programs[known:], func(p program) bool { return p.commits() && !p.piped })
		return r.merge(r.statement(command.Y, first.succeeded, io), flow{failed: first.failed})
	case syntax.OrStmt:
		first := r.statement(command.X, states, io.overruledIf(true))
		if len(first.failed) > 0 {
			io.print(unknown)
		}
		return r.merge(flow{succeeded: first.succeeded}, r.statement(command.Y, first.failed, io))
	default:
		feeding := io
		feeding.output, feeding.piped = new(strings.Builder), true
		feeding.sink = r.compressedInto(command.Y, states)
		r.statement(command.X, states, feeding)
		io.input = feeding.output.String()
		r.statement(command.Y, states, io)
		return either(states...)
	}
}

func (r *reader) branch(clause *syntax.IfClause, states []*state, io streams) flow {
	if len(clause.Cond) == 0 { // else
		return r.list(clause.Then, states, io)
	}
	io.print(unknown)
	var condition flow
	for _, statement := range clause.Cond { // not a list, as set -e does not apply
		condition = r.statement(statement, states, io.overruledIf(true))
		states = r.after(condition)
	}
	taken := r.list(clause.Then, condition.succeeded, io)
	if clause.Else == nil {
		return r.merge(taken, either(condition.failed...))
	}
	return r.merge(taken, r.branch(clause.Else, condition.failed, io))
}

func (r *reader) cases(clause *syntax.CaseClause, s *state, io streams) flow {
	r.scan(clause.Word, s)
	io.print(unknown)
	result := either(s)
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			r.scan(pattern, s)
		}
		result = r.merge(result, r.list(item.Stmts, []*state{s}, io))
	}
	return result
}

func (r *reader) define(function *syntax.FuncDecl, states []*state, io streams) {
	if r.survey == nil || function.Name == nil {
		r.obscure = true
		r.statement(function.Body, states, io)
		return
	}
	if r.functions == nil {
		r.functions = map[string]*syntax.Stmt{}
	}
	r.functions[function.Name.Value] = function.Body
}

// itemsOf splits what a program printed into lines, or into the items of -print0.
func itemsOf(printed string) []string {
	return strings.FieldsFunc(printed, func(c rune) bool { return c == '\n' || c == '\r' || c == 0 })
}
