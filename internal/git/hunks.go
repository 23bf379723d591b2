package git

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// FilePatch is one file's part of a unified diff.
type FilePatch struct {
	// Path is its name after the change, and From the one before if it was renamed.
	Path, From                 string
	IsNew, IsDeleted, IsBinary bool
	// NewMode is set if the mode changed.
	NewMode Mode
	Hunks   []Hunk
}

// Hunk is some changed lines with their context.
type Hunk struct {
	// Old and New count the lines that come before it on each side.
	Old, New int
	// Heading is the function or section that it lies in, if git found one.
	Heading string
	// Body has each line with its sign and its line break.
	Body string
}

// LineEdit replaces the lines from Old up to OldEnd with those from New up to NewEnd. They count from 0.
type LineEdit struct{ Old, OldEnd, New, NewEnd int }

// ReadPatch goes through the files of a diff that Patch or Patches has made.
func ReadPatch(patch string) iter.Seq[FilePatch] {
	return func(yield func(FilePatch) bool) {
		for section := range splitBefore(patch, "diff --git ") {
			header, _, _ := strings.Cut(section, "\n@@ ")
			file := readFileHeader(header)
			for hunk := range splitBefore(strings.TrimPrefix(section[len(header):], "\n"), "@@ ") {
				file.Hunks = append(file.Hunks, readHunk(hunk))
			}
			if !yield(file) {
				return
			}
		}
	}
}

// splitBefore cuts a text before each line that has a prefix. No line of a hunk has one of a header's.
func splitBefore(whole, prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := whole; rest != ""; {
			end := strings.Index(rest, "\n"+prefix) + 1
			if end == 0 {
				end = len(rest)
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func readFileHeader(header string) (file FilePatch) {
	for line := range strings.SplitSeq(header, "\n") {
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case word == "diff":
			// "--git a/NAME b/NAME" has one name twice, unless the lines below say otherwise.
			names := strings.TrimPrefix(rest, "--git ")
			file.Path = strings.TrimPrefix(unquoteName(names[:len(names)/2]), "a/")
		case strings.HasPrefix(line, "new file"):
			file.IsNew = true
		case strings.HasPrefix(line, "deleted file"):
			file.IsDeleted = true
		case strings.HasPrefix(line, "rename from "):
			file.From = unquoteName(strings.TrimPrefix(rest, "from "))
		case strings.HasPrefix(line, "rename to "):
			file.Path = unquoteName(strings.TrimPrefix(rest, "to "))
		case strings.HasPrefix(line, "new mode "):
			file.NewMode = Mode(strings.TrimPrefix(rest, "mode "))
		case word == "Binary":
			file.IsBinary = true
		}
	}
	return file
}

func unquoteName(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

func readHunk(whole string) (hunk Hunk) {
	header, body, _ := strings.Cut(whole, "\n")
	hunk.Body = body
	if parts := strings.SplitN(header, " ", 5); len(parts) >= 4 { // @@ -OLD,N +NEW,N @@ HEADING
		hunk.Old, hunk.New, hunk.Heading = linesBefore(parts[1]), linesBefore(parts[2]), strings.Join(parts[4:], "")
	}
	return hunk
}

// linesBefore reads "-12,3". An empty span is named by the line before it, and any other by its first.
func linesBefore(span string) int {
	start, count, _ := strings.Cut(strings.TrimLeft(span, "+-"), ",")
	number, _ := strconv.Atoi(start)
	if count == "0" {
		return number
	}
	return number - 1
}

// Header is the hunk's first line, with no line break.
func (h Hunk) Header() string {
	span := func(before, count int) string { return fmt.Sprintf("%d,%d", before+min(count, 1), count) }
	oldEnd, newEnd := h.after(slices.Collect(strings.Lines(h.Body)))
	return strings.TrimSpace("@@ -" + span(h.Old, oldEnd-h.Old) + " +" + span(h.New, newEnd-h.New) + " @@ " + h.Heading)
}

// after is the place on each side that follows the first lines of the body.
func (h Hunk) after(lines []string) (oldAt, newAt int) {
	oldAt, newAt = h.Old, h.New
	for _, line := range lines {
		if line[0] == ' ' || line[0] == '-' {
			oldAt++
		}
		if line[0] == ' ' || line[0] == '+' {
			newAt++
		}
	}
	return oldAt, newAt
}

// changedRuns gives the start and the end of each unbroken run of changed lines.
func changedRuns(lines []string) (runs [][2]int) {
	for at, line := range lines {
		isInRun := len(runs) > 0 && runs[len(runs)-1][1] == at
		switch {
		case line[0] == ' ':
		case isInRun:
			runs[len(runs)-1][1]++
		case line[0] != '\\': // "No newline at end of file" goes with the line before it
			runs = append(runs, [2]int{at, at + 1})
		}
	}
	return runs
}

// Edits lists what the hunk changes, without its context.
func (h Hunk) Edits() (edits []LineEdit) {
	lines := slices.Collect(strings.Lines(h.Body))
	place, done := h, 0
	for _, run := range changedRuns(lines) {
		var edit LineEdit
		edit.Old, edit.New = place.after(lines[done:run[0]])
		edit.OldEnd, edit.NewEnd = place.after(lines[done:run[1]])
		edits, place, done = append(edits, edit), Hunk{Old: edit.OldEnd, New: edit.NewEnd}, run[1]
	}
	return edits
}

// Split makes a hunk of each run of changed lines. Neighbours share the context between them.
func (h Hunk) Split() (pieces []Hunk) {
	lines := slices.Collect(strings.Lines(h.Body))
	runs := changedRuns(lines)
	for i := range runs {
		start, end := 0, len(lines)
		if i > 0 {
			start = runs[i-1][1]
		}
		if i+1 < len(runs) {
			end = runs[i+1][0]
		}
		piece := Hunk{Heading: h.Heading, Body: strings.Join(lines[start:end], "")}
		piece.Old, piece.New = h.after(lines[:start])
		pieces = append(pieces, piece)
	}
	return pieces
}

// Count returns the numbers of added and removed lines.
func (f FilePatch) Count() (added, removed int) {
	for _, hunk := range f.Hunks {
		for _, edit := range hunk.Edits() {
			added, removed = added+edit.NewEnd-edit.New, removed+edit.OldEnd-edit.Old
		}
	}
	return added, removed
}
