package shell

import (
	"slices"

	"coco/internal/text"
)

// IsUpkeep reports whether the line writes only through formatters, linters'
// fixes and package managers, which rework the files that they read.
func (c Command) IsUpkeep() bool {
	isOther := func(p program) bool { return p.effect() == Writes && !p.isUpkeep() }
	return slices.ContainsFunc(c.programs, program.isUpkeep) && !slices.ContainsFunc(c.programs, isOther)
}

func (p program) isUpkeep() bool {
	const (
		formatters text.Words = "gofmt gofumpt goimports prettier black isort autopep8 autoflake yapf rustfmt clang-format shfmt stylua dprint " +
			"ruff biome eslint oxlint stylelint rubocop golangci-lint pre-commit"
		managers text.Words = "uv poetry pipenv pdm bundle terraform"
		tasks    text.Words = "fmt format lint lint:fix fix clippy install uninstall i add remove update upgrade get mod tidy"
	)
	verb, rest := p.subcommand()
	if verb == "run" && len(rest) > 0 {
		verb = rest[0]
	}
	return formatters.Has(p.name) || (tasks.Has(verb) && (managers.Has(p.name) || toolchains.Has(p.name) || runners.Has(p.name)))
}
