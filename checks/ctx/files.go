package ctx

import (
	"path"
	"strings"

	"coco/internal/text"
)

type wordList = text.Words

const (
	codeExtensions wordList = "go py ts tsx js jsx mjs cjs rs java kt kts rb php c h cc cpp hpp cs swift scala m mm sh vue svelte ex exs erl dart lua " +
		"zig hs ml clj pl r jl tf proto sql"
	dataExtensions  wordList = "json yaml yml toml xml ini cfg conf env css scss html mod lock gradle"
	proseExtensions wordList = "md mdx markdown rst adoc txt org"
	imageExtensions wordList = "png jpg jpeg gif svg webp pdf"
	// sideFolders hold what comes with a change, rather than the change itself.
	sideFolders wordList = "test tests __tests__ spec e2e testdata fixtures __snapshots__ __mocks__ mocks examples vendor node_modules third_party generated dist"
	manifests   wordList = "go.mod package.json cargo.toml pyproject.toml setup.py pom.xml build.gradle build.gradle.kts dockerfile"
)

func extension(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }

func isDocument(name string) bool {
	name = strings.ToLower(name)
	base := path.Base(name)
	if base == "cmakelists.txt" || (extension(base) == "txt" && strings.Contains(name, "requirements")) {
		return false
	}
	const bareNames, folders wordList = "readme license licence notice changelog authors contributing copying", "docs doc documentation"
	return proseExtensions.Has(extension(base)) || bareNames.Has(base) ||
		(folders.HasAny(strings.Split(path.Dir(name), "/")) && (imageExtensions.Has(extension(base)) || extension(base) == "html"))
}

// isSource is false for documents, tests, lock files and what tools generate.
func isSource(name string) bool {
	if isDocument(name) {
		return false
	}
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	for _, suffix := range [...]string{"_test", ".test", "_spec", ".spec", "Test", "Tests", "-lock", ".pb"} {
		if strings.HasSuffix(stem, suffix) {
			return false
		}
	}
	return !strings.HasPrefix(stem, "test_") && !wordList("lock sum snap").Has(extension(base)) && !sideFolders.HasAny(strings.Split(path.Dir(name), "/"))
}

// isModulePart reports whether a source file could make a module of a new folder.
func isModulePart(name string) bool {
	const loose wordList = "migrations scripts docs .github"
	name = strings.ToLower(name)
	return (codeExtensions.Has(extension(name)) || manifests.Has(path.Base(name))) && !loose.HasAny(strings.Split(path.Dir(name), "/"))
}
