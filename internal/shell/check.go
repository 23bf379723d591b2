package shell

import (
	"path"
	"slices"
	"strings"

	"coco/internal/text"
)

const (
	// checkers test, compile or lint, and write no source unless a flag says so.
	checkers text.Words = "pytest py.test unittest py_compile mypy pyright basedpyright pylint flake8 jest vitest mocha ava tsc tsgo vue-tsc svelte-check " +
		"eslint oxlint stylelint rspec rubocop phpunit pest phpstan psalm staticcheck gotestsum shellcheck actionlint bats ctest swiftlint " +
		"nose2 nosetests trial behave doctest compileall jasmine tap uvu cucumber cucumber-js prove busted paratest behat Invoke-Pester"
	// toolchains check when their subcommand says so.
	toolchains text.Words = "go cargo dotnet swift zig deno dart flutter mix stack cabal ruff biome golangci-lint playwright cypress django django-admin"
	// runners run a project's own tasks, which may do anything on the way.
	runners text.Words = "npm pnpm yarn bun make gmake just task mise turbo nx rake rails composer gradle gradlew mvn mvnw sbt lein bazel " +
		"xcodebuild ninja meson tox nox hatch poe next vite astro nuxt ng"
	// runnerFlags are their flags that take a value.
	runnerFlags text.Words = "-C -F -f -j --filter --prefix --dir --cwd --workspace"
	// checkWords name a task that checks.
	checkWords text.Words = "test tests spec e2e check checks typecheck tsc lint vet clippy build compile assemble verify validate analyze ci nextest"
	// choreWords name a task that only serves a check, or never ends.
	choreWords text.Words = "start stop restart setup create seed reset watch serve deploy"
)

// checkOf names the checks among a line's programs.
func checkOf(programs []program) string {
	var checks []string
	for _, p := range programs {
		if !p.isCheck() || p.detached {
			continue
		}
		words := slices.DeleteFunc(slices.Clone(p.args), isDisplayFlag)
		check := text.Line(strings.ReplaceAll(p.name+" "+strings.Join(words, " "), unknown, "…"))
		if !slices.Contains(checks, check) {
			checks = append(checks, check)
		}
	}
	return strings.Join(checks, " && ")
}

// editsRoundCheck says on which sides of the last check some program may change source files.
func editsRoundCheck(programs []program) (before, after bool) {
	for _, p := range programs {
		after = after || p.mayEditSource()
		if p.isCheck() && !p.detached {
			before, after = before || after, false
		}
	}
	return before, after
}

func (p program) mayEditSource() bool {
	switch {
	case p.isUpkeep(), p.name == "tee" && !slices.ContainsFunc(p.operands(""), isNoLog):
		return false
	case p.name == "git" && len(p.args) > 0 && among(p.args[0], "add commit push tag"):
		return false
	default:
		return p.effect() != Looks || isNoLog(p.sink)
	}
}

// isNoLog is false for where a check's output is commonly kept.
func isNoLog(file string) bool {
	return file != "" && !text.HasAnySuffix(file, ".log", ".out") && !text.HasAnyPrefix(file, "/tmp/", "/dev/")
}

// isDisplayFlag recognises flags that change how a check is shown or paced, and not what it checks.
func isDisplayFlag(arg string) bool {
	name, _, hasValue := strings.Cut(arg, "=")
	return among(arg, "-- -v -vv -q -x -s -xvs -xv --verbose --quiet --silent --nocapture --no-header --no-color --no-daemon") ||
		hasValue && among(name, "-count -timeout --tb --reporter --color --console --message-format")
}

func (p program) isCheck() bool {
	verb, _ := p.subcommand()
	if p.has("--help", "--version", "--init", "--list", "--collect-only") || slices.Contains(p.args, "--watch") || verb == "version" {
		return false
	}
	switch {
	case checkers.Has(p.name):
		return true
	case toolchains.Has(p.name):
		return checkWords.Has(verb) || verb == "run" && among(p.name, "golangci-lint cypress") ||
			verb == "task" && p.runsCheckTask() || p.has("--check")
	case runners.Has(p.name):
		return p.runsCheckTask()
	case among(p.name, "prettier black"):
		return p.has("--check")
	case p.name == "cmake":
		return p.has("--build")
	case among(p.name, "node tsx") && p.has("--test"):
		return true
	case shells.Has(p.name) || isInterpreter(p.name):
		script := p.script()
		return len(script) > 0 && isCheckScript(path.Base(script[0]), script[1:])
	case containerTools.Has(p.name):
		return slices.ContainsFunc(p.contained(), program.isCheck)
	default:
		return p.foreign && isCheckScript(p.name, p.args)
	}
}

func (p program) runsCheckTask() bool {
	tasks := p.operands(runnerFlags)
	if len(tasks) == 0 {
		return among(p.name, "make gmake ninja tox nox xcodebuild")
	}
	if among(p.name, "npm pnpm yarn bun composer mise") {
		switch {
		case tasks[0] == "ci" && p.name == "npm":
			return false
		case tasks[0] == "t" && among(p.name, "npm pnpm"):
			return true
		case tasks[0] == "workspace":
			tasks = tasks[min(2, len(tasks)):]
		}
		if len(tasks) > 1 && among(tasks[0], "run run-script turbo") {
			tasks = tasks[1:]
		}
		tasks = tasks[:min(1, len(tasks))]
	}
	return slices.ContainsFunc(tasks, func(task string) bool {
		return namesCheck(task) || checkers.Has(task) || among(p.name, "mvn mvnw") && among(task, "package install")
	})
}

func isCheckScript(name string, args []string) bool {
	if among(name, "manage.py setup.py artisan") {
		return slices.Contains(args, "test")
	}
	isScript := among(path.Ext(name), ".sh .py .js .mjs .cjs .ts .rb .ps1")
	return isScript && namesCheck(name) && !strings.HasPrefix(name, "check")
}

// namesCheck looks for a check among the words of test:unit, run_tests.sh or compileKotlin.
func namesCheck(task string) bool {
	var spaced strings.Builder
	for _, r := range task {
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
			spaced.WriteRune(r)
		case r >= 'A' && r <= 'Z':
			spaced.WriteByte(' ')
			spaced.WriteRune(r - 'A' + 'a')
		default:
			spaced.WriteByte(' ')
		}
	}
	words := strings.Fields(spaced.String())
	return !strings.Contains(task, "/") && checkWords.HasAny(words) && !choreWords.HasAny(words)
}

// onlyBuilds leaves out a project's own tasks, which often format or generate
// first. A package's test script is the exception.
func (p program) onlyBuilds() bool {
	if !p.isCheck() || p.open() {
		return false
	}
	if p.isToldToRewrite() {
		return false
	}
	if among(p.name, "npm pnpm yarn bun") {
		return slices.Contains(p.args, "test")
	}
	return checkers.Has(p.name) || toolchains.Has(p.name)
}
