package shell

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"coco/internal/text"
)

// selection is the tests that every file passes before find acts on it.
type selection struct {
	names, foldedNames []string
	kinds              string // the letters of -type
	minDepth, maxDepth int
	// isWider is set if there are further tests, which coco does not apply.
	isWider bool
}

const (
	findActions     text.Words = "-delete -exec -execdir -ok -okdir -print -print0 -printf -fprint -ls"
	findValuedTests text.Words = "-name -iname -type -path -ipath -wholename -regex -mtime -mmin -atime -ctime -newer -size -user -perm -maxdepth -mindepth"
)

// selection reads the tests before the first action, as those after it hold nothing back. It knows only tests that all must pass.
func (s search) selection() (chosen selection, isRead bool) {
	chosen.maxDepth = 1 << 30
	if text.Words("-o -or , (").HasAny(s.expression) || s.followsLinks {
		return chosen, false
	}
	isNegated := false
	for rest := s.expression; len(rest) > 0 && !findActions.Has(rest[0]); rest = rest[1:] {
		test := rest[0]
		switch {
		case among(test, "! -not"):
			isNegated, chosen.isWider = true, true
			continue
		case among(test, "-empty -prune -xdev"):
			chosen.isWider = true
		case findValuedTests.Has(test) && len(rest) > 1 && isKnown(rest[1]):
			rest = rest[1:]
			if !isNegated {
				chosen.take(test, rest[0])
			}
		case !among(test, "-a -and -depth"):
			return chosen, false
		}
		isNegated = false
	}
	return chosen, len(chosen.names)+len(chosen.foldedNames) > 0
}

func (c *selection) take(test, value string) {
	depth, err := strconv.Atoi(value)
	switch {
	case test == "-name":
		c.names = append(c.names, value)
	case test == "-iname":
		c.foldedNames = append(c.foldedNames, strings.ToLower(value))
	case test == "-type" && among(value, "f d l"):
		c.kinds = value
	case test == "-maxdepth" && err == nil:
		c.maxDepth = depth
	case test == "-mindepth" && err == nil:
		c.minDepth = depth
	default:
		c.isWider = true
	}
}

func (c *selection) has(name string, mode fs.FileMode, depth int) bool {
	kind := map[fs.FileMode]string{0: "f", fs.ModeDir: "d", fs.ModeSymlink: "l"}[mode.Type()]
	if depth < c.minDepth || depth > c.maxDepth || c.kinds != "" && c.kinds != kind {
		return false
	}
	return fitsAll(c.names, name) && fitsAll(c.foldedNames, strings.ToLower(name))
}

func fitsAll(patterns []string, name string) bool {
	return !slices.ContainsFunc(patterns, func(pattern string) bool { return !fits(pattern, name) })
}

// maxFound bounds the files that are followed one by one into the commands that get them.
const maxFound = 10_000

// listed looks for the files of a search by name, so that clearing caches does not seem to threaten all that lies round them.
func (s search) listed() (files []string, isListed bool) {
	v := s.survey
	chosen, isRead := s.selection()
	if v == nil || !isRead || v.hasMoved { // the disk does not show where moved files will be
		return nil, false
	}
	for _, root := range s.roots {
		folder := v.locate(s.dir, root)
		if !isKnown(under(s.dir, root)) || !v.isFolder(folder) || chosen.has(path.Base(root), fs.ModeDir, 0) {
			return nil, false
		}
		isWhole := v.walk(folder, func(below string, entry fs.DirEntry) bool {
			depth := strings.Count(below, "/") + 1
			if chosen.has(entry.Name(), entry.Type(), depth) {
				files = append(files, strings.TrimSuffix(root, "/")+"/"+below)
			}
			return depth < chosen.maxDepth
		})
		if !isWhole || len(files) > maxFound {
			return nil, false
		}
	}
	// It also finds what the line itself makes, though that is no loss.
	v.incomplete = v.incomplete || chosen.isWider || len(v.targets) > 0
	return files, true
}
