package shell

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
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
	// incomplete is set if the line may change more than its targets.
	incomplete bool
}

func newSurvey(ctx context.Context, in Surroundings) *survey {
	return &survey{disk: newDisk(ctx, in.Getenv), start: filepath.Clean(in.Dir), latest: map[Target]int{}, packed: map[string]string{}}
}

// run adds what one program changes.
func (v *survey) run(p program) {
	c := p.changes()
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
	if t.use == Mentioned && strings.Trim(known, "/") == "" {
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
		v.addFile(v.locate(dir, t.name), t)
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
		if archive, isPacked := v.archiveOf(target.Path); isPacked {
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
	target.Sweeps = isFolder && t.sweeps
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

// transfer adds the files that a copy or a move replaces, and those that it takes away.
func (v *survey) transfer(dir string, t transfer) {
	destination := v.locate(dir, t.destination)
	if t.packs {
		v.pack(dir, t, destination)
		return
	}
	isInto := len(t.sources) > 1 || namesInside(t.destination) || v.isFolder(destination)
	for _, source := range t.sources {
		if v.ctx.Err() != nil {
			return
		}
		takesContents := t.takesContentsOf(source)
		switch {
		case !isKnown(under(dir, source)) || !isKnown(under(dir, t.destination)):
			v.transferUnknown(dir, source, t, isInto)
		case takesContents && !t.prunes && v.isFolder(v.locate(dir, source)):
			for _, name := range v.namesIn(v.locate(dir, source)) {
				v.arrive(filepath.Join(v.locate(dir, source), name), filepath.Join(destination, name), t)
			}
		case takesContents, t.onto, !isInto:
			v.arrive(v.locate(dir, source), destination, t)
		default:
			from := v.locate(dir, source)
			v.arrive(from, filepath.Join(destination, filepath.Base(from)), t)
		}
	}
}

func (t transfer) takesContentsOf(source string) bool {
	if source == "." || strings.HasSuffix(source, "/.") {
		return true
	}
	copiesAsBSD := runtime.GOOS == "darwin" && !t.moves
	return strings.HasSuffix(source, "/") && (t.slashMeansContents || copiesAsBSD)
}

func (v *survey) arrive(from, to string, t transfer) {
	if from == to {
		return
	}
	kind := aFile
	if v.isFolder(from) {
		kind = aFolder
	}
	if t.moves {
		v.record(Target{Path: to, Use: Written})
		v.record(Target{Path: from, Use: Moved, To: to})
		v.plan(from, gone)
	} else {
		v.addThrough(Target{Path: to, Use: Written}, touch{sweeps: t.prunes})
	}
	v.plan(to, kind)
}

// transferUnknown adds a transfer of which one end is open. As nobody can say where a moved file
// ends up, or whether the next one lands on it, it counts as removed.
func (v *survey) transferUnknown(dir, source string, t transfer, isInto bool) {
	destination := t.destination
	switch {
	case !isInto:
	case isKnown(source):
		destination += "/" + path.Base(source)
	default:
		destination += "/" + unknown
	}
	v.add(dir, touch{name: destination, use: Written})
	if t.moves {
		v.add(dir, touch{name: source, use: Removed})
	}
}

// pack adds an archive, and remembers what is in it, since removing that afterwards loses nothing.
func (v *survey) pack(dir string, t transfer, archive string) {
	v.add(dir, touch{name: t.destination, use: Written})
	for _, source := range t.sources {
		if isKnown(under(dir, source)) && isKnown(under(dir, t.destination)) {
			v.add(dir, touch{name: source, archive: archive})
		}
		if t.moves {
			v.add(dir, touch{name: source, use: Removed})
		}
	}
}

// result is the targets, with what befalls a moved file at its new place carried back to its old one:
// after `mv a b; rm b`, a is not moved but removed.
func (v *survey) result() []Target {
	sources := map[string]Target{} // by where they went
	targets := make([]Target, 0, len(v.targets))
	for _, target := range v.targets {
		if target.Use == Mentioned && v.latest[Target{Path: target.Path, Use: Written}] > 0 {
			continue
		}
		if target.Use == Moved {
			if use, isLost := v.fateOf(target); isLost {
				target = Target{Path: target.Path, Use: use}
			} else if !target.Packed {
				sources[target.To] = target
			}
		}
		targets = append(targets, target)
		if inside, isInside := carriedBack(target, sources); isInside {
			targets = append(targets, inside)
		}
	}
	return targets
}

// fateOf tells whether a moved file is later overwritten or removed.
func (v *survey) fateOf(moved Target) (Use, bool) {
	movedAt := v.latest[moved]
	if v.latest[Target{Path: moved.To, Use: Written}] > movedAt {
		return Written, true
	}
	for folder := range upwards(moved.To) {
		if v.latest[Target{Path: folder, Use: Written, Sweeps: true}] > movedAt {
			return Written, true
		}
		if max(v.latest[Target{Path: folder, Use: Removed}], v.latest[Target{Path: folder, Use: Removed, Sweeps: true}]) > movedAt {
			return Removed, true
		}
	}
	return Moved, false
}

// carriedBack gives a target inside a moved folder the name that it has before the line runs.
func carriedBack(target Target, sources map[string]Target) (Target, bool) {
	if len(sources) == 0 || target.Use == Moved {
		return Target{}, false
	}
	for folder := range upwards(filepath.Dir(target.Path)) {
		if source, wasMoved := sources[folder]; wasMoved {
			target.Path = source.Path + strings.TrimPrefix(target.Path, folder)
			_, err := os.Lstat(target.Path)
			return target, err == nil
		}
	}
	return Target{}, false
}
