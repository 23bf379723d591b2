package kind

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"coco/internal/secret"
	"coco/internal/text"
)

// IsLog recognises a program's log, also once it has been rotated.
func IsLog(file string) bool {
	name := strings.TrimRight(strings.ToLower(path.Base(file)), "0123456789.")
	return path.Ext(name) == ".log" || name == "nohup.out"
}

// IsLitter recognises what programs leave behind, and nobody writes.
func IsLitter(file string) bool {
	const endings text.Words = "orig rej tmp pid sock swp swo pyc pyo o class prof tsbuildinfo ds_store coverage eslintcache"
	const names text.Words = "a.out coverage.out cover.out coverage.xml lcov.info junit.xml Thumbs.db"
	name := path.Base(file)
	isCoreDump := name != "core." && strings.TrimRight(name, "0123456789") == "core."
	isSidecar := strings.HasPrefix(name, "._") || text.HasAnySuffix(name, "~", ":Zone.Identifier")
	return IsLog(file) || endings.Has(extension(file)) || names.Has(name) || isCoreDump || isSidecar || InToolFolder(file)
}

// IsScratch recognises the names that people and agents give to what they mean to throw away.
func IsScratch(file string) bool {
	const marks text.Words = "tmp temp scratch debug repro reproduce probe playground sandbox bak"
	return marks.HasAny(nameParts(file)) || IsLitter(file)
}

// IsLock recognises a package manager's lock file.
func IsLock(file string) bool {
	const endings text.Words = "lock lockb sum"
	return endings.Has(extension(file)) || strings.HasSuffix(file, "-lock.json") || strings.HasSuffix(file, "-lock.yaml")
}

// IsManifest recognises the list of a project's packages, which an install rewrites.
func IsManifest(file string) bool {
	const names text.Words = "package.json go.mod go.work Cargo.toml pyproject.toml Pipfile requirements.txt Gemfile composer.json pubspec.yaml mix.exs deno.json"
	return names.Has(path.Base(file)) || extension(file) == "csproj"
}

// IsBuilt recognises what a compiler or a test runner makes, and makes again.
func IsBuilt(file string) bool {
	const endings text.Words = "map a d so dylib dll exe jar whl wasm test"
	const folders text.Words = "dist build _build target bin obj coverage generated tmp temp cache log logs test-results playwright-report"
	switch {
	case IsLitter(file), endings.Has(extension(file)), strings.Contains(file, "storage/framework/"):
		return true
	case isIrreplaceable(file), strings.HasPrefix(file, "bin/") && isSource(file): // people keep their scripts there
		return false
	default:
		return folders.HasAny(strings.Split(path.Dir(file), "/"))
	}
}

// isIrreplaceable recognises what no build makes, wherever it lies: notes, artwork, and a model that took days to train.
func isIrreplaceable(file string) bool {
	const endings text.Words = "psd ai sketch fig blend xcf ipynb ckpt pt pth safetensors keystore jks"
	const names text.Words = "notes.md notes.txt todo.md todo.txt"
	return endings.Has(extension(file)) || names.Has(strings.ToLower(path.Base(file)))
}

// IsProgram recognises what a linker has made, by its first bytes.
func IsProgram(start []byte) bool {
	return text.HasAnyPrefix(string(start), "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00")
}

// IsResult recognises what a run of tests or a build is there to write.
func IsResult(file string) bool {
	const endings text.Words = "snap out golden"
	const folders text.Words = "out output __snapshots__ reports"
	const marks text.Words = "generated output result results report coverage junit"
	switch {
	case IsLitter(file), IsLock(file), endings.Has(extension(file)):
		return true
	case strings.HasPrefix(file, "bin/") && (isSource(file) || extension(file) == ""):
		return false // people keep their scripts there
	case IsBuilt(file), folders.HasAny(strings.Split(path.Dir(file), "/")):
		return true
	case isSource(file):
		return text.ContainsAny(file, ".gen.", "_gen.", ".pb.", ".generated.")
	default:
		return marks.HasAny(nameParts(path.Base(file)))
	}
}

func isSource(file string) bool {
	const endings text.Words = "go py js jsx ts tsx rs rb java kt swift c h cc cpp cs php sh md css vue svelte"
	return endings.Has(extension(file))
}

// IsDatabase recognises the usual names of a database's file.
func IsDatabase(file string) bool {
	const endings text.Words = "db sqlite sqlite3 db3 duckdb mdb accdb realm"
	name, _, _ := strings.Cut(extension(file), "-") // as in app.db-wal
	return endings.Has(name)
}

// IsForTests recognises a file that says by its name that tests own it.
func IsForTests(file string) bool {
	const marks text.Words = "test tests testing cache coverage"
	return marks.HasAny(nameParts(path.Base(file))) || text.ContainsAny("/"+file, "/test/tmp/", "/tests/tmp/")
}

// IsArchive recognises a file into which others are packed.
func IsArchive(file string) bool {
	const endings text.Words = "tar tgz tbz tbz2 txz gz bz2 xz zst zip 7z"
	return endings.Has(extension(file))
}

// IsHandWritten guesses whether a file that git ignores is settings, keys, notes or source, which no build makes again.
func IsHandWritten(file string) bool {
	const marks text.Words = "env envrc local secret secrets credentials config settings notes todo npmrc netrc vars tfvars tfstate properties"
	const endings text.Words = "md txt yml yaml toml ini conf cfg sh sql ipynb"
	if IsScratch(file) || IsResult(file) {
		return false
	}
	return secret.InName(file) || marks.HasAny(nameParts(path.Base(file))) || endings.Has(extension(file))
}

// Worth orders files by how hard they are to come by again. The lowest is held first.
type Worth int

// The ranks.
const (
	Key Worth = iota
	Document
	Ordinary
	Bulk
	Replaceable
)

// WorthOf ranks an absolute path in a folder of some worth.
func WorthOf(file string, above Worth) Worth {
	const keys text.Words = ".ssh .gnupg .aws .kube .password-store Keychains"
	const documents text.Words = "Documents Desktop Pictures Photos"
	const replaceable text.Words = "Downloads Library AppData Applications .local .cargo .rustup .nvm .m2 snap"
	name := filepath.Base(file)
	switch {
	case IsInstalled(file):
		return Replaceable
	case keys.Has(name), secret.InName(name) && above != Replaceable:
		return Key
	case above == Key || above == Replaceable:
		return above
	case replaceable.Has(name), IsLitter(name):
		return Replaceable
	case documents.Has(name):
		return Document
	case name == "pack": // what a clone brought; unpushed commits are mostly loose
		return Bulk
	default:
		return above
	}
}

func extension(file string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")) }

func nameParts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
