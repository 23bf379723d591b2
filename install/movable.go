package install

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A hook that coco cannot add a line to must move for coco to run beside it. Moved,
// it has another folder, where its neighbours are links and later ones are missing.
// These patterns find the hooks that could notice.
const (
	ownPath = `(\$\{?0|BASH_SOURCE|\$\{\(%\):-|__file__|__FILE__|__dir__|__DIR__|__dirname|__filename|\$PROGRAM_NAME|` +
		`(sys\.)?argv\[0\]|sys\.path\[0\]|process\.argv\[1\]|import\.meta|FindBin|PSScriptRoot|PSCommandPath)`
	runsItself   = `exec.*\s"?\$\{?0\}?"?(\s|$)`
	ownName      = `(?m)\$\{0##\*/\}|basename[ (]+(-- )?"?\{?\$?\{?` + ownPath + `|` + runsItself
	ownTarget    = `(readlink -[fe]|realpath)[ (]+(-- )?"?\$?\{?` + ownPath + `|Path\(__file__\)\.resolve`
	ownNeighbour = `(?:\$\{0%/\*\}|\$\(dirname (?:-- )?"?\$0"?\))"?/([\w.-]+)(?:[/"\s;]|$)`
)

// whyHookStays says why moving a hook out of a folder could change what it, or
// another hook, does; or is "". The hook is at path, which may be where it has moved to.
func whyHookStays(d *draft, dir, path string) string {
	hook, content := d.read(path), d.text(resolved(path))
	name := filepath.Base(path)
	if hook.isLink() && slices.Contains(gitHookNames(), filepath.Clean(hook.data)) {
		return "it is a link to another hook"
	}
	others := neighbours(dir)
	for _, other := range slices.Concat(others, gitHookNames()) {
		target, _ := os.Readlink(filepath.Join(dir, other))
		if target == name || target == filepath.Join(dir, name) || target == "./"+name {
			return other + " is a link to it"
		}
	}
	switch {
	case !isRunnable(path):
		return "" // git skips it, wherever it lies
	case strings.Contains(content, "\x00"):
		return "it is a compiled program, which may depend on where it lies"
	case slices.ContainsFunc(others, func(other string) bool { return strings.HasPrefix(other, name) && other != name+".old" }),
		len(others) > 0 && os.PathSeparator != '/', // no links on Windows
		usesOwnFolder(content, dir, hook.isLink()):
		return "it may depend on where it lies"
	}
	return ""
}

// usesOwnFolder reports whether a script uses its own path for more than its name,
// the target of its link, or one file that lies beside or above it.
func usesOwnFolder(content, dir string, linked bool) bool {
	content = regexp.MustCompile(ownName).ReplaceAllString(content, "")
	if linked {
		content = regexp.MustCompile(ownTarget).ReplaceAllString(content, "")
	}
	for _, use := range regexp.MustCompile(ownNeighbour).FindAllStringSubmatch(content, -1) {
		name := use[1]
		if name == ".." || (slices.Contains(neighbours(dir), name) && !isDir(filepath.Join(dir, name))) {
			content = strings.Replace(content, use[0], "", 1)
		}
	}
	return regexp.MustCompile(ownPath).MatchString(content)
}

// neighbours names what lies in a hooks folder, but for git's samples and the hooks that coco joins.
func neighbours(dir string) []string {
	var names []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".sample") && !slices.Contains(gitHookNames(), strings.TrimSuffix(name, ".legacy")) {
			names = append(names, name)
		}
	}
	return names
}
