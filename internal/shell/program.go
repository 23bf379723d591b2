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
	// foreign is set if the name may not mean the system's program of that name.
	foreign bool
	// fed is set if xargs gives it more arguments: in place of a placeholder, or else at the end.
	fed, fedWholeLines bool
	placeholder        string
	piped, detached    bool
}

const maxWrappers = 8

func newProgram(words, variables []string, dir string) program {
	p := program{variables: variables, dir: dir}
	for range maxWrappers {
		p.setCommand(words)
		words = p.wrapped()
		if len(words) == 0 {
			break
		}
		flags := program{args: p.args[:len(p.args)-len(words)]}
		if among(p.name, "env sudo cross-env") {
			words = p.takeVariables(words)
		}
		if len(words) == 0 {
			break
		}
		p.takeWrapper(flags)
	}
	p.name = strings.ReplaceAll(p.name, unknown, "$")
	return p
}

func (p *program) setCommand(words []string) {
	p.file, p.args = words[0], words[1:]
	folder, name := path.Split(strings.ReplaceAll(p.file, `\`, "/"))
	if extension := path.Ext(name); among(strings.ToLower(extension), ".exe .cmd .bat") {
		name = strings.ToLower(strings.TrimSuffix(name, extension))
	}
	p.name = name
	if folder != "" && !among(folder, "/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/") {
		p.foreign = true
	}
}

// takeVariables takes the settings before a command, and returns that command.
func (p *program) takeVariables(words []string) []string {
	for len(words) > 0 && strings.Contains(words[0], "=") {
		name, _, _ := strings.Cut(words[0], "=")
		p.variables = append(p.variables, words[0])
		p.foreign = p.foreign || redirectsPrograms(name)
		words = words[1:]
	}
	return words
}

// takeWrapper notes what the program, with these flags, does for the one that it starts.
func (p *program) takeWrapper(flags program) {
	switch p.name {
	case "timeout", "gtimeout", "nice", "command", "builtin", "noglob":
	case "xargs":
		p.fed, p.fedWholeLines = true, flags.hasShort("0d") || flags.has("--null")
		p.placeholder = flags.options("-I -J").value("-I -J --replace")
		if slices.Contains(flags.args, "-i") || slices.Contains(flags.args, "--replace") {
			p.placeholder = "{}"
		}
	case "env":
		p.foreign = p.foreign || len(flags.args) > 0
		if dir := flags.options("-C -u --chdir").value("-C --chdir"); dir != "" {
			p.dir = join(p.dir, dir)
		}
	default: // a project's runner may install first, and finds the project's own programs
		p.foreign = true
	}
}

// wrapped is the command that this program only starts, if it is such a program.
func (p program) wrapped() []string {
	verb, rest := p.subcommand()
	switch {
	case among(p.name, "env nice nohup sudo time exec stdbuf caffeinate xvfb-run cross-env rtk"):
		return afterFlags(p.args, "-u -n -C -f -o")
	case p.name == "command" && !p.has("-v", "-V"):
		return afterFlags(p.args, "")
	case among(p.name, "timeout gtimeout"):
		rest = afterFlags(p.args, "-s -k --signal --kill-after")
		return rest[min(1, len(rest)):]
	case p.name == "xargs":
		return afterFlags(p.args, "-I -J -n -P -L -d -s -E -a")
	case among(p.name, "npx bunx pnpx uvx"):
		return afterFlags(p.args, "-p --package --from --with --python")
	case isPython(p.name) && len(p.args) > 1 && p.args[0] == "-m":
		return p.args[1:]
	case among(p.name, "uv poetry pipenv pdm rye conda pixi") && verb == "run",
		among(p.name, "bundle pnpm npm yarn bun") && among(verb, "exec dlx x"):
		return afterFlags(rest, "--with --extra --group --project --directory --package --python -p -n")
	case among(p.name, "mise direnv nix devbox dotenv") && !among(verb, "run r") && slices.Contains(p.args, "--"):
		return p.args[slices.Index(p.args, "--")+1:]
	}
	return nil
}

func isPython(name string) bool { return among(strings.TrimRight(name, "0123456789."), "python py") }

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
