package prompt

import (
	"strings"

	"coco/internal/text"
)

// withoutPreamble removes what editors and clients put round the person's words.
func withoutPreamble(raw string) string {
	if text.HasAnyPrefix(raw, "# Context from my IDE", "# Files mentioned by the user", "# In app browser", "# Selected text", "# Review findings") {
		if _, request, found := strings.Cut(raw, "## My request"); found {
			_, raw, _ = strings.Cut(request, ":")
		}
	}
	if name, found := element(raw, "command-name"); found && strings.HasPrefix(raw, "<command-") {
		arguments, _ := element(raw, "command-args")
		return strings.TrimSpace("/" + strings.TrimPrefix(name, "/") + " " + arguments)
	}
	raw = withoutTrailers(withoutAttachments(raw))
	if query, found := element(raw, "user_query"); found && openingTag(raw) == "user_query" {
		return query
	}
	return withoutTemplate(raw)
}

// isClientTag reports whether an element is one that a client adds, and not the person's own markup.
func isClientTag(tag string) bool {
	const tags text.Words = "environment_context environment_details user_instructions additional_data attached_files" +
		" user_info current_datetime editor_context reminder image"
	tag = strings.ReplaceAll(tag, "-", "_")
	return tags.Has(tag) || text.HasAnyPrefix(tag, "system_", "ide_")
}

// withoutAttachments drops the elements and image marks that a prompt opens with.
func withoutAttachments(raw string) string {
	for {
		raw = strings.TrimSpace(raw)
		tag, end := openingTag(raw), ""
		switch {
		case isClientTag(tag):
			end = "</" + tag + ">"
		case text.HasAnyPrefix(raw, "[Image #", "[Image:", "[Image]"):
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

// withoutTrailers drops the elements that a client puts on lines of their own at the end.
func withoutTrailers(raw string) string {
	for strings.HasSuffix(raw, ">") {
		closing := strings.LastIndex(raw, "</")
		if closing < 0 {
			break
		}
		tag := raw[closing+len("</") : len(raw)-1]
		start := strings.LastIndex(raw, "\n<"+tag+">")
		if start < 0 || !isClientTag(tag) {
			break
		}
		raw = strings.TrimSpace(raw[:start])
	}
	return raw
}

// withoutTemplate finds the person's input in a command that the client has expanded, in Spec Kit's
// layout. The template's opening stays, in brackets, as all that tells which command it was.
func withoutTemplate(raw string) string {
	const openingChars = 300
	rest, isTemplate := strings.CutPrefix(raw, "## User Input")
	rest, isFenced := strings.CutPrefix(strings.TrimSpace(rest), "```text")
	if !isTemplate || !isFenced {
		return raw
	}
	input, template, found := strings.Cut(rest, "\n## ")
	closing := strings.LastIndex(input, "```")
	if !found || closing < 0 {
		return raw
	}
	_, template, _ = strings.Cut(template, "\n")
	opening := text.ClipWords(text.Line(template), openingChars)
	return strings.TrimSpace(strings.TrimSpace(input[:closing]) + "\n[Through a command whose template begins: " + opening + "]")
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
