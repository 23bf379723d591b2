package shell

import "strings"

func (p program) dropsRemote() bool {
	verb, rest := p.git()
	action, _ := rest.subcommand()
	return p.name == "git" && verb == "remote" && among(action, "remove rm rename")
}

// setsOutToConfigure is true of a git command whose purpose is to change a setting, and not of one that notes an upstream on its way.
func (p program) setsOutToConfigure() bool {
	verb, rest := p.git()
	action, _ := rest.subcommand()
	switch verb {
	case "config":
		return true
	case "remote":
		return among(action, "add remove rm rename set-url set-branches")
	case "branch":
		return rest.has("-u", "--set-upstream-to", "--unset-upstream")
	default:
		return false
	}
}

// gitSettingsWritten names the file of settings that such a command changes.
func (p program) gitSettingsWritten(v *survey) []string {
	if v == nil || !p.setsOutToConfigure() {
		return nil
	}
	verb, rest := p.git()
	if file := rest.options("-f --file").value("-f --file"); file != "" && verb == "config" {
		return []string{under(p.gitDetour(), file)}
	}
	if rest.has("--global") {
		return []string{v.globalGitSettings()}
	}
	if !isKnown(p.gitFolder()) || rest.has("--system") {
		return nil
	}
	if file := v.commonGitFolder(p.gitFolder()) + "/config"; v.exists(v.locate("", file)) {
		return []string{file}
	}
	return nil // the same line makes the repository
}

// globalGitSettings is the file that `git config --global` writes.
func (v *survey) globalGitSettings() string {
	home := v.getenv("HOME")
	if file := v.getenv("GIT_CONFIG_GLOBAL"); file != "" && isKnown(file) {
		return file
	}
	folder := v.getenv("XDG_CONFIG_HOME")
	if folder == "" || !isKnown(folder) {
		folder = home + "/.config"
	}
	if other := folder + "/git/config"; !v.exists(v.locate("", home+"/.gitconfig")) && v.exists(v.locate("", other)) {
		return other
	}
	return home + "/.gitconfig"
}

// commonGitFolder follows the pointers of a submodule or a linked worktree.
func (v *survey) commonGitFolder(dir string) string {
	top := v.workTree(dir)
	pointer, isPointer := strings.CutPrefix(v.content(top, ".git"), "gitdir:")
	if !isPointer {
		return top + "/.git"
	}
	own := under(top, strings.TrimSpace(pointer))
	if common := v.content(own, "commondir"); isKnown(common) {
		return under(own, strings.TrimSpace(common))
	}
	return own
}
