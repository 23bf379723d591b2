package shell

import (
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// startScript reads a small script that a program runs, and reports whether that is all that the program does.
func (r *reader) startScript(p program, s *state) bool {
	if shells.Has(p.name) {
		args := p.script()
		return len(args) > 0 && r.readScript(p, r.survey.content(p.dir, args[0]), args, s)
	}
	if r.startTask(p, s) {
		return false
	}
	if p.isModule {
		module := strings.ReplaceAll(p.file, ".", "/")
		r.readCode(r.survey.content(p.dir, module+".py")+"\n"+r.survey.content(p.dir, module+"/__main__.py"), p, s)
		return false
	}
	if isInterpreter(p.name) {
		r.startInterpreter(p, s)
		return false
	}
	if d, isWindowsScript := scriptDialect(p.file); isWindowsScript {
		if code := r.survey.content(p.dir, withSlashes(p.file)); code != unknown {
			r.readIn(d, code, s.child(p, nil, r.getenv), streams{input: p.input})
		}
		return false
	}
	if !strings.Contains(p.file, "/") || !p.foreign {
		return false
	}
	code := r.survey.content(p.dir, p.file)
	switch language := languageOf(code); {
	case language == "" || shells.Has(language):
		return r.readScript(p, code, slices.Concat([]string{p.file}, p.args), s)
	case isInterpreter(language):
		r.readCode(code, p, s)
	}
	return false
}

func scriptDialect(file string) (d dialect, isWindows bool) {
	switch strings.ToLower(path.Ext(file)) {
	case ".ps1":
		return powerShell, true
	case ".bat", ".cmd":
		return cmd, true
	default:
		return posix, false
	}
}

func (r *reader) readScript(p program, code string, args []string, s *state) bool {
	if code == unknown {
		return false
	}
	_, wasRead := r.read(code, s.child(p, args, r.getenv), streams{input: p.input})
	isAsRead := !r.survey.altered[r.survey.locate(p.dir, args[0])]
	return wasRead && isAsRead
}

// languageOf is the program that a script's first line names, or "".
func languageOf(code string) string {
	first, _, _ := strings.Cut(code, "\n")
	interpreter, isNamed := strings.CutPrefix(first, "#!")
	words := strings.Fields(interpreter)
	if !isNamed || len(words) == 0 {
		return ""
	}
	return path.Base(newProgram(words, nil, "").name)
}

func isInterpreter(name string) bool {
	return isPython(name) || among(name, "node nodejs deno bun tsx ts-node perl ruby php Rscript")
}

// startInterpreter reads the code that is given as an argument, in a file or as input.
func (r *reader) startInterpreter(p program, s *state) {
	if p.editsInPlace() {
		return
	}
	codeFlags := text.Words("-c -e -E -p -pe -ne --eval --print")
	if p.name == "php" {
		codeFlags = "-r"
	}
	script := p.script()
	at := slices.IndexFunc(p.args, func(arg string) bool { return codeFlags.Has(arg) || isPython(p.name) && among(arg, "-Bc -Ic -uc") })
	switch isOwnFlag := at <= len(p.args)-len(script); {
	case at >= 0 && isOwnFlag:
		r.readCode(first(p.args[at+1:]), p, s)
	case p.name == "deno" && first(script) == "eval":
		r.readCode(first(script[1:]), p, s)
	case len(script) == 0 || slices.Contains(p.args, "-"):
		r.readCode(p.input, p, s)
	default:
		r.readCode(r.survey.content(p.dir, script[0]), p, s)
	}
}
