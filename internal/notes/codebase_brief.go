package notes

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"coco/internal/filename"
	"coco/internal/markdown"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

const (
	briefKey = "brief-path"
	// maxReferences bounds the look-ups that a long brief costs.
	maxReferences = 500
)

// Brief is a codebase brief: a file that maps the code which a task touches.
type Brief struct {
	Name    string // as it was recorded
	content string
}

// FindBrief returns the first brief with something in it, of those that
// brief-path names and those in the usual places.
func FindBrief(root string, state SessionState) (Brief, bool) {
	for _, name := range append(state.BriefTargets(), BriefFile, "docs/codebase-brief.md") {
		file := name
		if !filepath.IsAbs(file) {
			file = filepath.Join(root, name)
		}
		content, err := userfile.Read(file)
		if err == nil && strings.TrimSpace(content) != "" {
			return Brief{name, content}, true
		}
	}
	return Brief{}, false
}

// BriefTargets returns the paths that brief-path lines give, the latest first.
func (r Record) BriefTargets() []string {
	label := regexp.MustCompile("(?i)brief[-_ ]path[*`:= ]*(?:.*?]\\()?(.*)") // of a link, the address counts
	var targets []string
	for _, entry := range slices.Concat([]string{briefKey + ":" + r.BriefPath}, r.Context, r.Decisions) {
		found := label.FindStringSubmatch(entry)
		if found == nil {
			continue
		}
		// The path may hold spaces, or have a remark after it.
		first, _, _ := strings.Cut(found[1], " ")
		for _, target := range [...]string{first, leadingPart(found[1])} {
			target = strings.TrimRight(strings.Trim(target, "`\"'<>"), "`\"').,;")
			if !markdown.IsPlaceholder(target) {
				targets = append(targets, strings.ReplaceAll(target, `\`, "/"))
			}
		}
	}
	slices.Reverse(targets)
	return slices.Compact(targets)
}

// BriefPaths returns the files and folders that the codebase brief and Current
// Context refer to, as work-tree names without a final slash.
func BriefPaths(root string, state SessionState) []string {
	brief, _ := FindBrief(root, state)
	return References(root, state.contextText()+"\n"+brief.content)
}

// ContextPaths returns the files and folders that Current Context refers to.
func ContextPaths(root string, state SessionState) []string {
	return References(root, state.contextText())
}

// contextText leaves out "Brief skipped, so docs/brief.md is not there".
func (r Record) contextText() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.Context), func(entry string) bool {
		words := wordsOf(entry)
		words = words[:min(len(words), 5)]
		return isUndone(words) && text.Words("brief scout").HasAny(words)
	}), "\n")
}

// CitesScoutRun reports whether Current Context tells of a scout run that took place.
func (r Record) CitesScoutRun() bool {
	const ofARun text.Words = "run ran pass completed complete done found findings mapped summary report results prior previous earlier"
	return slices.ContainsFunc(r.Context, func(entry string) bool {
		words := wordsOf(entry)
		tookPlace := slices.Contains(words, "scouted") || (slices.Contains(words, "scout") && ofARun.HasAny(words))
		return tookPlace && !isUndone(words) && !text.Words("run do").Has(firstWord(entry))
	})
}

// References returns the work-tree names in a text: those that exist, and those
// that are plainly paths, as a brief also names files that are yet to be written.
func References(root, content string) []string {
	var names []string
	seen := map[string]bool{}
	consider := func(word string, inCode bool) bool {
		name, marked := asPath(root, word)
		if name == "" || seen[name] || len(seen) >= maxReferences || (!marked && !inCode) {
			return seen[name] && slices.Contains(names, name)
		}
		seen[name] = true
		_, err := os.Lstat(filepath.Join(root, name))
		if err == nil || (!strings.Contains(name, " ") && isPlainlyPath(name, word)) {
			names = append(names, name)
			return true
		}
		return false
	}
	for line := range strings.Lines(content) {
		for i, span := range strings.Split(line, "`") {
			if i%2 == 1 && consider(span, true) {
				continue
			}
			for word := range strings.FieldsFuncSeq(span, func(r rune) bool { return strings.ContainsRune(" \t\n,;()[]<>|\"'“”", r) }) {
				consider(word, false)
			}
		}
	}
	return names
}

// asPath cleans a word into a work-tree name. marked says that it has a slash or a dot.
func asPath(root, word string) (name string, marked bool) {
	if strings.Contains(word, "://") || len(word) > 300 {
		return "", false
	}
	word = strings.TrimPrefix(strings.ReplaceAll(word, `\`, "/"), filepath.ToSlash(root)+"/")
	word = strings.TrimLeft(word, "*@")
	end := strings.IndexAny(word, ":#*?!")
	if end >= 0 { // a line number, an anchor or a glob
		word = word[:end]
	}
	word = strings.TrimRight(word, ".")
	name = path.Clean(word)
	if name == "." || !filepath.IsLocal(name) || strings.HasPrefix(name+"/", AgentFolder+"/") {
		return "", false
	}
	return name, strings.ContainsAny(word, "/.")
}

// isPlainlyPath is false for "and/or", "e.g.", "v1.2" and "Node.js".
func isPlainlyPath(name, word string) bool {
	extension := strings.TrimPrefix(path.Ext(name), ".")
	folder, _, nested := strings.Cut(name, "/")
	switch {
	case strings.Contains(word, "/*"):
		return true
	case nested && strings.Contains(folder[1:], "."): // a host
		return false
	case nested:
		return (extension != "" && !text.IsDigit(rune(extension[0]))) || strings.HasSuffix(word, "/") || text.Words("src lib internal pkg cmd app packages services").Has(folder)
	}
	return strings.HasSuffix(word, "/") || filename.Is(strings.ToLower(name))
}

// ContextName turns a path into the name under which Current Context lists it.
func ContextName(ws *workspace.Workspace, given string) (string, error) {
	info, err := os.Stat(given)
	if err != nil {
		return "", fmt.Errorf("%q does not exist; name files or folders that are there, such as the one that will hold the new code", given)
	}
	absolute, err := filepath.Abs(given)
	if err != nil {
		return "", err
	}
	name, inside := ws.Rel(absolute)
	if !inside || name == "." {
		return "", fmt.Errorf("%q is not a part of this work tree; name files or folders inside it", given)
	}
	if info.IsDir() {
		name += "/"
	}
	if len(References(ws.Root, "`"+name+"`")) == 0 || text.Line(name) != name {
		return "", fmt.Errorf("%q cannot be listed under Current Context; name a file or folder of the code", given)
	}
	return name, nil
}
