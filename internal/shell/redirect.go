package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirecting sets up a statement's redirects, and then visits its command.
func (r *reader) redirecting(statement *syntax.Stmt, s *state, io streams) flow {
	var filled string // the file that gets what the command prints
	note := r.fill
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			io.input = r.hereDocument(redirect, s)
		case syntax.WordHdoc:
			io.input = r.text(redirect.Word, s) + "\n"
		case syntax.RdrIn:
			io.input = r.inputFrom(redirect.Word, s)
		case syntax.DplIn:
			r.scan(redirect.Word, s)
		default:
			file := r.writeTo(redirect, s)
			if redirect.N != nil && redirect.N.Value != "1" {
				continue
			}
			io.output, io.sink, io.diverted = nil, under(s.dir, file), true
			if file == "" {
				io.sink = ""
			}
			switch {
			case file == "":
			case redirect.Op == syntax.RdrOut && (r.survey != nil || r.recalled != nil):
				filled, io.output, note = file, new(strings.Builder), r.fill
			case redirect.Op == syntax.AppOut && r.survey != nil:
				filled, io.output, note = file, new(strings.Builder), r.survey.extend
			}
		}
	}
	result := r.command(statement.Cmd, s, io)
	if filled != "" && io.output != nil {
		note(s.dir, filled, io.output.String())
	}
	return result
}

// writeTo notes the file of an output redirect, and returns its name; "" if it is no file.
func (r *reader) writeTo(redirect *syntax.Redirect, s *state) (file string) {
	if isProcess(redirect.Word) {
		r.scan(redirect.Word, s)
		return ""
	}
	for _, name := range r.fields([]*syntax.Word{redirect.Word}, s) {
		isDescriptor := redirect.Op == syntax.DplOut && strings.Trim(name, "0123456789-") == ""
		if isDescriptor || isDevice(name) {
			continue
		}
		file, r.writesByRedirect = name, true
		if r.survey != nil {
			r.survey.add(s.dir, touch{name: name, use: Written})
			continue
		}
		r.redirected = addFiles(r.redirected, s.dir, name)
	}
	return file
}

func isProcess(word *syntax.Word) bool {
	_, is := word.Parts[0].(*syntax.ProcSubst)
	return is && len(word.Parts) == 1
}

func (r *reader) inputFrom(word *syntax.Word, s *state) string {
	if isProcess(word) {
		return r.capture(word.Parts[0].(*syntax.ProcSubst).Stmts, s)
	}
	return r.content(s.dir, r.text(word, s))
}

// fill notes the text that the line writes into a file.
func (r *reader) fill(dir, name, text string) {
	if r.survey != nil {
		r.survey.fill(dir, name, text)
		return
	}
	r.recalled[join(dir, name)] = text
}

// content is the text of a file, or else unknown.
func (r *reader) content(dir, name string) string {
	if r.survey != nil {
		return r.survey.content(dir, name)
	}
	if text, isFilled := r.recalled[join(dir, name)]; isFilled {
		return text
	}
	return unknown
}

func (r *reader) hereDocument(redirect *syntax.Redirect, s *state) string {
	if redirect.Hdoc == nil {
		return ""
	}
	delimiter := redirect.Word.Lit()
	if delimiter == "" || strings.Contains(delimiter, `\`) { // it is quoted, so nothing expands
		return redirect.Hdoc.Lit()
	}
	body := expansion{reader: r, state: s}
	body.addParts(redirect.Hdoc.Parts, inHereDocument)
	return body.joined()
}

func isDevice(name string) bool {
	return among(name, "/dev/null /dev/stdout /dev/stderr /dev/tty") || strings.HasPrefix(name, "/dev/fd/")
}

// compressedInto is the file of a `gzip > file` at the end of a pipe, or "".
func (r *reader) compressedInto(statement *syntax.Stmt, states []*state) string {
	call, isSimple := statement.Cmd.(*syntax.CallExpr)
	if r.survey == nil || !isSimple || len(states) == 0 {
		return ""
	}
	if len(call.Args) == 0 || len(statement.Redirs) != 1 || statement.Redirs[0].Op != syntax.RdrOut {
		return ""
	}
	if !slices.ContainsFunc(compressors, func(c compressor) bool { return c.packer.Has(call.Args[0].Lit()) }) {
		return ""
	}
	return under(states[0].dir, r.text(statement.Redirs[0].Word, states[0]))
}
