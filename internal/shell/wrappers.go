package shell

import (
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// wrapper describes programs that only start the command in their arguments.
type wrapper struct {
	programs text.Words
	verbs    text.Words // the subcommands that do so; none if the program always does
	valued   text.Words // its flags that take a value
	folder   text.Words // those whose value is the folder in which the command runs
	operands int        // how many words of its own stand before the command
	// transparent is set if it changes nothing itself, and starts the system's own programs.
	// A project's runner may install first, and finds the project's.
	transparent bool
}

const uvFlags text.Words = "--with --with-requirements --with-editable --from --extra --group --only-group --no-group --package --python -p " +
	"--project --env-file --index --index-url"

var wrappers = []wrapper{
	{programs: "command builtin noglob nocorrect busybox", transparent: true},
	{programs: "timeout gtimeout", valued: "-s -k --signal --kill-after", operands: 1, transparent: true},
	{programs: "nice ionice", valued: "-n -c", transparent: true},
	{programs: "xargs", valued: "-I -J -n -P -L -d -s -E -a", transparent: true},
	{programs: "env", valued: "-u --unset", folder: "-C --chdir", transparent: true},
	{programs: "sudo doas", valued: "-u -g -p --user", folder: "-D --chdir"},
	{programs: "nohup setsid time exec stdbuf unbuffer chronic caffeinate winpty cross-env corepack shx", valued: "-f -o -i -e -a"},
	{programs: "flock taskset", valued: "-w", operands: 1},
	{programs: "wsl", valued: "-d -u", folder: "--cd"},
	{programs: "xvfb-run", valued: "-s -n"},
	{programs: "rtk", verbs: "test proxy err"},
	{programs: "rtk"},
	{programs: "npx bunx pnpx", valued: "-p --package -w --workspace", folder: "--prefix"},
	{programs: "uvx", valued: uvFlags, folder: "--directory"},
	{programs: "uv", verbs: "run", valued: uvFlags, folder: "--directory"},
	{programs: "poetry pipenv pipx pdm rye pixi hatch", verbs: "run", valued: "-e --environment --spec", folder: "-C --directory"},
	{programs: "conda mamba micromamba", verbs: "run", valued: "-n -p --name --prefix", folder: "--cwd"},
	{programs: "bundle pnpm npm yarn bun asdf rbenv pyenv", verbs: "exec dlx x", valued: "-F -p --filter --package --workspace", folder: "-C --dir --cwd"},
	{programs: "rustup", verbs: "run", operands: 1},
	{programs: "direnv", verbs: "exec", operands: 1},
	{programs: "coverage", verbs: "run", valued: "--source --include --omit --rcfile"},
	{programs: "nyc c8", valued: "-r -x -n --reporter --exclude --include"},
}

// separators start what follows their own arguments and a --.
const separators text.Words = "mise nix devbox dotenv dotenvx doppler infisical op"

const maxWrappers = 8

// newProgram takes the wrappers off a command.
func newProgram(words, variables []string, dir string) program {
	p := program{variables: variables, dir: dir}
	for range maxWrappers {
		p.setCommand(words)
		w, command := p.wrapped()
		flags := program{args: p.args[:len(p.args)-len(command)]}
		if among(p.name, "env sudo cross-env") {
			command = p.takeVariables(command)
		}
		if len(command) == 0 {
			break
		}
		p.takeWrapper(w, flags)
		p.isModule = isPython(p.name)
		words = command
	}
	p.name = strings.ReplaceAll(p.name, unknown, "$")
	return p
}

// wrapped is the command that this program only starts, if it is such a program.
func (p program) wrapped() (wrapper, []string) {
	if p.name == "command" && p.has("-v", "-V") {
		return wrapper{}, nil
	}
	for _, w := range wrappers {
		if command := w.commandOf(p); len(command) > 0 {
			return w, command
		}
	}
	if separators.Has(p.name) {
		return wrapper{}, p.afterSeparator()
	}
	return wrapper{}, p.interpretedProgram()
}

func (w wrapper) commandOf(p program) []string {
	if !w.programs.Has(p.name) {
		return nil
	}
	valued := w.valued + " " + w.folder
	command := afterFlags(p.args, valued)
	if w.verbs != "" {
		if !w.verbs.Has(first(command)) {
			return nil
		}
		command = afterFlags(command[1:], valued)
	}
	return command[min(w.operands, len(command)):]
}

func (p program) afterSeparator() []string {
	if p.name == "mise" && among(first(p.args), "run r") { // what follows is for a task
		return nil
	}
	at := slices.IndexFunc(p.args, func(arg string) bool { return arg == "--" || p.name == "nix" && among(arg, "-c --command") })
	if at < 0 {
		return nil
	}
	return p.args[at+1:]
}

// interpretedProgram is an installed program that an interpreter is told to start, as in `python -B -m unittest`.
func (p program) interpretedProgram() []string {
	if isPython(p.name) {
		return pythonModule(p.args)
	}
	if !among(p.name, "node php ruby") {
		return nil
	}
	script := p.script()
	if among(path.Base(path.Dir(first(script))), "bin .bin") {
		return script
	}
	return nil
}

func pythonModule(args []string) []string {
	for i := 0; i < len(args) && strings.HasPrefix(args[i], "-"); i++ {
		switch flag, value, isAttached := splitFlag(args[i], "-m -c -W -X"); {
		case flag == "-c":
			return nil
		case flag == "-m" && isAttached:
			return slices.Concat([]string{value}, args[i+1:])
		case flag == "-m":
			return args[i+1:]
		case flag != "" && !isAttached:
			i++
		}
	}
	return nil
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
func (p *program) takeWrapper(w wrapper, flags program) {
	p.foreign = p.foreign || !w.transparent || p.name == "env" && len(flags.args) > 0
	if dir := flags.options(w.valued + " " + w.folder).value(w.folder); dir != "" {
		p.dir = join(p.dir, dir)
	}
	if p.name != "xargs" {
		return
	}
	o := flags.options(w.valued)
	p.fed, p.fedWholeLines = true, flags.hasShort("0d") || flags.has("--null")
	p.fedFrom, p.placeholder = o.value("-a --arg-file"), o.value("-I -J --replace")
	if text.Words("-i --replace").HasAny(flags.args) {
		p.placeholder = "{}"
	}
}
