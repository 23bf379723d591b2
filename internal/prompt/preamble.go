package prompt

import (
	"strings"

	"coco/internal/text"
)

// withoutPreamble removes what editors and clients put round the person's words.
func withoutPreamble(raw string) string {
	if hasPrefix(raw, "# Context from my IDE", "# Files mentioned by the user", "# In app browser", "# Selected text", "# Review findings") {
		if _, request, found := strings.Cut(raw, "## My request"); found {
			_, raw, _ = strings.Cut(request, ":")
		}
	}
	if name, found := element(raw, "command-name"); found && strings.HasPrefix(raw, "<command-") {
		arguments, _ := element(raw, "command-args")
		return strings.TrimSpace("/" + strings.TrimPrefix(name, "/") + " " + arguments)
	}
	raw = withoutAttachments(raw)
	if query, found := element(raw, "user_query"); found && openingTag(raw) == "user_query" {
		return query
	}
	if before, _, found := strings.Cut(raw, "\n<system-reminder>"); found && strings.HasSuffix(raw, "</system-reminder>") {
		return strings.TrimSpace(before)
	}
	return raw
}

// withoutAttachments drops the elements and image marks that a prompt opens with.
func withoutAttachments(raw string) string {
	const tags text.Words = "system-reminder system_instruction environment_context user_instructions additional_data attached_files" +
		" user_info current_datetime editor_context image"
	for {
		raw = strings.TrimSpace(raw)
		tag, end := openingTag(raw), ""
		switch {
		case tags.Has(tag) || strings.HasPrefix(tag, "ide_"):
			end = "</" + tag + ">"
		case hasPrefix(raw, "[Image #", "[Image:", "[Image]"):
			end = "]"
		default:
			return raw
		}
		_, rest, closed := strings.Cut(raw, end)
		if !closed {
			return raw
		}
		raw = rest
	}
}

// openingTag is the name of the element that s starts with, or "".
func openingTag(s string) string {
	end := strings.IndexAny(s[:min(len(s), 40)], "> \n")
	if end < 0 || s[0] != '<' {
		return ""
	}
	return s[1:end]
}

func element(s, tag string) (content string, found bool) {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	content, _, found = strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(content), found
}
