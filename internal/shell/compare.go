package shell

import (
	"slices"
	"strings"

	"coco/internal/text"
)

// Includes reports whether one Check plainly runs all that another does, as
// `go test ./...` does `go test ./api -run Login`.
func Includes(wide, narrow string) bool {
	return wide != "" && everyPartHas(narrow, wide, func(narrowWords, wideWords []string) bool {
		wideWords = slices.DeleteFunc(wideWords, text.Words("./... . --workspace --all").Has)
		return !slices.ContainsFunc(wideWords, func(word string) bool { return !slices.Contains(narrowWords, word) })
	})
}

// Alike reports whether one Check is at least of the same kind as another. The
// agent that got `pytest -k login` to pass after `make test` failed has checked its work.
func Alike(later, earlier string) bool {
	return later != "" && everyPartHas(earlier, later, func(earlierWords, laterWords []string) bool {
		return kindOf(earlierWords) == lints || kindOf(laterWords) >= kindOf(earlierWords)
	})
}

// OnlyLints reports whether a Check judges style, and runs no test or compiler.
func OnlyLints(check string) bool {
	return !slices.ContainsFunc(strings.Split(check, " && "), func(part string) bool { return kindOf(strings.Fields(part)) != lints })
}

func everyPartHas(check, other string, match func(words, otherWords []string) bool) bool {
	for part := range strings.SplitSeq(check, " && ") {
		matches := func(otherPart string) bool { return match(strings.Fields(part), strings.Fields(otherPart)) }
		if !slices.ContainsFunc(strings.Split(other, " && "), matches) {
			return false
		}
	}
	return true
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
		case containsAny(word, "lint ruff biome flake8 rubocop prettier black fmt format clippy shellcheck staticcheck"):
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
