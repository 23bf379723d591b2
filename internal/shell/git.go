package shell

import (
	"slices"
	"strings"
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
	for _, setting := range p.variables {
		if tree, isSet := strings.CutPrefix(setting, "GIT_WORK_TREE="); isSet {
			dir = tree
		}
	}
	for _, step := range p.gitOptions().all("-C --work-tree") {
		dir = under(dir, step)
	}
	return dir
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
