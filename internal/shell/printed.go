package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// printed is what a program would print, as far as that is known without running it. Where it
// prints the names of files, it may be more than the truth, but not less.
func (r *reader) printed(p program, s *state) string {
	switch p.name {
	case "echo":
		return echoed(p)
	case "printf":
		return formatted(p.args)
	case "cat":
		return r.concatenated(p)
	case "true", ":", "mkdir":
		return ""
	}
	if r.survey == nil {
		return unknown + "\n"
	}
	return strings.Join(r.printedLines(p, s), "\n") + "\n"
}

func (r *reader) printedLines(p program, s *state) []string {
	operands := p.operands("")
	switch p.name {
	case "pwd":
		return []string{p.dir}
	case "dirname":
		return mapped(operands, parentOf)
	case "basename":
		return []string{baseName(operands)}
	case "realpath", "readlink", "cygpath":
		return mapped(operands, func(name string) string { return r.survey.realPath(p.dir, name) })
	case "whoami":
		return []string{cmp.Or(r.valueOf("USER", s), someName)}
	case "printenv":
		return mapped(operands, func(name string) string { return r.valueOf(name, s) })
	case "date", "uname", "hostname", "id", "uuidgen":
		return []string{someName}
	case "seq":
		return counted(operands)
	case "mktemp":
		return []string{r.survey.temporary(p)}
	case "ls":
		return r.listed(p)
	case "find":
		return p.find(r.survey).found()
	case "git":
		if slices.Contains(p.args, "--show-toplevel") {
			return []string{r.survey.workTree(p.gitFolder())}
		}
	case "grep", "egrep", "rg", "ag", "fd":
		return r.searched(p)
	case "cut":
		return mapped(itemsOf(p.input), p.cutter())
	case "jq":
		return []string{r.queried(p)}
	case "xargs": // with no command
		return []string{strings.NewReplacer("\n", " ", `"`, "", "'", "").Replace(p.input)}
	case "sort", "uniq", "head", "tail", "tac", "tee":
		r.obscure = true // it may pass on only some
		return itemsOf(p.input)
	}
	return []string{unknown}
}

func mapped(words []string, change func(string) string) []string {
	changed := make([]string, len(words))
	for i, word := range words {
		changed[i] = change(word)
	}
	return changed
}

func echoed(p program) string {
	words, end := p.args, "\n"
	escapes := false
	for len(words) > 0 && among(words[0], "-n -e -ne -en") {
		escapes = escapes || strings.Contains(words[0], "e")
		if strings.Contains(words[0], "n") {
			end = ""
		}
		words = words[1:]
	}
	if escapes {
		return withEscapes(strings.Join(words, " ")) + end
	}
	return strings.Join(words, " ") + end
}

// formatted knows printf's %s, and no other verb.
func formatted(args []string) string {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return unknown
	}
	format, values := withEscapes(strings.ReplaceAll(args[0], `\0`, `\n`)), args[1:]
	pieces := strings.Split(format, "%s")
	if strings.Contains(strings.Join(pieces, ""), "%") || len(format)*len(values) > maxWordBytes {
		return unknown
	}
	var out strings.Builder
	for {
		out.WriteString(pieces[0])
		for _, piece := range pieces[1:] {
			if len(values) > 0 {
				out.WriteString(values[0])
				values = values[1:]
			}
			out.WriteString(piece)
		}
		if len(values) == 0 || len(pieces) == 1 {
			return out.String()
		}
	}
}

func (r *reader) concatenated(p program) string {
	if len(p.args) == 0 {
		return p.input
	}
	return strings.Join(mapped(p.args, func(name string) string { return r.content(p.dir, name) }), "")
}

func parentOf(name string) string {
	if known, _, isOpen := strings.Cut(name, unknown); isOpen {
		return known + unknown
	}
	return path.Dir(strings.TrimSuffix(name, "/"))
}

func baseName(operands []string) string {
	if len(operands) == 0 || !isKnown(operands[0]) {
		return someName
	}
	return strings.TrimSuffix(path.Base(operands[0]), strings.Join(operands[1:], ""))
}

func counted(bounds []string) []string {
	if len(bounds) == 1 {
		bounds = []string{"1", bounds[0]}
	}
	if len(bounds) != 2 {
		return []string{someName}
	}
	if _, err := strconv.Atoi(bounds[1]); err != nil {
		return []string{someName}
	}
	return sequence(bounds[0], bounds[1])
}

// listed is what ls prints: a file as it was named, and of a folder the bare names in it.
func (r *reader) listed(p program) (lines []string) {
	if p.hasShort("lR") {
		return []string{unknown}
	}
	operands := p.operands("")
	if len(operands) == 0 {
		operands = []string{"."}
	}
	for _, operand := range operands {
		folder := r.survey.locate(p.dir, operand)
		if p.hasShort("d") || !r.survey.isFolder(folder) {
			lines = append(lines, operand)
			continue
		}
		for _, name := range r.survey.namesIn(folder) {
			if name[0] != '.' || p.hasShort("aA") {
				lines = append(lines, name)
			}
		}
	}
	return lines
}

// searched is what grep and its like print: some of their input, or of the files in the folders that they search.
func (r *reader) searched(p program) []string {
	options := p.options("-e -f -g -t -m -A -B -C -E --glob --type --include --exclude --exclude-dir --extension")
	places := options.operands
	if p.name == "fd" || options.value("-e -f") == "" && !p.has("--files") {
		places = places[min(1, len(places)):] // the pattern
	}
	r.obscure = true
	if lines, isPlain := r.matchingLines(p); isPlain {
		return lines
	}
	switch {
	case len(places) > 0:
		return mapped(places, func(place string) string { return place + "/" + unknown })
	case p.hasShort("olLrR") || p.name == "fd":
		return []string{unknown}
	default:
		return itemsOf(p.input)
	}
}
