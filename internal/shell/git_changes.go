package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

// treeVerbs may write any file of the work tree.
const treeVerbs text.Words = "checkout switch restore reset clean stash merge rebase pull cherry-pick revert am apply checkout-index read-tree " +
	"sparse-checkout submodule bisect filter-branch filter-repo"

func (p program) gitChanges(v *survey) changes {
	verb, rest := p.git()
	dir := p.gitDetour()
	inFolder := func(names []string) []string {
		return mapped(names, func(name string) string { return under(dir, name) })
	}
	action, operands := rest.subcommand()
	var c changes
	switch paths := rest.pathsToRestore(verb); {
	case verb == "mv":
		rest.name, rest.args = "mv", inFolder(rest.options("").operands)
		c = rest.copyChanges()
		c.add(Written, v.submoduleList(p, rest.args)...)
	case verb == "rm" && !rest.has("--cached"):
		c.addEach(touch{use: Removed, isPattern: true}, inFolder(rest.options("").operands)...)
		c.incomplete = slices.ContainsFunc(rest.args, hasWildcard) // git's match at any depth
		c.add(Written, v.submoduleList(p, inFolder(rest.options("").operands))...)
	case verb == "worktree" && action == "remove":
		name := first(program{args: operands}.options("").operands)
		if linked := v.worktreesNamed(p.gitFolder(), name); len(linked) > 0 {
			c.add(Removed, linked...)
		} else {
			c.add(Removed, under(dir, name))
		}
		c.incomplete = true
	case verb == "worktree" && action == "move":
		c = program{name: "mv", args: inFolder(program{args: operands}.options("").operands)}.copyChanges()
		c.incomplete = true
	case len(paths) > 0:
		c = sweeping(inFolder(paths)...)
	case treeVerbs.Has(verb) && rest.writesTree(verb):
		c.addEach(touch{use: Written, sweeps: true, wholeTree: true}, dir)
	case verb == "clone", verb == "init", verb == "worktree":
		c = program{args: inFolder(rest.options("-b --branch --depth").operands)}.mentions()
	default:
		c.incomplete = true
		if dir != "." {
			c.add(Mentioned, dir)
		}
		c.add(Mentioned, inFolder(p.gitOptions().all("--git-dir"))...)
		c.add(Written, p.gitSettingsWritten(v)...)
	}
	return c
}

// submoduleList names .gitmodules if git may rewrite it, as it does when it moves or removes a folder that has a submodule.
func (v *survey) submoduleList(p program, paths []string) []string {
	if v == nil || !slices.ContainsFunc(paths, func(name string) bool { return v.isFolder(v.locate(p.dir, name)) }) {
		return nil
	}
	if list := v.workTree(p.gitFolder()) + "/.gitmodules"; v.exists(v.locate("", list)) {
		return []string{list}
	}
	return nil
}

// worktreesNamed lists a repository's linked worktrees that a name may mean. git takes the end of a path for the whole.
func (v *survey) worktreesNamed(dir, name string) (folders []string) {
	if v == nil || name == "" || v.exists(v.locate(dir, name)) {
		return nil
	}
	records := v.workTree(dir) + "/.git/worktrees/"
	for _, record := range v.namesIn(v.locate("", records)) {
		link := strings.TrimSpace(v.content("", records+record+"/gitdir"))
		folder := path.Dir(under(records+record, link))
		if isMeant := !isKnown(name) || strings.HasSuffix(folder, "/"+name); isMeant && isKnown(link) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// pathsToRestore are the files and folders to which a checkout or restore plainly confines itself.
func (p program) pathsToRestore(verb string) (paths []string) {
	switch at := slices.Index(p.args, "--"); {
	case verb == "restore" && p.writesTree(verb):
		paths = p.options("-s --source").operands
	case verb == "checkout" && at >= 0:
		paths = p.args[at+1:]
	}
	if slices.ContainsFunc(paths, func(name string) bool { return strings.ContainsAny(name, wildcards+":") }) {
		return nil
	}
	return paths
}

// writesTree tells apart the forms of a verb that leave the work tree alone. p is what follows the verb.
func (p program) writesTree(verb string) bool {
	switch verb {
	case "reset":
		return p.has("--hard", "--merge", "--keep") || p.open()
	case "clean":
		return !p.hasShort("n") && !p.has("--dry-run")
	case "restore":
		return !p.has("--staged", "-S") || p.has("--worktree") || p.hasShort("W")
	case "stash":
		return !among(first(p.args), "drop clear create store")
	case "checkout", "switch":
		onlyNamesBranch := len(p.args) == 2 && among(p.args[0], "-b -c")
		return !onlyNamesBranch
	default:
		return true
	}
}

// otherVCSChanges knows the commands of Jujutsu, Mercurial and Subversion that throw work away.
func (p program) otherVCSChanges() changes {
	c := p.mentions()
	verb, _ := p.subcommand()
	if among(verb, "restore abandon undo revert purge strip") || p.has("--clean", "--remove-unversioned") {
		folder := cmp.Or(p.options("-R --repository").value("-R --repository"), ".")
		c.addEach(touch{use: Written, sweeps: true, wholeTree: true}, folder)
	}
	return c
}
