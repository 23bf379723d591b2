package shell

import (
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// program is one simple command, without the wrappers that only start it.
type program struct {
	name      string
	file      string // the name as it was written, with any folder
	args      []string
	variables []string // those set for it alone, as NAME=value
	dir       string
	input     string // what it can read
	sink      string // the file that gets what it prints, at once or through a compressor
	// foreign is set if the name may not mean the system's program of that name.
	foreign bool
	// isModule is set if `python -m` starts it.
	isModule bool
	// fed is set if xargs gives it more arguments: in place of a placeholder, or else at the end.
	fed, fedWholeLines bool
	placeholder        string
	fedFrom            string // the file that xargs reads in place of its input
	piped, detached    bool
	unheard            bool // the line shows neither its output nor its exit status
	afterCommit        bool // it runs only if a commit before it succeeded
}

func (p *program) setCommand(words []string) {
	p.file, p.args = words[0], words[1:]
	folder, name := path.Split(strings.ReplaceAll(p.file, `\`, "/"))
	if extension := path.Ext(name); among(strings.ToLower(extension), ".exe .cmd .bat") {
		name = strings.ToLower(strings.TrimSuffix(name, extension))
		p.foreign = p.foreign || !strings.EqualFold(extension, ".exe")
	}
	if among(path.Base(folder), "bin .bin") { // node_modules/jest/bin/jest.js
		name = strings.TrimSuffix(name, ".js")
	}
	if at := strings.IndexByte(name, '@'); at > 0 { // vitest@latest
		name = name[:at]
	}
	p.name = name
	if folder != "" && !among(folder, "/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/") {
		p.foreign = true
	}
}

func isPython(name string) bool {
	return among(strings.TrimRight(name, "0123456789."), "python py pypy")
}

// script is the file that an interpreter or a shell runs, and that file's arguments.
func (p program) script() []string {
	switch {
	case shells.Has(p.name):
		return afterFlags(p.args, "-o -O -eo -euo -euxo --rcfile")
	case p.name == "php":
		return afterFlags(p.args, "-d -c")
	case among(p.name, "deno bun") && first(p.args) == "run":
		return afterFlags(p.args[1:], "")
	default:
		return afterFlags(p.args, "-W -X -I -r --require --import --loader --env-file")
	}
}

// afterFlags drops the leading flags, and the values of those that take one.
func afterFlags(args []string, valued text.Words) []string {
	for len(args) > 0 && text.HasAnyPrefix(args[0], "-", "+") {
		if valued.Has(args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// subcommand is the first argument that is not a flag, and those after it.
func (p program) subcommand() (string, []string) {
	valued := text.Words("-C -c -F -R --filter --prefix --dir --cwd --workspace --directory --project --git-dir --work-tree --repo --manifest-path")
	if p.name == "npm" {
		valued += " -w"
	}
	rest := afterFlags(p.args, valued)
	if len(rest) == 0 {
		return "", nil
	}
	return rest[0], rest[1:]
}

// operands are the arguments that are neither flags nor the values of flags.
func (p program) operands(valued text.Words) []string {
	var operands []string
	for i := 0; i < len(p.args); i++ {
		arg := p.args[i]
		switch {
		case arg == "--":
			return append(operands, p.args[i+1:]...)
		case valued.Has(arg):
			i++
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		}
	}
	return operands
}

// has reports whether an argument starts with any of the prefixes.
func (p program) has(prefixes ...string) bool {
	return slices.ContainsFunc(p.args, func(arg string) bool { return text.HasAnyPrefix(arg, prefixes...) })
}

// hasShort reports whether any of the letters is among the short flags, which may be bundled.
func (p program) hasShort(letters string) bool {
	return slices.ContainsFunc(p.args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, letters)
	})
}

// open reports whether the program gets arguments that the line does not spell out.
func (p program) open() bool {
	return p.fed || slices.ContainsFunc(p.args, func(arg string) bool { return strings.Contains(arg, unknown) })
}
