package secret

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"coco/internal/shell"
	"coco/internal/text"
)

// Command is a command as any screen may show it: only the program's name, if the rest may spell out a file that is withheld.
// written are the files that it is known to have written, and withheld any of those that are hidden for more than their names.
// The line may have lost its line breaks or its end, so it is judged by its words and not by its grammar.
func Command(line string, written, withheld []string) string {
	writesSettings := slices.ContainsFunc(written, IsSettings) || slices.ContainsFunc(withheld, IsSettings)
	switch {
	case writesSettings && !onlyNamesFiles(line):
		return programOnly(line)
	case len(written)+len(withheld) == 0, !hasLiteralText(line):
		return line
	case len(withheld) > 0:
		return programOnly(line)
	default:
		return maskRandom(line)
	}
}

// maskRandom masks the passwords for which a file is withheld whatever its name.
func maskRandom(line string) string {
	for _, word := range commandWords(line) {
		if word[0] == '/' || strings.HasPrefix(word, "~/") {
			continue // a temporary folder's name is random too
		}
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("=:/", r) }) {
			if looksRandom(part) {
				line = strings.ReplaceAll(line, part, masked)
			}
		}
	}
	return line
}

func programOnly(line string) string {
	program, _, _ := strings.Cut(shell.Parse(line).Name, " ")
	if strings.Contains(program, "=") { // a line that cannot be read is named by its first word
		program = ""
	}
	return cmp.Or(program, "a command") + " …"
}

// UnrecordedCommand is Command where nothing but the line says what was written. Few lines need parsing.
func UnrecordedCommand(line string) string {
	if !text.ContainsAny(line, ">", " -i", "tee ", "-Content", "Out-File") || !slices.ContainsFunc(commandWords(line), IsSettings) {
		return line
	}
	return Command(line, shell.Parse(line).Writes, nil)
}

func commandWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()<>,'\"`", r) })
}

// hasLiteralText recognises the ways in which a command carries what it writes.
func hasLiteralText(line string) bool {
	const (
		writers      text.Words = "sed gsed sd perl awk jq yq apply_patch set-content add-content out-file"
		interpreters text.Words = "python python3 node ruby php"
	)
	words := commandWords(strings.ToLower(line))
	for at, word := range words {
		program := path.Base(word)
		isInline := at+1 < len(words) && text.Words("-c -e -r").Has(words[at+1])
		if writers.Has(program) || (interpreters.Has(program) && isInline) {
			return true
		}
	}
	return strings.Contains(line, "<<") || isRedirected(line, "echo ") || isRedirected(line, "printf ")
}

// isRedirected is false for the echo with which a line only says that it is done.
func isRedirected(line, program string) bool {
	_, rest, _ := strings.Cut(line, program)
	return strings.ContainsAny(rest, ">|")
}

// onlyNamesFiles is true of a line that copies, moves or restores files, and of a tool's name with the files that it edited.
func onlyNamesFiles(line string) bool {
	const handlers text.Words = "git cp mv rm ln cd mkdir touch chmod tar unzip rsync cat ls coco"
	if _, rest, _ := strings.Cut(line, " "); !slices.ContainsFunc(strings.Fields(rest), isNoFileName) {
		return !strings.Contains(line, "=")
	}
	if hasLiteralText(line) {
		return false
	}
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		if words := strings.Fields(command); len(words) > 0 && !handlers.Has(words[0]) {
			return false
		}
	}
	return true
}

func isNoFileName(word string) bool {
	const longestCount = 3
	word = strings.TrimSuffix(word, ",")
	isCount := word == "and" || word == "more" || (len(word) <= longestCount && !strings.ContainsFunc(word, isNoDigit))
	return !isCount && !IsSettings(word) && (path.Ext(word) == "" || !isPath(word))
}

func isNoDigit(r rune) bool { return !text.IsDigit(r) }
