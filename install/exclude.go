package install

import (
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

func excludeFile(ws *workspace.Workspace) string { return resolved(ws.ExcludeFile()) }

// hiddenPatterns are those of install's own files in the exclude file.
func hiddenPatterns(exclusions string) []string {
	return slices.DeleteFunc(blockLines(exclusions), func(line string) bool { return slices.Contains(workspace.LogExclusions(), line) })
}

func excludePattern(name string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}

// canHide reports whether a file can be kept out of commits, and so may hold
// coco's path. A file that the user made and may mean to commit is not hidden,
// unless files of its name are personal.
func (p *planner) canHide(tree *workspace.Workspace, path string, personal bool) bool {
	name, inside := tree.Rel(path)
	if !inside || !tree.InGit() {
		return inside
	}
	repo := git.Open(tree)
	if tracked, err := repo.Tracked(name); err != nil || len(tracked) > 0 {
		return false
	}
	rules, err := ignoreRules(repo, name)
	if rule, found := rules[name]; found {
		return !strings.HasPrefix(rule, "!") // a .gitignore's "!" outranks the exclude file
	}
	return git.ExitedWith(err, 1) && (personal || !p.at(path).before.exists() || p.isHidden(tree, path))
}

// ignoreRules returns the pattern that decides for each name that has one. git exits 1 if none has.
func ignoreRules(repo git.Repo, names ...string) (map[string]string, error) {
	answer, err := repo.Feed("./"+strings.Join(names, "\x00./")+"\x00", "check-ignore", "--verbose", "-z", "--stdin")
	rules := map[string]string{}
	for fields := range slices.Chunk(strings.Split(answer, "\x00"), 4) { // source, line, pattern and path
		if len(fields) == 4 {
			rules[strings.TrimPrefix(fields[3], "./")] = fields[2]
		}
	}
	return rules, err
}

func (p *planner) isHidden(tree *workspace.Workspace, path string) bool {
	name, _ := tree.Rel(path)
	return slices.Contains(p.hidden, excludePattern(name))
}

// hiddenFilesIn lists the paths in a work tree that coco's patterns keep from git:
// not those that it tracks, or that a .gitignore's "!" shows.
func (p *planner) hiddenFilesIn(tree *workspace.Workspace) []string {
	var names []string
	for _, pattern := range p.hidden {
		name := strings.NewReplacer(`\\`, `\`, `\`, "").Replace(strings.TrimPrefix(pattern, "/"))
		if filepath.IsLocal(name) && resolved(tree.Abs(name)) == tree.Abs(name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	repo := git.Open(tree)
	tracked, err := repo.Tracked(names...)
	if err != nil {
		return nil
	}
	rules, _ := ignoreRules(repo, names...)
	var paths []string
	for _, name := range names {
		if !slices.Contains(tracked, name) && !strings.HasPrefix(rules[name], "!") {
			paths = append(paths, tree.Abs(name))
		}
	}
	return paths
}

func (p *planner) setHidden(tree *workspace.Workspace, path string, hidden bool) {
	name, inside := tree.Rel(path)
	pattern := excludePattern(name)
	switch {
	case !hidden && tree.Linked() && !p.options.Shared: // the pattern may be hiding the main checkout's file
	case !hidden:
		p.hidden = slices.DeleteFunc(p.hidden, func(line string) bool { return line == pattern })
	case inside && !slices.Contains(p.hidden, pattern):
		p.hidden = append(p.hidden, pattern)
	}
}

func (p *planner) planExclusions() {
	p.planIgnoreBlock(excludeFile(p.ws), block(append(workspace.LogExclusions(), p.hidden...)...), "hides this machine's files")
}

func (p *planner) planIgnoreBlock(path, marked, purpose string) {
	current := p.read(path)
	p.fail(userfile.CheckIgnoreFile(path, []byte(current.data)))
	content, save := current.text()
	p.write(path, save(withBlock(content, marked)), purpose)
}
