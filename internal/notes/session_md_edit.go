package notes

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/jsonedit"
)

// isForeign reports whether the file has text but no sign of this format.
func (d sessionDoc) isForeign() bool {
	if strings.TrimSpace(d.String()) == "" || len(d.under(failedHypotheses)) > 0 {
		return false
	}
	if slices.ContainsFunc(d.header.fields, func(f field) bool {
		written := strings.TrimSpace(d.lines[f.start][:f.valueAt])
		return isSessionKey(f) && f.key != workspaceKey && !strings.Contains(strings.TrimRight(written, ":= "), " ")
	}) {
		return false
	}
	_, dateLine := d.updated()
	hasSection := slices.ContainsFunc(d.sections, func(section Section) bool { return topicOf(section.Title) != "" })
	return !hasSection || dateLine > 0
}

func (d sessionDoc) String() string { return strings.Join(d.lines, "\n") }

// replace returns the document with other lines in place of a range.
func (d sessionDoc) replace(from, to int, lines ...string) sessionDoc {
	return parseSessionDoc(strings.Join(slices.Concat(d.lines[:from], lines, d.lines[to:]), "\n"))
}

// withKey sets a key, in the header's own syntax, and keeps comments beside it.
func (d sessionDoc) withKey(key, value string) sessionDoc {
	existing, found := d.header.field(key)
	switch {
	case found && d.header.Get(key) == value:
		return d
	case found:
		line := d.lines[existing.start]
		_, comment := cutComment(line[existing.valueAt:])
		if at := strings.Index(line, " #"); at >= 0 && key == updatedKey { // no date holds the mark
			comment = line[len(strings.TrimRight(line[:at], " ")):]
		}
		lines := []string{strings.TrimRight(line[:existing.valueAt], " \t") + " " + quoted(value) + comment}
		for _, below := range d.lines[existing.start+1 : existing.end] {
			if strings.HasPrefix(strings.TrimSpace(below), "#") {
				lines = append(lines, below)
			}
		}
		return d.replace(existing.start, existing.end, lines...)
	case len(d.header.fields) == 0:
		return d.replace(0, 0, "---", key+": "+quoted(value), "---", "")
	}
	last, assign := d.header.fields[len(d.header.fields)-1], ": "
	if d.header.toml {
		assign = " = "
	}
	return d.replace(last.end, last.end, margin(d.lines[last.start])+key+assign+quoted(value))
}

// quoted writes a string that JSON, YAML and TOML all read alike.
func quoted(value string) string { return string(jsonedit.Compact(value)) }

func margin(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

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
	var section Section
	for _, candidate := range d.under(wanted) {
		if section.Level == 0 || (topicOf(candidate.Title) == wanted && candidate.Level <= section.Level) {
			section = candidate
		}
	}
	end := section.first + len(section.Lines)
	for end > section.first && (strings.TrimSpace(d.lines[end-1]) == "" || isRule(d.lines[end-1])) {
		end--
	}
	kept := slices.Clone(d.lines[section.first:end])
	items, paragraphs := section.blocks()
	// Below a list, paragraphs would read as an introduction and stop counting.
	asParagraphs := len(items) == 0 && len(section.Entries()) > 0 && wanted != currentContext
	previous := ""
	if len(items) > 0 {
		previous = d.lines[items[len(items)-1].Line-1]
	}
	if only := slices.Concat(items, paragraphs); len(only) == 1 && isBarePlaceholder(d.lines[only[0].Line-1], only[0]) {
		kept, previous = slices.Delete(kept, only[0].Line-1-section.first, only[0].Line-section.first), ""
	}
	if last := len(kept) - 1; last >= 0 && kept[last] != "" && !asParagraphs && (len(items) == 0 || strings.HasPrefix(previous, "|")) {
		kept = append(kept, "")
	}
	for _, entry := range entries {
		if previous = nextMarker(previous) + entry; asParagraphs {
			kept = append(kept, "", entry)
		} else {
			kept = append(kept, previous)
		}
	}
	if end == len(d.lines) || strings.TrimSpace(d.lines[end]) != "" {
		kept = append(kept, "")
	}
	return d.replace(section.first, end, kept...)
}

// isBarePlaceholder is true of a line that says nothing but "none". One with a
// remark is someone's text, and stays.
func isBarePlaceholder(line string, entry Entry) bool {
	words := wordsOf(entry.Text)
	return isPlaceholder(entry.Text) && strings.HasSuffix(strings.TrimSpace(line), entry.Text) && !strings.Contains(line, "-->") &&
		isOneOf(strings.Join(words, "-"), " none none-yet nothing-yet n-a tbd")
}

// nextMarker starts the item that follows a line.
func nextMarker(previous string) string {
	content := strings.TrimSpace(previous)
	if _, isItem := cutMarker(content); !isItem {
		return margin(previous) + "- "
	}
	rest := strings.TrimLeftFunc(content, isDigit)
	if number, err := strconv.Atoi(content[:len(content)-len(rest)]); err == nil && number < 999 {
		return margin(previous) + strconv.Itoa(number+1) + rest[:1] + " "
	}
	if strings.ContainsRune("*+", rune(content[0])) {
		return margin(previous) + content[:1] + " "
	}
	return margin(previous) + "- "
}
