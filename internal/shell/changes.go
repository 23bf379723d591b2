package shell

import (
	"cmp"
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
	{programs: "rm unlink rmdir grm trash trash-put trashy", operands: everyOperand, touch: touch{use: Removed}},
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
	{programs: "ssh-keygen", outputs: "-f", incomplete: true},
	{programs: "pg_dump", outputs: "-f --file", incomplete: true},
	{programs: "mysqldump", outputs: "-r --result-file", incomplete: true},
	{programs: "openssl", outputs: "-out -keyout", incomplete: true},
}

// changes needs the survey only where a program looks for its files itself, and takes nil.
func (p program) changes(v *survey) changes {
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
		return p.find(v).changes()
	case "7z", "7za", "7zz":
		return p.sevenZipChanges()
	case "rclone", "aws", "gsutil":
		c := p.mentions()
		c.addEach(touch{use: Written, sweeps: true}, p.downloadFolder())
		return c
	case "robocopy", "xcopy":
		return p.robocopyChanges()
	case "jj", "hg", "svn":
		return p.otherVCSChanges()
	case "git":
		return p.gitChanges(v)
	case "chmod", "chown", "chgrp":
		return p.modeChanges()
	case "dd":
		return p.ddChanges()
	case "patch":
		return sweeping(cmp.Or(p.options("-d -i -p --directory").value("-d --directory"), "."))
	}
	if p.name == "ssh-keygen" && !p.hasShort("flFRy") && v != nil { // it offers to overwrite the usual key
		c := sweeping(v.getenv("HOME") + "/.ssh")
		c.incomplete = true
		return c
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
	if among(p.name, "sqlite3 duckdb") && p.has("-readonly", "--readonly") {
		return c
	}
	o := p.options(rule.valued + " " + rule.outputs)
	c.add(Written, o.all(rule.outputs)...)
	switch rule.operands {
	case noOperand:
	case everyOperand:
		c.addEach(rule.touch, o.operands...)
	case firstOperand:
		file, _, _ := strings.Cut(strings.TrimPrefix(first(o.operands), "file:"), "?") // SQLite takes a URI
		c.addEach(rule.touch, strings.TrimPrefix(file, ":memory:"))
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
		if arg, _, _ = strings.Cut(arg, "?"); !strings.HasPrefix(arg, "-") {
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
