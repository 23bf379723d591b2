// Package filename tells from its name what part a file plays in a project.
package filename

import (
	"path"
	"strings"

	"coco/internal/text"
)

const (
	codeExtensions text.Words = "go py ts tsx js jsx mjs cjs rs java kt kts rb php c h cc cpp hpp cs swift scala m mm sh vue svelte ex exs erl dart lua " +
		"zig hs ml clj pl r jl tf proto sql"
	dataExtensions  text.Words = "json yaml yml toml xml ini cfg conf env css scss html mod lock gradle"
	proseExtensions text.Words = "md mdx markdown rst adoc txt org"
	imageExtensions text.Words = "png jpg jpeg gif svg webp pdf"
	// sideFolders hold what comes with a change, rather than the change itself.
	sideFolders text.Words = "test tests __tests__ spec e2e testdata fixtures __snapshots__ __mocks__ mocks examples vendor node_modules third_party generated dist"
	manifests   text.Words = "go.mod package.json cargo.toml pyproject.toml setup.py pom.xml build.gradle build.gradle.kts dockerfile"
)

func extension(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }

// IsDocument reports whether a file is prose, or a picture in the documentation.
func IsDocument(name string) bool {
	name = strings.ToLower(name)
	base := path.Base(name)
	if base == "cmakelists.txt" || (extension(base) == "txt" && strings.Contains(name, "requirements")) {
		return false
	}
	const bareNames, folders text.Words = "readme license licence notice changelog authors contributing copying", "docs doc documentation"
	return proseExtensions.Has(extension(base)) || bareNames.Has(base) ||
		(folders.HasAny(strings.Split(path.Dir(name), "/")) && (imageExtensions.Has(extension(base)) || extension(base) == "html"))
}

// IsSource is false for documents, tests, lock files and what tools generate.
func IsSource(name string) bool {
	if IsDocument(name) {
		return false
	}
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	for _, suffix := range [...]string{"_test", ".test", "_spec", ".spec", "Test", "Tests", "-lock", ".pb"} {
		if strings.HasSuffix(stem, suffix) {
			return false
		}
	}
	return !strings.HasPrefix(stem, "test_") && !text.Words("lock sum snap").Has(extension(base)) && !sideFolders.HasAny(strings.Split(path.Dir(name), "/"))
}

// IsModulePart reports whether a source file could make a module of a new folder.
func IsModulePart(name string) bool {
	const loose text.Words = "migrations scripts docs .github"
	name = strings.ToLower(name)
	return (codeExtensions.Has(extension(name)) || manifests.Has(path.Base(name))) && !loose.HasAny(strings.Split(path.Dir(name), "/"))
}

// Is reports whether a lower-case word reads as the name of a file.
func Is(word string) bool {
	const products text.Words = "node.js next.js vue.js react.js nuxt.js express.js three.js"
	ext := extension(word)
	return (len(word) > len(ext)+1 && (codeExtensions.Has(ext) || dataExtensions.Has(ext) || proseExtensions.Has(ext)) && !products.Has(word)) ||
		word == "makefile" || word == "dockerfile" || word == ".gitignore"
}
