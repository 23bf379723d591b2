package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Includes reports whether one Check plainly runs all that another does, as
// `go test ./...` does `go test ./api -run Login`.
func Includes(wide, narrow string) bool {
	const everything text.Words = "./... . --workspace --all"
	if wide == "" || narrow == "" {
		return false
	}
	for _, narrowWords := range partsOf(narrow) {
		includes := func(wideWords []string) bool {
			if isTestTask(wideWords) && !runners.Has(narrowWords[0]) && kindOf(narrowWords) == tests {
				return true
			}
			return !slices.ContainsFunc(wideWords, func(word string) bool { return !everything.Has(word) && !slices.Contains(narrowWords, word) })
		}
		if !slices.ContainsFunc(partsOf(wide), includes) {
			return false
		}
	}
	return true
}

// isTestTask recognises a project's own task for all its tests, such as `make test`.
func isTestTask(words []string) bool {
	return len(words) > 1 && runners.Has(words[0]) && among(strings.Join(words[1:], "-"), "test run-test")
}

// Alike reports whether a Check proves as much as an earlier one, or as the part
// of it that may have failed. An agent that gets `pytest -k login` to pass after
// `make test` failed has checked its work; one that only compiles has not.
func Alike(later, earlier string) bool {
	return later != "" && earlier != "" && slices.Max(kindsOf(later)) >= slices.Min(kindsOf(earlier))
}

// OnlyLints reports whether a Check judges style, and runs no test or compiler.
func OnlyLints(check string) bool { return slices.Max(kindsOf(check)) == lints }

// RunsTests reports whether a Check does more than compile and lint.
func RunsTests(check string) bool { return slices.Max(kindsOf(check)) == tests }

func partsOf(check string) [][]string {
	var parts [][]string
	for part := range strings.SplitSeq(check, " && ") {
		parts = append(parts, strings.Fields(part))
	}
	return parts
}

func kindsOf(check string) []kind {
	var kinds []kind
	for _, words := range partsOf(check) {
		kinds = append(kinds, kindOf(words))
	}
	return kinds
}

// kind is how much a check proves.
type kind int

const (
	lints kind = iota
	compiles
	tests
)

// kindOf goes by the program and its task, and not by the files that it is given.
func kindOf(words []string) kind {
	for _, word := range words[:min(len(words), 5)] {
		word = strings.ToLower(word)
		switch {
		case strings.Contains(word, "/"):
		case containsAny(word, "test spec e2e jest mocha pest unit playwright cypress"):
			return tests
		case containsAny(word, "lint ruff biome flake8 rubocop prettier black fmt format clippy analyze shellcheck staticcheck"):
			return lints
		case containsAny(word, "build compile assemble tsc type mypy pyright vet"):
			return compiles
		}
	}
	if slices.Contains(words, "check") {
		return compiles
	}
	return tests
}
