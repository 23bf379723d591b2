package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// changes is what one program does to files, by the names that it was given.
type changes struct {
	touches   []touch
	transfers []transfer
	// incomplete is set if it may change other files too.
	incomplete bool
}

// touch is the use of one name.
type touch struct {
	name string
	use  Use
	// Of a folder, a program that sweeps picks some files, and a shallow one changes none.
	sweeps, shallow bool
	isPattern       bool // the program matches wildcards itself
	wholeTree       bool // the name stands for the git work tree that it is in
	makesFolder     bool
	archive         string // the file is only read, into this
}

// transfer is a copy, a move, or the making of an archive.
type transfer struct {
	sources     []string
	destination string
	moves       bool
	packs       bool
	// onto is set if the destination is the new name even where it is a folder.
	onto bool
	// prunes is set if it deletes what the source lacks.
	prunes             bool
	slashMeansContents bool
}

func (c *changes) add(use Use, names ...string) { c.addEach(touch{use: use}, names...) }

func (c *changes) addEach(t touch, names ...string) {
	for _, t.name = range names {
		if t.name != "-" {
			c.touches = append(c.touches, t)
		}
	}
}

// which says which of a program's operands are the files that it changes.
type which int

const (
	noOperand which = iota
	everyOperand
	firstOperand
	allButFirst
	lastOperand
)

// fileRule describes programs whose files can be told from their flags and the place of their operands.
type fileRule struct {
	programs text.Words
	valued   text.Words // the flags that take a value
	outputs  text.Words // those whose value is a file that it writes
	operands which
	touch    touch
	// incomplete is set if it may change more.
	incomplete bool
}

var fileRules = []fileRule{
	{programs: "rm unlink rmdir grm trash trash-put", operands: everyOperand, touch: touch{use: Removed}},
	{programs: "rimraf del-cli", operands: everyOperand, touch: touch{use: Removed, isPattern: true}},
	{programs: "shred srm wipe", valued: "-n -s", operands: everyOperand, touch: touch{use: Written}},
	{programs: "tee sponge dos2unix unix2dos", operands: everyOperand, touch: touch{use: Written}},
	{programs: "touch", valued: "-d -t -r --date", operands: everyOperand, touch: touch{use: Written, shallow: true}},
	{programs: "truncate fallocate", valued: "-s -r -l -o --size", operands: everyOperand, touch: touch{use: Written}},
	{programs: "mkdir", valued: "-m", operands: everyOperand, touch: touch{use: Written, makesFolder: true}},
	{programs: "sort", valued: "-k -t -T -S", outputs: "-o --output"},
	{programs: "uniq xxd", valued: "-f -s -w -c -l", operands: allButFirst, touch: touch{use: Written}},
	{programs: "sqlite3 duckdb", valued: "-cmd -init -separator -c", operands: firstOperand, touch: touch{use: Written}, incomplete: true},
	{programs: "ed ex vi vim nvim", valued: "-c -u -S", operands: everyOperand, touch: touch{use: Written}, incomplete: true},
	{programs: "rename sd", operands: allButFirst, touch: touch{use: Written}, incomplete: true},
	{programs: "ffmpeg convert magick", operands: lastOperand, touch: touch{use: Written}, incomplete: true},
	{programs: "mogrify optipng jpegoptim strip", operands: everyOperand, touch: touch{use: Written}, incomplete: true},
	{programs: "curl pandoc cc gcc g++ clang clang++ rustc gpg age iconv", valued: "-H -d -X", outputs: "-o --output", incomplete: true},
	{programs: "wget", outputs: "-O --output-document", incomplete: true},
	{programs: "ssh-keygen pg_dump", outputs: "-f --file", incomplete: true},
	{programs: "openssl", outputs: "-out -keyout", incomplete: true},
}

func (p program) changes() changes {
	if p.looks() {
		return changes{}
	}
	switch p.name {
	case "cp", "mv", "ln", "install", "ditto", "gcp", "gmv":
		return p.copyChanges()
	case "rsync", "scp":
		return p.syncChanges()
	case "tar", "gtar", "bsdtar":
		return p.tarChanges()
	case "zip", "unzip":
		return p.zipChanges()
	case "find":
		return p.find().changes()
	case "git":
		return p.gitChanges()
	case "chmod", "chown", "chgrp":
		return p.modeChanges()
	case "dd":
		return p.ddChanges()
	case "patch":
		return sweeping(cmp.Or(p.options("-d -i -p --directory").value("-d --directory"), "."))
	}
	if containerTools.Has(p.name) {
		return p.containerChanges()
	}
	for _, rule := range fileRules {
		if rule.programs.Has(p.name) {
			return rule.changesOf(p)
		}
	}
	if c, compresses := p.compressChanges(); compresses {
		return c
	}
	if p.editsInPlace() {
		return p.editChanges()
	}
	if p.formats() {
		return p.formatChanges()
	}
	return p.mentions()
}

func (rule fileRule) changesOf(p program) changes {
	var c changes
	if rule.incomplete {
		c = p.mentions()
	}
	o := p.options(rule.valued + " " + rule.outputs)
	c.add(Written, o.all(rule.outputs)...)
	switch rule.operands {
	case noOperand:
	case everyOperand:
		c.addEach(rule.touch, o.operands...)
	case firstOperand:
		c.addEach(rule.touch, first(o.operands))
	case allButFirst:
		c.addEach(rule.touch, afterFirst(o.operands)...)
	case lastOperand:
		c.addEach(rule.touch, o.operands[max(len(o.operands)-1, 0):]...)
	}
	return c
}

// mentions is what can be said of a program that coco does not know: any argument or variable may be
// a path, or hold one, as in --db=a.db and sqlite:///a.db.
func (p program) mentions() changes {
	c := changes{incomplete: true}
	for _, arg := range slices.Concat(p.args, p.variables) {
		if _, value, isSetting := strings.Cut(arg, "="); isSetting {
			arg = value
		}
		for _, scheme := range [...]string{"sqlite:///", "sqlite://", "sqlite:", "file://", "file:"} {
			arg = strings.TrimPrefix(arg, scheme)
		}
		if !strings.HasPrefix(arg, "-") {
			c.add(Mentioned, strings.TrimSuffix(arg, "/..."))
		}
	}
	return c
}

// sweeping is the changes of a program that may write any file in these folders.
func sweeping(folders ...string) changes {
	var c changes
	c.addEach(touch{use: Written, sweeps: true}, folders...)
	return c
}

func (p program) modeChanges() changes {
	files := p.options("").operands
	modeLooksLikeFlag := p.name == "chmod" && p.hasShort("rwx")
	if !modeLooksLikeFlag && !p.has("--reference") {
		files = afterFirst(files)
	}
	var c changes
	c.addEach(touch{use: Written, shallow: !p.hasShort("R") && !p.has("--recursive")}, files...)
	return c
}

func (p program) ddChanges() changes {
	var c changes
	for _, arg := range p.args {
		if file, isOutput := strings.CutPrefix(arg, "of="); isOutput {
			c.add(Written, file)
		}
	}
	return c
}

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

func (p program) copyChanges() changes {
	o := p.options("-t -S -m -o -g --target-directory --suffix")
	t := transfer{
		sources: o.operands, moves: among(p.name, "mv gmv"),
		onto: p.hasShort("T") || p.has("--no-target-directory") || p.name == "ln" && p.hasShort("nh"),
	}
	switch folder := o.value("-t --target-directory"); {
	case p.name == "install" && p.hasShort("d"):
		var c changes
		c.addEach(touch{use: Written, makesFolder: true}, o.operands...)
		return c
	case folder != "":
		t.destination = folder + "/"
	case len(o.operands) == 1 && p.name == "ln":
		t.destination = "./"
	case len(o.operands) < 2:
		return changes{incomplete: p.open()}
	default:
		t.sources, t.destination = o.operands[:len(o.operands)-1], o.operands[len(o.operands)-1]
	}
	if p.name == "ditto" {
		t.sources = mapped(t.sources, func(source string) string { return source + "/." })
	}
	return changes{transfers: []transfer{t}, incomplete: p.hasShort("b") || p.has("--backup", "--parents")}
}

func (p program) syncOperands() (sources []string, destination string) {
	valued := text.Words("-e -f --rsh --exclude --include --filter --exclude-from --include-from --files-from --link-dest --backup-dir --chmod")
	if p.name == "scp" {
		valued = "-i -P -o -F -J -c -l"
	}
	operands := p.options(valued).operands
	if len(operands) < 2 || p.name == "rsync" && (p.hasShort("n") || p.has("--dry-run")) {
		return nil, ""
	}
	return operands[:len(operands)-1], operands[len(operands)-1]
}

func (p program) syncChanges() changes {
	sources, destination := p.syncOperands()
	var c changes
	if p.has("--remove-source-files") {
		c.add(Removed, slices.DeleteFunc(slices.Clone(sources), isRemote)...)
	}
	if destination == "" || isRemote(destination) {
		return c
	}
	if slices.ContainsFunc(sources, isRemote) || p.has("--files-from", "--relative") || p.hasShort("R") {
		c.addEach(touch{use: Written, sweeps: true}, destination)
		c.incomplete = true
		return c
	}
	c.transfers = []transfer{{sources: sources, destination: destination, prunes: p.has("--del"), slashMeansContents: p.name == "rsync"}}
	return c
}

// isRemote recognises host:path.
func isRemote(operand string) bool {
	host, _, hasColon := strings.Cut(operand, ":")
	return hasColon && len(host) > 1 && !strings.Contains(host, "/")
}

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
		return packing(sources, o.value("-f --file"), p.has("--remove-files"), p.has("--exclude", "-X"))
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

func withExtension(name, extension string) string {
	if name == "" || name == "-" || path.Ext(name) != "" {
		return name
	}
	return name + extension
}

// compressors replace a file with a smaller one, or the reverse.
var compressors = []struct {
	packer, unpacker text.Words
	extension        string
	keepsSource      bool // unless it is given --rm
}{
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
