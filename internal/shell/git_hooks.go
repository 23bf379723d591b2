package shell

import (
	"slices"
	"strings"
)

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
