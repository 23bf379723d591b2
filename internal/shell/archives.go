package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

func (p program) tarChanges() changes {
	if len(p.args) > 0 && !strings.HasPrefix(p.args[0], "-") { // tar czf
		p.args = slices.Concat([]string{"-" + p.args[0]}, p.args[1:])
	}
	o := p.options("-f -C -T -X -I --file --directory --exclude --strip-components")
	folder := cmp.Or(o.value("-C --directory"), ".")
	flags := program{args: slices.DeleteFunc(slices.Clone(p.args), func(arg string) bool { return strings.ContainsAny(arg, "./") })}
	switch {
	case flags.hasShort("x") || p.has("--extract", "--get"):
		return sweeping(folder)
	case flags.hasShort("cru") || p.has("--create", "--append", "--update"):
		sources := mapped(o.operands, func(source string) string { return under(folder, source) })
		archive := o.value("-f --file")
		if archive == "" || archive == "-" {
			archive = p.sink
		}
		return packing(sources, archive, p.has("--remove-files"), p.has("--exclude", "-X"))
	default:
		return changes{incomplete: p.has("--delete")}
	}
}

// packing is the making of an archive. Of one that leaves files out, nobody can say what it keeps.
func packing(sources []string, archive string, removes, leavesOut bool) changes {
	var c changes
	if archive != "" && archive != "-" && !leavesOut {
		c.transfers = []transfer{{sources: sources, destination: archive, packs: true, moves: removes}}
		return c
	}
	c.add(Written, archive)
	if removes {
		c.add(Removed, sources...)
	}
	return c
}

func (p program) zipChanges() changes {
	o := p.options("-d -x -P")
	if p.name == "zip" {
		leavesOut := p.hasShort("xi") || !p.hasShort("r") && !p.hasShort("m")
		return packing(afterFirst(o.operands), withExtension(first(o.operands), ".zip"), p.hasShort("m"), leavesOut)
	}
	if p.hasShort("ltpvZ") {
		return changes{}
	}
	return sweeping(cmp.Or(o.value("-d"), "."))
}

func (p program) sevenZipChanges() changes {
	o := p.options("-o")
	if len(o.operands) < 2 {
		return changes{}
	}
	switch o.operands[0] {
	case "a", "u":
		return packing(o.operands[2:], withExtension(o.operands[1], ".7z"), p.has("-sdel"), p.has("-x", "-i"))
	case "x", "e":
		return sweeping(cmp.Or(o.value("-o"), "."))
	case "l", "t":
		return changes{}
	default:
		return p.mentions()
	}
}

func withExtension(name, extension string) string {
	if name == "" || name == "-" || path.Ext(name) != "" {
		return name
	}
	return name + extension
}

// compressor replaces a file with a smaller one, or the reverse.
type compressor struct {
	packer, unpacker text.Words
	extension        string
	keepsSource      bool // unless it is given --rm
}

var compressors = []compressor{
	{"gzip pigz", "gunzip unpigz", ".gz", false},
	{"bzip2", "bunzip2", ".bz2", false},
	{"xz", "unxz", ".xz", false},
	{"zstd", "unzstd", ".zst", true},
}

func (p program) compressChanges() (c changes, compresses bool) {
	for _, compressor := range compressors {
		if !compressor.packer.Has(p.name) && !compressor.unpacker.Has(p.name) {
			continue
		}
		if p.hasShort("ctl") || p.has("--stdout", "--test", "--list") {
			return c, true
		}
		o := p.options("-o -S -T")
		if p.hasShort("r") {
			return sweeping(o.operands...), true
		}
		unpacks := compressor.unpacker.Has(p.name) || p.hasShort("d") || p.has("--decompress")
		keeps := p.hasShort("k") || p.has("--keep") || compressor.keepsSource && !p.has("--rm")
		for _, file := range o.operands {
			result := file + compressor.extension
			if unpacks {
				result = strings.TrimSuffix(file, path.Ext(file))
			}
			c.transfers = append(c.transfers, transfer{sources: []string{file}, destination: cmp.Or(o.value("-o"), result), packs: true, moves: !keeps})
		}
		return c, true
	}
	return c, false
}
