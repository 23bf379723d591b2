package shell

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// maxScriptBytes bounds a script, or a list of names, that is read from the disk.
const maxScriptBytes = 64 << 10

// disk is the files as a line will find them: those that are there now, and what the line's earlier commands make of them.
type disk struct {
	ctx         context.Context
	environment func(string) string

	planned     map[string]presence
	plannedIn   map[string][]string // the names of planned files, by their folder
	texts       map[string]string   // of the files that the line fills
	altered     map[string]bool     // the files that it changes in some other way
	temporaries int
	listed      int // how many folders have been read
}

type presence int

const (
	gone presence = iota
	aFile
	aFolder
)

func newDisk(ctx context.Context, getenv func(string) string) disk {
	return disk{
		ctx: ctx, environment: getenv,
		planned: map[string]presence{}, plannedIn: map[string][]string{}, texts: map[string]string{}, altered: map[string]bool{},
	}
}

func (d *disk) getenv(name string) string {
	if d.environment == nil {
		return ""
	}
	if name == "HOME" {
		return filepath.ToSlash(cmp.Or(d.environment("HOME"), d.environment("USERPROFILE")))
	}
	return d.environment(name)
}

func (d *disk) plan(file string, will presence) {
	if _, isPlanned := d.planned[file]; !isPlanned && will != gone {
		folder := filepath.Dir(file)
		d.plannedIn[folder] = append(d.plannedIn[folder], filepath.Base(file))
	}
	d.planned[file], d.altered[file] = will, true
}

// exists does not trust a removal, which may have been on another way through the line.
func (d *disk) exists(file string) bool {
	if d.planned[file] != gone {
		return true
	}
	_, err := os.Lstat(file)
	return err == nil
}

func (d *disk) isFolder(file string) bool {
	if will, isPlanned := d.planned[file]; isPlanned {
		return will == aFolder
	}
	if len(d.plannedIn[file]) > 0 {
		return true
	}
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}

// maxFolders bounds the folders that wildcards and find go through. Past it, they stand for all below where they start.
const maxFolders = 4000

func (d *disk) isSpent() bool { return d.listed > maxFolders || d.ctx.Err() != nil }

// walk visits what is below a folder, by its path from there, and follows no link. It reports whether it came to the end.
func (d *disk) walk(folder string, visit func(below string, entry fs.DirEntry) (goesIn bool)) bool {
	for pending := []string{""}; len(pending) > 0; pending = pending[1:] {
		d.listed++
		if d.isSpent() || isSpecial(filepath.Join(folder, pending[0])) {
			return false
		}
		entries, _ := os.ReadDir(filepath.Join(folder, pending[0])) // what cannot be listed here, the line cannot list either
		for _, entry := range entries {
			if below := pending[0] + entry.Name(); visit(below, entry) && entry.IsDir() {
				pending = append(pending, below+"/")
			}
		}
	}
	return true
}

func (d *disk) namesIn(folder string) []string {
	d.listed++
	names := slices.Clone(d.plannedIn[folder])
	// Opening a pipe would wait for its writer. With the dot, only a folder opens.
	if opened, err := os.Open(folder + string(filepath.Separator) + "."); err == nil {
		defer opened.Close()
		for d.ctx.Err() == nil {
			more, err := opened.Readdirnames(4096)
			if names = append(names, more...); err != nil {
				break
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fill notes the text that the line writes into a file, which it may go on to run.
func (d *disk) fill(dir, name, text string) {
	file := d.locate(dir, name)
	d.texts[file], d.altered[file] = text, false
}

// extend notes the text that the line appends to a file which it has filled.
func (d *disk) extend(dir, name, text string) {
	file := d.locate(dir, name)
	if before, isFilled := d.texts[file]; isFilled && len(before) < maxScriptBytes {
		d.texts[file] += text
	}
}

// content is the last known text of a small file, or else unknown.
func (d *disk) content(dir, name string) string {
	file := d.locate(dir, name)
	if text, isFilled := d.texts[file]; isFilled {
		return text
	}
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return unknown
	}
	if info.Size() > maxScriptBytes || isSpecial(file) {
		return unknown
	}
	data, err := os.ReadFile(file)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return unknown
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
}

// temporary stands for the new name that mktemp gives, under which nothing can be lost.
func (d *disk) temporary(p program) string {
	d.temporaries++
	name := path.Join(filepath.ToSlash(cmp.Or(d.getenv("TMPDIR"), os.TempDir())), "tmp.XXXXXXXXXX"+strconv.Itoa(d.temporaries))
	if p.hasShort("d") || p.has("--directory") {
		d.plan(d.locate("", name), aFolder)
	}
	return name
}

// workTree is the top of the repository that a folder is in, or else that folder.
func (d *disk) workTree(dir string) string {
	if !isKnown(dir) {
		return dir
	}
	for folder := range upwards(d.locate(dir, "")) {
		if d.exists(filepath.Join(folder, ".git")) {
			return filepath.ToSlash(folder)
		}
	}
	return dir
}

// upwards yields a path and each folder above it.
func upwards(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(file) && filepath.Dir(file) != file {
			file = filepath.Dir(file)
		}
	}
}

// locate is the system's path for a name. As for the system, .. leads up from where a link points.
func (d *disk) locate(dir, name string) string {
	whole := NativePath(under(dir, name), runtime.GOOS)
	clean := filepath.Clean(whole)
	end := strings.LastIndex(whole+"/", "/../")
	if end < 0 {
		return clean
	}
	end += len("/..")
	reached, err := filepath.EvalSymlinks(whole[:end])
	if err != nil {
		return clean
	}
	if spelled, _ := filepath.EvalSymlinks(filepath.Clean(whole[:end])); spelled == reached {
		return clean
	}
	return filepath.Join(reached, whole[end:])
}

// behindLink is the file that a symbolic link points to, which need not exist, or else the file itself.
func (d *disk) behindLink(file string) string {
	const maxLinks = 40
	for range maxLinks {
		to, err := os.Readlink(file)
		if err != nil {
			break
		}
		file = d.locate(filepath.Dir(file), to)
	}
	return file
}

func (d *disk) realPath(dir, name string) string {
	if !isKnown(under(dir, name)) {
		return under(dir, name)
	}
	return filepath.ToSlash(d.behindLink(d.locate(dir, name)))
}

// NativePath reads Git Bash's /c/Users as C:/Users on Windows.
func NativePath(file, system string) string {
	if system != "windows" {
		return file
	}
	file = strings.ReplaceAll(file, `\`, "/")
	rest, isRooted := strings.CutPrefix(strings.TrimPrefix(file, "/cygdrive"), "/")
	drive, below, _ := strings.Cut(rest, "/")
	if isRooted && len(drive) == 1 {
		return strings.ToUpper(drive) + ":/" + below
	}
	return file
}

func isAbsolute(name string) bool {
	hasDrive := len(name) > 2 && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
	return strings.HasPrefix(name, "/") || hasDrive
}

// under puts a name below a folder, and leaves any .. in it.
func under(dir, name string) string {
	if isAbsolute(name) || dir == "" {
		return name
	}
	return dir + "/" + name
}

// join is the folder or file that a name leads to, as cd sees it.
func join(dir, name string) string {
	if strings.HasPrefix(name, "~") && !isAbsolute(dir) {
		return name
	}
	whole := under(dir, name)
	if whole == "" || !isKnown(whole) {
		return whole
	}
	return path.Clean(whole)
}
