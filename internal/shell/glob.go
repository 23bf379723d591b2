package shell

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const wildcards = "*?["

func escaped(text string) string {
	if !strings.ContainsAny(text, wildcards+`\`) {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		if strings.IndexByte(wildcards+`\`, text[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func unescaped(pattern string) string {
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		out.WriteByte(pattern[i])
	}
	return out.String()
}

func hasWildcard(pattern string) bool {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if strings.Contains(pattern[i:], "]") {
				return true
			}
		}
	}
	return false
}

// fits matches a shell pattern, in which a wildcard may stand for a slash too.
func fits(pattern, text string) bool {
	if pattern == "*" {
		return true
	}
	if strings.Contains(pattern, "[[:") { // path.Match has no classes, so take any character
		before, rest, _ := strings.Cut(pattern, "[[:")
		_, after, _ := strings.Cut(rest, ":]]")
		return fits(before+"?"+after, text)
	}
	pattern = strings.ReplaceAll(pattern, "[!", "[^")
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00"))
	return matched
}

// matching is how freely a pattern matches.
type matching struct{ hiddenToo, anyCase bool }

func (m matching) fits(pattern, name string) bool {
	if name[0] == '.' && pattern[0] != '.' && !m.hiddenToo {
		return false
	}
	if m.anyCase {
		return pattern == "*.*" || fits(strings.ToLower(pattern), strings.ToLower(name))
	}
	return fits(pattern, name)
}

// glob lists what a pattern matches, spelled as the shell would pass it. It takes ** for any depth, as zsh does.
func (v *survey) glob(dir, pattern string, m matching) []string {
	if !isKnown(dir) && !isAbsolute(pattern) {
		return nil
	}
	found := []string{""}
	names := strings.Split(pattern, "/")
	for i, name := range names {
		isLast := i == len(names)-1
		var next []string
		for _, prefix := range found {
			switch {
			case v.isSpent() && len(found) > 1, v.ctx.Err() != nil:
				return []string{fixedStart(pattern) + unknown}
			case name == "**" && !isLast:
				next = v.appendFolders(next, dir, prefix)
			case hasWildcard(name):
				next = v.appendMatches(next, dir, prefix, name, m, isLast)
			case !isLast:
				next = append(next, prefix+unescaped(name)+"/")
			case v.exists(v.locate(dir, prefix+unescaped(name))):
				next = append(next, prefix+unescaped(name))
			}
		}
		found = next
	}
	if v.isSpent() && strings.Contains(pattern, "**") {
		return []string{fixedStart(pattern) + unknown}
	}
	slices.Sort(found)
	return found
}

// fixedStart is the folder of a pattern that has no wildcard in it.
func fixedStart(pattern string) (start string) {
	for name := range strings.SplitAfterSeq(pattern, "/") {
		if hasWildcard(name) {
			break
		}
		start += name
	}
	return unescaped(start)
}

func (v *survey) appendMatches(found []string, dir, prefix, pattern string, m matching, isLast bool) []string {
	folder := v.locate(dir, prefix)
	for _, name := range v.namesIn(folder) {
		switch {
		case !m.fits(pattern, name):
		case isLast:
			found = append(found, prefix+name)
		case v.isFolder(filepath.Join(folder, name)):
			found = append(found, prefix+name+"/")
		}
	}
	return found
}

// appendFolders adds a folder and all below it, but for hidden ones and links.
func (v *survey) appendFolders(found []string, dir, prefix string) []string {
	found = append(found, prefix)
	v.walk(v.locate(dir, prefix), func(below string, entry fs.DirEntry) bool {
		goesIn := entry.IsDir() && entry.Name()[0] != '.'
		if goesIn {
			found = append(found, prefix+below+"/")
		}
		return goesIn
	})
	return found
}
