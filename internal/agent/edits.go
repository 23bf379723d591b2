package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/text"
)

// FileEdit is what an edit tool did to one file, as far as the call itself says.
type FileEdit struct {
	Path    string // absolute, unless a transcript names no folder
	MovedTo string
	// Created and Deleted are set only where the call says so.
	Created, Deleted bool
	// Whole is set if the one replacement's New is all that the file now holds.
	Whole        bool
	Replacements []Replacement
}

// Replacement is a passage of a file before and after an edit.
type Replacement struct{ Old, New string }

const patchOpening = "*** Begin Patch"

// FileEdits reads the arguments of an Edit call, in any client's spelling.
func (c Call) FileEdits(dir string) []FileEdit {
	if c.Kind != Edit || len(c.Paths) == 0 {
		return nil
	}
	input := gjson.Parse(c.Input)
	if edit, found := c.replacing(input); found {
		return []FileEdit{edit}
	}
	var edits []FileEdit
	input.ForEach(func(key, value gjson.Result) bool {
		if _, patch, isPatch := strings.Cut(value.Str, patchOpening); isPatch {
			edits = append(edits, readPatch(patch, dir)...)
		} else if value.IsObject() && value.Get("type").Exists() {
			edits = append(edits, readFileChange(key.Str, value, dir))
		}
		return true
	})
	if len(edits) == 0 {
		return []FileEdit{{Path: c.Paths[0], Deleted: strings.EqualFold(c.Tool, "delete")}}
	}
	return edits
}

// replacing reads a call that gives a file's whole content, or passages to replace.
func (c Call) replacing(input gjson.Result) (edit FileEdit, found bool) {
	edit.Path = c.Paths[0]
	if content := firstOf(input, "content contents file_text"); content.Type == gjson.String {
		edit.Whole, edit.Replacements = true, []Replacement{{New: content.Str}}
		edit.Created = text.HasAnyPrefix(c.Output, "File created", "Created file", "Successfully created")
		return edit, true
	}
	for _, pair := range append(input.Get("edits").Array(), input) {
		old, now := firstOf(pair, "old_string old_str oldString oldText"), firstOf(pair, "new_string new_str newString newText")
		if old.Exists() || now.Exists() {
			edit.Replacements = append(edit.Replacements, Replacement{old.Str, now.Str})
		}
	}
	return edit, len(edit.Replacements) > 0
}

func firstOf(object gjson.Result, keys string) gjson.Result {
	for key := range strings.FieldsSeq(keys) {
		if value := object.Get(key); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

func absoluteOr(dir, path string) string { return append(Absolute(dir, path), path)[0] }

// readPatch reads a patch in Codex's format.
func readPatch(patch, dir string) (edits []FileEdit) {
	for _, part := range strings.Split(patch, "\n*** ")[1:] {
		heading, body, _ := strings.Cut(part, "\n")
		verb, path, _ := strings.Cut(heading, ": ")
		path = absoluteOr(dir, strings.TrimSpace(path))
		switch {
		case verb == "Add File":
			edits = append(edits, FileEdit{Path: path, Created: true, Whole: true, Replacements: readHunks(body)})
		case verb == "Update File":
			edits = append(edits, FileEdit{Path: path, Replacements: readHunks(body)})
		case verb == "Delete File":
			edits = append(edits, FileEdit{Path: path, Deleted: true})
		case verb == "Move to" && len(edits) > 0:
			edits[len(edits)-1].MovedTo, edits[len(edits)-1].Replacements = path, readHunks(body)
		}
	}
	return edits
}

// readFileChange reads one file of a patch as Codex's transcript records it.
func readFileChange(path string, change gjson.Result, dir string) FileEdit {
	edit := FileEdit{Path: absoluteOr(dir, path)}
	switch change.Get("type").Str {
	case "add":
		edit.Created, edit.Whole, edit.Replacements = true, true, []Replacement{{New: change.Get("content").Str}}
	case "delete":
		edit.Deleted, edit.Replacements = true, []Replacement{{Old: change.Get("content").Str}}
	default:
		edit.Replacements = readHunks(change.Get("unified_diff").Str)
	}
	if moved := change.Get("move_path").Str; moved != "" {
		edit.MovedTo = absoluteOr(dir, moved)
	}
	return edit
}

// readHunks gives each hunk of a diff as its two sides.
func readHunks(diff string) (replacements []Replacement) {
	var old, now strings.Builder
	endHunk := func() {
		if old.Len()+now.Len() > 0 {
			replacements = append(replacements, Replacement{old.String(), now.String()})
		}
		old.Reset()
		now.Reset()
	}
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '@':
			endHunk()
		case '-':
			old.WriteString(line[1:])
		case '+':
			now.WriteString(line[1:])
		case ' ', '\n':
			old.WriteString(strings.TrimPrefix(line, " "))
			now.WriteString(strings.TrimPrefix(line, " "))
		}
	}
	endHunk()
	return replacements
}
