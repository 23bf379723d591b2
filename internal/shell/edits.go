package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

func (p program) editsInPlace() bool {
	switch p.name {
	case "sed", "gsed", "yq":
		return p.hasShort("i") || p.has("--in-place", "--inplace")
	case "perl", "ruby":
		return slices.ContainsFunc(p.args, func(arg string) bool {
			return strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg, "-0123456789pnlaw"), "i")
		})
	case "awk", "gawk":
		return slices.Contains(p.args, "inplace")
	default:
		return false
	}
}

// backupSuffix is the .bak of -i.bak, and the rest of the arguments without that flag.
func (p program) backupSuffix() (suffix string, rest program) {
	rest = program{name: p.name}
	for i, arg := range p.args {
		flags, after, isInPlace := strings.Cut(strings.Replace(arg, "--in-place", "-i", 1), "i")
		switch {
		case isInPlace && strings.HasPrefix(flags, "-") && strings.Trim(flags, "-0123456789pnlawErsz") == "":
			suffix = strings.TrimPrefix(after, "=")
		case i > 0 && p.args[i-1] == "-i" && among(arg, ".bak .orig inplace") || arg == "": // on macOS, -i takes a word
			suffix = strings.TrimPrefix(arg, "inplace")
		default:
			rest.args = append(rest.args, arg)
		}
	}
	return suffix, rest
}

// scriptAndFiles divides the arguments of sed and its like.
func (p program) scriptAndFiles() (scripts, files []string) {
	const scriptFlags text.Words = "-e -f --expression --file"
	valued := scriptFlags
	if among(p.name, "awk gawk") {
		valued += " -v -F"
	}
	o := p.options(valued)
	if scripts = o.all(scriptFlags); len(scripts) > 0 {
		return scripts, o.operands
	}
	return o.operands[:min(1, len(o.operands))], afterFirst(o.operands)
}

func (p program) editChanges() changes {
	suffix, rest := p.backupSuffix()
	scripts, files := rest.scriptAndFiles()
	var c changes
	c.add(Written, files...)
	if suffix != "" {
		c.add(Written, mapped(files, func(file string) string { return file + suffix })...)
	}
	c.incomplete = !among(p.name, "sed gsed") || slices.ContainsFunc(scripts, sedMayWrite)
	return c
}

// formatChanges takes each operand that may be a file for one, and with none, the whole folder.
func (p program) formatChanges() changes {
	c := changes{incomplete: true}
	for _, operand := range p.options("--config --ignore-path --ext --select --line-length --filter").operands {
		operand = strings.TrimSuffix(operand, "/...")
		if !formatTasks.Has(operand) && !among(operand, "run check lint clippy") {
			c.addEach(touch{use: Written, sweeps: true, isPattern: true}, operand)
		}
	}
	if len(c.touches) == 0 || runners.Has(p.name) {
		c.touches = sweeping(".").touches
	}
	return c
}
