package shell

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// transfer adds the files that a copy or a move replaces, and those that it takes away.
func (v *survey) transfer(dir string, t transfer) {
	destination := v.locate(dir, t.destination)
	if t.moves && !t.packs && isSpecial(destination) {
		for _, source := range t.sources {
			v.add(dir, touch{name: source, use: Removed})
		}
		return
	}
	if t.packs {
		v.pack(dir, t, destination)
		return
	}
	isInto := len(t.sources) > 1 || namesInside(t.destination) || v.isFolder(destination)
	for _, source := range t.sources {
		if v.ctx.Err() != nil {
			return
		}
		ends := [2]string{under(dir, source), destination}
		if v.transferred[ends] { // or a folder would seem to go inside its own copy
			continue
		}
		v.transferred[ends], v.hasMoved = true, v.hasMoved || t.moves
		takesContents := t.takesContentsOf(source)
		switch {
		case t.moves && isKnown(under(dir, source)) && strings.Contains(destination, someName) && !strings.Contains(destination, unknown):
			v.moveToNewName(dir, source, t, isInto)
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
		v.record(Target{Path: to, Use: Written, Sweeps: t.prunes})
		v.record(Target{Path: from, Use: Moved, To: to})
		v.plan(from, gone)
	} else {
		v.addThrough(Target{Path: to, Use: Written}, touch{sweeps: t.prunes})
	}
	v.plan(to, kind)
}

// moveToNewName adds a move such as `mv data data.$(date +%s)`.
func (v *survey) moveToNewName(dir, source string, t transfer, isInto bool) {
	from, to := v.locate(dir, source), v.locate(dir, t.destination)
	if isInto {
		to = filepath.Join(to, filepath.Base(from))
	}
	v.add("", touch{name: filepath.ToSlash(to), use: Written})
	v.record(Target{Path: from, Use: Moved, To: strings.ReplaceAll(to, someName, "*")})
	v.plan(from, gone)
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
	archive = strings.ReplaceAll(archive, someName, "*")
	for _, source := range t.sources {
		if isKnown(under(dir, source)) && !strings.Contains(under(dir, t.destination), unknown) {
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
