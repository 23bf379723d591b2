// Package kind tells from names what files are worth: which folders can be
// rebuilt, what programs leave behind, and what people write by hand.
package kind

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/text"
)

// alwaysRebuilt are the names that only package managers and tools give to a folder.
const alwaysRebuilt text.Words = "node_modules bower_components .pnpm-store __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .eggs htmlcov " +
	".gradle .next .nuxt .svelte-kit .angular .astro .docusaurus .turbo .parcel-cache .vite .cache .ccache .sass-cache .nyc_output " +
	".dart_tool .zig-cache .stack-work dist-newstyle elm-stuff DerivedData .terraform .npm .direnv " +
	".jekyll-cache .hypothesis .ipynb_checkpoints .expo .nx .serverless .aws-sam cdk.out .pub-cache site-packages"

// buildFolders are names that people use too. Such a folder is a build's only beside one of its project files.
var buildFolders = [...]struct{ names, beside text.Words }{
	{"dist build out .output coverage storybook-static", "package.json"},
	{"dist build", "pyproject.toml setup.py"},
	{"build", "CMakeLists.txt meson.build build.gradle build.gradle.kts pubspec.yaml"},
	{"target", "Cargo.toml pom.xml build.sbt project.clj"},
	{"vendor", "go.mod composer.json"},
	{"_build deps", "mix.exs rebar.config dune-project"},
	{"bin obj", ".csproj .fsproj"},
	{"Pods", "Podfile"},
	{".build", "Package.swift"},
	{"zig-out", "build.zig"},
	{"_site", "_config.yml _quarto.yml .eleventy.js eleventy.config.js"},
	{"site", "mkdocs.yml"},
	{"public", "hugo.toml hugo.yaml gatsby-config.js gatsby-config.ts"},
	{"_build", "conf.py"},
}

// IsMarkedRebuildable reports whether what a folder holds says that a program can make it again.
// An environment or a build that was made in the project's own folder leaves its mark there too.
func IsMarkedRebuildable(inside []fs.DirEntry) bool {
	const ofEnvironment text.Words = "pyvenv.cfg bin lib lib64 include share etc man Lib Include Scripts CACHEDIR.TAG .gitignore .lock .project .Python .DS_Store"
	has := func(name string) bool {
		return slices.ContainsFunc(inside, func(one fs.DirEntry) bool { return one.Name() == name })
	}
	switch {
	case has("pyvenv.cfg"):
		return !slices.ContainsFunc(inside, func(one fs.DirEntry) bool { return !ofEnvironment.Has(one.Name()) })
	case has("CMakeCache.txt"):
		return !has("CMakeLists.txt")
	default:
		return has("CACHEDIR.TAG")
	}
}

// IsRebuildable reports whether a folder's name and surroundings show it to hold only
// dependencies, caches or what a build made. mayBeBuild is false for a folder that git
// would commit, which is then the project's own whatever stands beside it.
func IsRebuildable(folder string, mayBeBuild bool) bool {
	name := filepath.Base(folder)
	if alwaysRebuilt.Has(name) || strings.HasSuffix(name, ".egg-info") {
		return true
	}
	if !mayBeBuild {
		return false
	}
	for _, row := range buildFolders {
		if row.names.Has(name) && holdsAny(filepath.Dir(folder), row.beside) {
			return true
		}
	}
	return false
}

func holdsAny(folder string, namesOrEndings text.Words) bool {
	entries, _ := os.ReadDir(folder) // one that cannot be listed shows no project file
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return namesOrEndings.Has(entry.Name()) || namesOrEndings.Has(filepath.Ext(entry.Name()))
	})
}

// InToolFolder reports whether a slash-separated path passes through a folder that only tools make.
func InToolFolder(path string) bool { return alwaysRebuilt.HasAny(strings.Split(path, "/")) }

// IsCached reports whether an absolute path lies where programs keep what they can fetch or make again.
func IsCached(path string) bool {
	const caches text.Words = ".cache Caches .Trash Trash"
	const packages text.Words = "/.m2/repository/ /go/pkg/ /.cargo/registry/ /.cargo/git/ /.rustup/toolchains/ /.nuget/packages/ /.ivy2/cache/ " +
		"/.bun/install/ /.yarn/cache/ /.yarn/berry/ /pnpm/store/ /.nvm/versions/ /.cocoapods/repos/"
	path = filepath.ToSlash(path)
	return caches.HasAny(strings.Split(path, "/")) || packages.AnyIn(path+"/")
}

// IsTemporary reports whether an absolute path lies where the system and programs keep
// what is meant to go: a temporary folder, or a folder of caches. A temporary folder that
// holds the user's home is where they work.
func IsTemporary(path string) bool {
	if IsCached(path) {
		return true
	}
	home, _ := os.UserHomeDir()
	for _, temporary := range [...]string{os.TempDir(), "/tmp", "/var/tmp", "/private/tmp", "/private/var/folders", "/dev/shm"} {
		if text.PathWithin(temporary, path) && !text.PathWithin(temporary, home) {
			return true
		}
	}
	return false
}

// IsInstalled reports whether an absolute path lies among the system's programs, and not in the user's home.
func IsInstalled(path string) bool {
	const systems text.Words = "usr bin sbin lib lib64 opt nix System Library Applications"
	top, _, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(path), "/"), "/")
	if !systems.Has(top) {
		return false
	}
	home, _ := os.UserHomeDir()
	return !text.PathWithin(home, path)
}
