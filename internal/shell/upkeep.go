package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

const (
	// formatters rewrite files unless a flag says not to, and fixers only if one says so.
	formatters text.Words = "black isort rustfmt stylua swiftformat pre-commit pint php-cs-fixer lint-staged"
	fixers     text.Words = "gofmt gofumpt goimports prettier autopep8 autoflake yapf clang-format shfmt dprint " +
		"ruff biome eslint oxlint stylelint rubocop golangci-lint swiftlint markdownlint ktlint"
	// formatTasks are the subcommands and tasks that rewrite the source.
	formatTasks text.Words = "fmt format fix lint:fix lint-fix format:fix format:write spotlessApply ktlintFormat"
	// packageManagers, with one of installTasks, change a project's dependencies.
	packageManagers text.Words = "npm pnpm yarn bun pip pip3 uv poetry pipenv pdm rye pixi conda mamba bundle gem composer cargo go deno " +
		"dotnet flutter dart mix pod swift"
	installTasks text.Words = "install uninstall i ci add remove rm update upgrade up get mod sync lock pip restore require fetch pub deps.get dedupe prune"
)

// task is the subcommand, or the name of the project's own task that the program runs.
func (p program) task() string {
	verb, rest := p.subcommand()
	if among(verb, "run run-script task") {
		return first(afterFlags(rest, ""))
	}
	return verb
}

func (p program) installs() bool {
	if !packageManagers.Has(p.name) {
		return false
	}
	verb, _ := p.subcommand()
	if verb == "" {
		return among(p.name, "yarn bundle") && !p.has("--version", "-v")
	}
	return installTasks.Has(verb)
}

func (p program) formats() bool {
	if p.has("--check", "--dry-run", "--verify", "--version", "--help", "--diff") {
		return false
	}
	if formatters.Has(p.name) {
		return true
	}
	isFixer := fixers.Has(p.name)
	if !isFixer && !toolchains.Has(p.name) && !runners.Has(p.name) && p.name != "terraform" {
		return false
	}
	if formatTasks.Has(p.task()) || p.has("--fix", "--write", "--apply", "--autocorrect", "--auto-correct", "--in-place") {
		return true
	}
	return isFixer && text.Words("-w -i -a -A -F -lw -sw").HasAny(p.args)
}

// isUpkeep reports whether the program tests, builds, lints or installs, and rewrites no source.
func (p program) isUpkeep() bool {
	if p.installs() {
		return true
	}
	if !p.isCheck() || p.formats() || p.isToldToRewrite() {
		return false
	}
	if among(p.name, "make gmake just task gradle gradlew mvn mvnw rake") { // these take several tasks
		return !slices.ContainsFunc(p.operands(runnerFlags), p.isOtherTask)
	}
	return true
}

func (p program) isOtherTask(task string) bool {
	if task == "clean" { // in these it empties the build folder; elsewhere it is the project's own
		return !among(p.name, "gradle gradlew mvn mvnw")
	}
	return !namesCheck(task) && !among(task, "all package install") && !strings.Contains(task, "=")
}

// isToldToRewrite looks for a flag or a variable that tells a check to rewrite the source, or what it expects.
func (p program) isToldToRewrite() bool {
	if text.Words("-u -a -A").HasAny(p.args) {
		return true
	}
	for _, word := range slices.Concat(p.variables, p.args) {
		name, _, _ := strings.Cut(strings.ToLower(word), "=")
		isFile := strings.ContainsAny(name, "/.")
		if !isFile && containsAny(name, "update fix write snapshot bless golden regen record accept correct apply") {
			return true
		}
	}
	return false
}
