package history

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"coco/internal/history/survey"
	"coco/internal/text"
	"coco/internal/workspace"
)

// isNobodysWork recognises coco's own files, and ignored files other than settings and notes.
// They are kept and brought back, but are not what anyone means by "the files that changed".
func isNobodysWork(change survey.Change) bool {
	path := string(change.Path)
	isCocos := strings.HasPrefix(path, workspace.FolderName+"/") || (change.Before.Ignored && strings.Contains(path, "/skills/coco-"))
	return isCocos || ((change.Before.Ignored || change.After.Ignored) && !isHandWritten(path))
}

// isHandWritten guesses from its name whether an ignored file is settings, keys or notes, which no build makes again.
func isHandWritten(file string) bool {
	const marks text.Words = "env envrc local secret secrets credentials config settings notes todo npmrc netrc vars tfvars tfstate properties"
	const endings text.Words = "md txt yml yaml toml ini conf cfg pem key crt p12 sh sql sqlite sqlite3 db"
	const results text.Words = "cache coverage test report results"
	name := strings.ToLower(path.Base(file))
	isText := endings.Has(extension(name)) && !results.HasAny(nameParts(name))
	return (marks.HasAny(nameParts(name)) || isText) && !looksLikeScratch(file)
}

// looksLikeScratch recognises the names that people and agents give to what they mean to throw away.
func looksLikeScratch(file string) bool {
	const marks text.Words = "tmp temp scratch debug repro reproduce probe playground sandbox bak out"
	return marks.HasAny(nameParts(file)) || isLitter(file)
}

// isLitter recognises what programs leave behind, and nobody writes.
func isLitter(file string) bool {
	const endings text.Words = "log out orig rej pid swp pyc o class prof tsbuildinfo ds_store coverage"
	const anywhere text.Words = "node_modules __pycache__ .venv venv .tox .next htmlcov"
	const atTop text.Words = "target dist" // further down, these may be the names of source
	folders := strings.Split(path.Dir(file), "/")
	isCache := func(folder string) bool {
		return strings.HasSuffix(folder, ".egg-info") || (folder[0] == '.' && strings.HasSuffix(folder, "cache"))
	}
	return endings.Has(extension(file)) || anywhere.HasAny(strings.Split(file, "/")) || atTop.Has(folders[0]) || slices.ContainsFunc(folders, isCache)
}

// isGenerated recognises a lock file, and code which says that a program wrote it.
func (h *History) isGenerated(change survey.Change) bool {
	const locks text.Words = "lock lockb sum"
	const headerBytes = 400
	file := string(change.Path)
	content, _ := h.text(change.Before.ID)
	header := strings.ToLower(string(content[:min(len(content), headerBytes)]))
	return locks.Has(extension(file)) || strings.HasSuffix(file, "-lock.json") || strings.HasSuffix(file, "-lock.yaml") ||
		strings.Contains(header, "@generated") || (strings.Contains(header, "generated") && strings.Contains(header, "do not edit"))
}

func extension(file string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")) }

func nameParts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
