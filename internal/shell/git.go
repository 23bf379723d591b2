package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// git splits a git command into its verb and the rest.
func (p program) git() (string, program) {
	verb, args := p.subcommand()
	return verb, program{args: args}
}

func (p program) gitLooks() bool {
	verb, rest := p.git()
	global := program{args: p.args[:len(p.args)-len(rest.args)]}
	if global.has("-c", "--config", "--exec-path") || rest.has("--ou", "--op", "--ext", "-O", "--upload-pack") {
		return false // these name a file to write or a program to run
	}
	action, _ := rest.subcommand()
	switch verb {
	case "branch":
		return !rest.hasShort("mMcCdDf") && !rest.has("--mov", "--cop", "--del", "--force")
	case "stash":
		return len(rest.args) > 0 && among(rest.args[0], "list show")
	case "worktree":
		return action == "list"
	case "remote":
		return action == "" || among(action, "show get-url")
	case "reflog":
		return action == "" || action == "show"
	case "tag":
		return action == "" || rest.has("-l", "--list")
	case "config":
		return rest.has("--get", "--list", "-l")
	default:
		return among(verb, "status diff log show blame grep shortlog describe ls-files ls-tree ls-remote cat-file rev-parse rev-list "+
			"merge-base show-ref for-each-ref name-rev check-ignore check-attr diff-tree range-diff cherry count-objects version")
	}
}

func (p program) dropsBranch() bool {
	if p.name != "git" {
		return false
	}
	verb, rest := p.git()
	switch verb {
	case "branch":
		return rest.hasShort("DMCf") || rest.has("--force")
	case "checkout":
		return rest.hasShort("B")
	case "switch":
		return rest.hasShort("C") || rest.has("--force-create")
	default:
		return verb == "update-ref"
	}
}

func (p program) gitDestroys() bool {
	verb, rest := p.git()
	action, _ := rest.subcommand()
	forced := rest.hasShort("f") || rest.has("--force", "--discard-changes")
	switch verb {
	case "reset":
		return rest.has("--hard", "--merge")
	case "clean":
		return !rest.hasShort("n") && !rest.has("--dry-run")
	case "restore":
		return !rest.has("--staged", "-S") || rest.has("--worktree") || rest.hasShort("W")
	case "checkout":
		// Only git knows whether a word is a branch or a path.
		return forced || !rest.hasShort("bB") && slices.ContainsFunc(rest.args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	case "switch", "rm", "worktree", "submodule", "checkout-index":
		return forced
	case "stash":
		return !among(action, "list show apply pop create")
	case "merge", "rebase", "cherry-pick", "revert", "am":
		return rest.has("--abort", "--skip")
	default:
		return false
	}
}

// gitOptions are those before the verb.
func (p program) gitOptions() options {
	_, rest := p.git()
	return program{args: p.args[:len(p.args)-len(rest.args)]}.options("-C -c --git-dir --work-tree")
}

// gitFolder is the folder in which git works.
func (p program) gitFolder() string { return join(p.dir, p.gitDetour()) }

// gitDetour leads there from the folder in which git is started.
func (p program) gitDetour() string {
	dir := "."
	for _, step := range p.gitOptions().all("-C --work-tree") {
		dir = under(dir, step)
	}
	return dir
}

// treeVerbs may write any file of the work tree.
const treeVerbs text.Words = "checkout switch restore reset clean stash merge rebase pull cherry-pick revert am apply checkout-index read-tree " +
	"sparse-checkout submodule bisect filter-branch filter-repo"

func (p program) gitChanges() changes {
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
		return rest.copyChanges()
	case verb == "rm" && !rest.has("--cached"):
		c.addEach(touch{use: Removed, isPattern: true}, inFolder(rest.options("").operands)...)
		c.incomplete = slices.ContainsFunc(rest.args, hasWildcard) // git's match at any depth
	case verb == "worktree" && action == "remove":
		c.add(Removed, inFolder(program{args: operands}.options("").operands)...)
		c.incomplete = true
	case verb == "worktree" && action == "move":
		c = program{name: "mv", args: inFolder(program{args: operands}.options("").operands)}.copyChanges()
		c.incomplete = true
	case len(paths) > 0:
		c = sweeping(inFolder(paths)...)
	case treeVerbs.Has(verb) && rest.writesTree(verb):
		c.addEach(touch{use: Written, sweeps: true, wholeTree: true}, dir)
	case verb == "clone", verb == "init", verb == "worktree":
		c = rest.mentions()
	default:
		c.incomplete = true
		if dir != "." {
			c.add(Mentioned, dir)
		}
	}
	return c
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

// runsGit reports whether the program may write to a repository.
func (p program) runsGit() bool {
	verb, rest := p.subcommand()
	switch p.name {
	case "git":
		return p.open() || !p.gitLooks()
	case "jj":
		return true // any command of it takes a snapshot
	case "gh", "glab":
		return among(verb, "pr mr repo") && among(first(rest), "checkout co merge sync clone close")
	default:
		return among(p.name, "gt git-filter-repo bfg")
	}
}

func (p program) pushes() bool {
	verb, rest := p.git()
	return p.name == "git" && verb == "push" && !rest.has("--dry-run") && !slices.Contains(rest.args, "-n")
}

// runsHooks reports whether git would run the repository's hooks for the command.
func (p program) runsHooks() bool {
	verb, _ := p.git()
	return p.name == "git" && among(verb, "commit push merge rebase am cherry-pick revert pull")
}

func (p program) bypassesHooks() bool {
	if !p.runsHooks() {
		return false
	}
	for _, setting := range p.gitOptions().all("-c") {
		if strings.HasPrefix(strings.ToLower(setting), "core.hookspath=") {
			return true
		}
	}
	if slices.ContainsFunc(p.variables, turnsHooksOff) {
		return true
	}
	verb, rest := p.git()
	for i, arg := range rest.args {
		if i > 0 && rest.args[i-1] == "-m" {
			continue
		}
		flags, _, _ := strings.Cut(arg, "m") // the message may follow at once
		if arg == "--no-verify" || verb == "commit" && (program{args: []string{flags}}).hasShort("n") {
			return true
		}
	}
	return false
}

// turnsHooksOff recognises the variables with which husky, lefthook, pre-commit and overcommit are skipped.
func turnsHooksOff(setting string) bool {
	name, value, _ := strings.Cut(setting, "=")
	if among(name, "HUSKY LEFTHOOK") {
		return among(value, "0 false")
	}
	return value != "" && among(name, "SKIP HUSKY_SKIP_HOOKS LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS")
}
