package shell

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"coco/internal/text"
)

// survey collects the targets of a line.
type survey struct {
	disk
	start string // the folder in which the line begins

	targets []Target
	latest  map[Target]int // when each target was last named
	named   int
	// packed maps what the line has put into an archive to that archive.
	packed map[string]string
	// transferred holds the copies and moves made so far, which each way through the line makes again.
	transferred map[[2]string]bool
	hasMoved    bool
	// incomplete is set if the line may change more than its targets.
	incomplete bool
	// upkept is the work tree whose test, build or install is being read. What that does there is its own
	// business, and so is what it writes elsewhere. Only what it removes outside is a target.
	upkept string
}

func newSurvey(ctx context.Context, in Surroundings) *survey {
	return &survey{
		disk: newDisk(ctx, in.Getenv), start: filepath.Clean(in.Dir),
		latest: map[Target]int{}, packed: map[string]string{}, transferred: map[[2]string]bool{},
	}
}

// run adds what one program changes.
func (v *survey) run(p program) {
	c := p.changes(v)
	v.incomplete = v.incomplete || c.incomplete || p.foreign
	for _, t := range c.touches {
		if v.ctx.Err() != nil {
			return
		}
		if t.use == Mentioned {
			v.addIfPath(p.dir, t)
		} else {
			v.add(p.dir, t)
		}
	}
	for _, t := range c.transfers {
		v.transfer(p.dir, t)
	}
	if here := v.locate(p.dir, ""); c.incomplete && here != v.start {
		v.addIfPath(p.dir, touch{name: ".", use: Mentioned})
	}
}

func (v *survey) record(target Target) {
	if isSpecial(target.Path) {
		return
	}
	if v.upkept != "" {
		if target.Use != Removed || text.PathWithin(v.upkept, target.Path) {
			return
		}
		if !text.PathWithin(target.Path, v.upkept) {
			target.Use, target.Sweeps = Mentioned, false // most likely it is the last build's output, which may be large
		}
	}
	if !filepath.IsAbs(target.Path) { // Windows' \x lies on the current drive
		target.Path = filepath.VolumeName(v.start) + target.Path
	}
	if !filepath.IsAbs(target.Path) { // C:/x anywhere else
		v.incomplete = true
		return
	}
	if _, isListed := v.latest[target]; !isListed {
		v.targets = append(v.targets, target)
	}
	v.named++
	v.latest[target] = v.named
}

// isSpecial recognises devices and the kernel's own files, which hold nobody's work.
func isSpecial(file string) bool {
	file = filepath.ToSlash(file)
	if strings.HasPrefix(file, "/dev/") {
		return !strings.HasPrefix(file, "/dev/shm/")
	}
	return strings.HasPrefix(file, "/proc/") || strings.HasPrefix(file, "/sys/")
}

// addIfPath adds a word that may be no file at all, if a file has that name or it looks like one.
func (v *survey) addIfPath(dir string, t touch) {
	const maxPathBytes = 1024
	if len(t.name) > maxPathBytes || strings.Contains(t.name, "\n") || strings.Contains(t.name, "://") {
		return
	}
	known, _, _ := strings.Cut(t.name, unknown)
	if strings.Trim(known, "/*") == "" { // a divisor, a comment or a route is likelier than the whole disk
		return
	}
	switch {
	case !isKnown(t.name) && !strings.Contains(known, "/"):
	case !isKnown(t.name), t.isPattern && hasWildcard(t.name), v.exists(v.locate(dir, t.name)):
		v.add(dir, t)
	case looksLikeFile(t.name) && v.isFolder(filepath.Dir(v.locate(dir, t.name))):
		v.add(dir, t)
	}
}

func looksLikeFile(word string) bool {
	extension := strings.TrimPrefix(path.Ext(word), ".")
	return strings.Trim(extension, "0123456789") != "" && !strings.ContainsAny(word, " =:*?(){}[]<>|$@,")
}

// add turns a name into targets.
func (v *survey) add(dir string, t touch) {
	if t.name == "" {
		return
	}
	if t.wholeTree {
		t.name = v.workTree(join(dir, t.name))
	}
	if t.isPattern && isKnown(t.name) && hasWildcard(t.name) {
		v.addMatches(dir, t.name, t)
		return
	}
	whole := under(dir, t.name)
	if known, rest, isOpen := strings.Cut(whole, unknown); isOpen {
		v.addBelow(known, strings.HasPrefix(rest, throughLinks), t.use)
		return
	}
	if strings.Contains(whole, someName) {
		v.incomplete = true
		v.addMatches("", strings.ReplaceAll(escaped(whole), someName, "*"), t)
		return
	}
	v.addFile(v.locate(dir, t.name), t)
}

func (v *survey) addMatches(dir, pattern string, t touch) {
	t.isPattern = false
	for _, t.name = range v.glob(dir, pattern, matching{}) {
		if strings.Contains(t.name, unknown) {
			v.add(dir, t)
		} else {
			v.addFile(v.locate(dir, t.name), t)
		}
	}
}

// addBelow adds a name of which only the start is known, as the longest folder in that.
func (v *survey) addBelow(start string, followsLinks bool, use Use) {
	folder, _, _ := strings.Cut(start, someName)
	folder = v.locate("", folder[:strings.LastIndex(folder, "/")+1])
	v.record(Target{Path: v.behindLink(folder), Use: use, Sweeps: true, FollowsLinks: followsLinks})
}

func (v *survey) addFile(file string, t touch) {
	target := Target{Path: file, Use: t.use}
	switch {
	case t.makesFolder && v.exists(file):
		return
	case t.makesFolder:
		v.plan(file, aFolder)
	case t.archive != "":
		v.packed[file] = t.archive
		return
	case t.use == Removed:
		if namesInside(t.name) {
			target.Path = v.behindLink(file)
		}
		v.plan(target.Path, gone)
		if archive, isPacked := v.archiveOf(target.Path); isPacked && !text.PathWithin(target.Path, archive) {
			target.Use, target.To, target.Packed = Moved, archive, true
		}
	default:
		v.addThrough(target, t)
		return
	}
	v.record(target)
}

// addThrough adds a file that is opened, and so also the one that it is a link to.
func (v *survey) addThrough(target Target, t touch) {
	isFolder := v.isFolder(target.Path)
	if isFolder && t.shallow {
		target.Use = Mentioned
	}
	target.Sweeps = isFolder && t.sweeps && target.Use != Mentioned
	if !isFolder && t.use == Written {
		v.plan(target.Path, aFile)
	}
	v.record(target)
	target.Path = v.behindLink(target.Path)
	v.record(target)
}

// namesInside reports whether a name that is a link stands for the folder behind it.
func namesInside(name string) bool {
	return strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.")
}

func (v *survey) archiveOf(file string) (string, bool) {
	if len(v.packed) == 0 {
		return "", false
	}
	for folder := range upwards(file) {
		if archive, isPacked := v.packed[folder]; isPacked {
			return archive, true
		}
	}
	return "", false
}
