package notes

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/jsonedit"
	"coco/internal/markdown"
	"coco/internal/text"
)

// isForeign reports whether the file has text but no sign of this format.
func (d sessionDoc) isForeign() bool {
	if strings.TrimSpace(d.String()) == "" || len(d.under(failedHypotheses)) > 0 {
		return false
	}
	if slices.ContainsFunc(d.header.Fields, func(f markdown.Field) bool {
		written := strings.TrimSpace(d.lines[f.Start][:f.ValueAt])
		return isSessionKey(f) && f.Key != workspaceKey && !strings.Contains(strings.TrimRight(written, ":= "), " ")
	}) {
		return false
	}
	_, dateLine := d.updated()
	hasSection := slices.ContainsFunc(d.sections, func(section markdown.Section) bool { return topicOf(section.Title) != "" })
	return !hasSection || dateLine > 0
}

func (d sessionDoc) String() string { return strings.Join(d.lines, "\n") }

// replace returns the document with other lines in place of a range.
func (d sessionDoc) replace(from, to int, lines ...string) sessionDoc {
	return parseSessionDoc(strings.Join(slices.Concat(d.lines[:from], lines, d.lines[to:]), "\n"))
}

// withKey sets a key, in the header's own syntax, and keeps comments beside it.
func (d sessionDoc) withKey(key, value string) sessionDoc {
	existing, found := d.header.Field(key)
	switch {
	case found && d.header.Get(key) == value:
		return d
	case found:
		line := d.lines[existing.Start]
		_, comment := markdown.CutComment(line[existing.ValueAt:])
		at := strings.Index(line, " #")
		if at >= 0 && key == updatedKey { // no date holds the mark
			comment = line[len(strings.TrimRight(line[:at], " ")):]
		}
		lines := []string{strings.TrimRight(line[:existing.ValueAt], " \t") + " " + quoted(value) + comment}
		for _, below := range d.lines[existing.Start+1 : existing.End] {
			if strings.HasPrefix(strings.TrimSpace(below), "#") {
				lines = append(lines, below)
			}
		}
		return d.replace(existing.Start, existing.End, lines...)
	case len(d.header.Fields) == 0:
		return d.replace(0, 0, "---", key+": "+quoted(value), "---", "")
	}
	last, assign := d.header.Fields[len(d.header.Fields)-1], ": "
	if d.header.TOML {
		assign = " = "
	}
	return d.replace(last.End, last.End, text.Margin(d.lines[last.Start])+key+assign+quoted(value))
}

// quoted writes a string that JSON, YAML and TOML all read alike.
func quoted(value string) string { return string(jsonedit.Compact(value)) }

// withSection adds an empty section at the end, unless there is one on the topic.
func (d sessionDoc) withSection(wanted topic) sessionDoc {
	if len(d.under(wanted)) > 0 {
		return d
	}
	end := len(d.lines)
	for end > 0 && strings.TrimSpace(d.lines[end-1]) == "" {
		end--
	}
	return d.replace(end, len(d.lines), "", "## "+string(wanted), "")
}

// withEntries adds entries to a section, in the style of those already there.
func (d sessionDoc) withEntries(wanted topic, entries []string) sessionDoc {
	if len(entries) == 0 {
		return d
	}
	d = d.withSection(wanted)
	var section markdown.Section
	for _, candidate := range d.under(wanted) {
		if section.Level == 0 || (topicOf(candidate.Title) == wanted && candidate.Level <= section.Level) {
			section = candidate
		}
	}
	end := section.First + len(section.Lines)
	for end > section.First && (strings.TrimSpace(d.lines[end-1]) == "" || markdown.IsRule(d.lines[end-1])) {
		end--
	}
	kept := slices.Clone(d.lines[section.First:end])
	items, paragraphs := section.Blocks()
	// Below a list, paragraphs would read as an introduction and stop counting.
	asParagraphs := len(items) == 0 && len(section.Entries()) > 0 && wanted != currentContext
	previous := ""
	if len(items) > 0 {
		previous = d.lines[items[len(items)-1].Line-1]
	}
	only := slices.Concat(items, paragraphs)
	if len(only) == 1 && isBarePlaceholder(d.lines[only[0].Line-1], only[0]) {
		kept, previous = slices.Delete(kept, only[0].Line-1-section.First, only[0].Line-section.First), ""
	}
	last := len(kept) - 1
	if last >= 0 && kept[last] != "" && !asParagraphs && (len(items) == 0 || strings.HasPrefix(previous, "|")) {
		kept = append(kept, "")
	}
	_, marked := markdown.CutMarker(strings.TrimSpace(previous))
	bare := wanted == filesTouched && previous != "" && !marked && !strings.HasPrefix(previous, "|")
	for _, entry := range entries {
		previous = nextMarker(previous) + entry
		switch {
		case asParagraphs:
			kept = append(kept, "", entry)
		case bare && !strings.ContainsAny(entry, " #|>:"):
			kept = append(kept, entry)
		default:
			kept = append(kept, previous)
		}
	}
	if end == len(d.lines) || strings.TrimSpace(d.lines[end]) != "" {
		kept = append(kept, "")
	}
	return d.replace(section.First, end, kept...)
}

// isBarePlaceholder is true of a line that says nothing but "none". One with a
// remark is someone's text, and stays.
func isBarePlaceholder(line string, entry markdown.Entry) bool {
	words := wordsOf(entry.Text)
	return markdown.IsPlaceholder(entry.Text) && strings.HasSuffix(strings.TrimSpace(line), entry.Text) && !strings.Contains(line, "-->") &&
		(len(words) == 0 || text.Words("none none-yet nothing-yet n-a tbd").Has(strings.Join(words, "-")))
}

// nextMarker starts the item that follows a line.
func nextMarker(previous string) string {
	content := strings.TrimSpace(previous)
	if _, isItem := markdown.CutMarker(content); !isItem {
		return text.Margin(previous) + "- "
	}
	rest := strings.TrimLeftFunc(content, text.IsDigit)
	number, err := strconv.Atoi(content[:len(content)-len(rest)])
	if err == nil && number < 999 {
		return text.Margin(previous) + strconv.Itoa(number+1) + rest[:1] + " "
	}
	if strings.ContainsRune("*+", rune(content[0])) {
		return text.Margin(previous) + content[:1] + " "
	}
	return text.Margin(previous) + "- "
}
