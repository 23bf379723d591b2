package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// shown are the files that the program prints.
func (p program) shown() []string {
	switch p.name {
	case "cat", "nl":
		return p.operands("")
	case "head", "tail":
		return p.operands("-n -c")
	case "sed":
		return p.scriptFiles()
	default:
		return nil
	}
}

// written are the files that the program writes, moves or removes.
func (p program) written() []string {
	switch p.name {
	case "tee", "touch", "rm", "mv":
		return p.operands("")
	case "cp":
		operands := p.operands("")
		return operands[max(len(operands)-1, 0):]
	case "git":
		if !p.has("--cached") {
			return p.operandsOf("rm mv")
		}
	}
	if p.editsInPlace() {
		return p.scriptFiles()
	}
	return nil
}

func (p program) removed() []string { return p.operandsOf("rm unlink") }

func (p program) moved() []string {
	operands := p.operandsOf("mv")
	return operands[:max(len(operands)-1, 0)]
}

// operandsOf returns the operands if this is one of the named programs, or git's command of that name.
func (p program) operandsOf(names text.Words) []string {
	verb, rest := p.git()
	switch {
	case names.Has(p.name):
		return p.operands("")
	case p.name == "git" && names.Has(verb):
		return rest.operands("")
	default:
		return nil
	}
}

// scriptFiles are the files that sed or perl runs its script on.
func (p program) scriptFiles() []string {
	const scriptFlags text.Words = "-e -f -pe -ne -0pe --expression"
	// On macOS, -i takes an empty word.
	operands := slices.DeleteFunc(p.operands(scriptFlags), func(word string) bool { return word == "" })
	if scriptFlags.HasAny(p.args) || len(operands) == 0 {
		return operands
	}
	return operands[1:]
}

// addFiles adds those names that stand for one known file.
func addFiles(files []string, dir string, names ...string) []string {
	plain := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.ContainsAny(name, "*?") })
	return addPatterns(files, dir, plain)
}

// addPatterns adds those names and patterns that the line spells out.
func addPatterns(files []string, dir string, names []string) []string {
	for _, name := range names {
		file := join(dir, name)
		spelled := name != "" && name != "-" && !strings.ContainsAny(file, unknown+"\n") && file[0] != '~' && !isDevice(file)
		if spelled && len(files) < maxFiles && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}
