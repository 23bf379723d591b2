package shell

import (
	"slices"
	"strings"
)

// startedBy lists the programs that a program runs on each of some files.
func (r *reader) startedBy(p program, s *state) []program {
	switch p.name {
	case "find":
		return p.find(r.survey).programs()
	case "fd", "fdfind":
		return r.startedByFd(p)
	case "parallel":
		r.startParallel(p, s)
	}
	return nil
}

func (r *reader) startedByFd(p program) (started []program) {
	at := slices.IndexFunc(p.args, func(arg string) bool { return among(arg, "-x -X --exec --exec-batch") })
	if at < 0 || at == len(p.args)-1 {
		return nil
	}
	for _, file := range r.searched(program{name: "fd", args: p.args[:at]}) {
		started = append(started, newProgram(withItem(p.args[at+1:], file), nil, p.dir))
	}
	return started
}

// startParallel reads GNU parallel's command, which is a line for the shell.
func (r *reader) startParallel(p program, s *state) {
	command, items := afterFlags(p.args, "-j -P -n --jobs"), itemsOf(p.input)
	if at := slices.Index(command, ":::"); at >= 0 {
		command, items = command[:at], command[at+1:]
	}
	for _, item := range items {
		if len(command) > 0 && !r.exhausted() {
			r.read(strings.Join(withItem(command, singleQuote(item)), " "), s, streams{input: unknown})
		}
	}
}

func singleQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// withItem puts an item in place of {}, or else at the end.
func withItem(words []string, item string) []string {
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, "{}") }) {
		return slices.Concat(words, []string{item})
	}
	return replacedIn(words, "{}", item)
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
