package session

import (
	"cmp"
	"strings"

	"coco/internal/prompt"
	"coco/internal/secret"
	"coco/internal/text"
)

const nameTaskChars = 48

// ShortID is the start of an id, which --session accepts for the whole.
func ShortID(id string) string {
	id = text.Line(id)
	length := 16
	if len(id) == 36 && strings.Count(id, "-") == 4 {
		length = 8
		if id[14] == '7' {
			length = 13 // this kind of UUID starts with the time, so that two can share eight digits
		}
	}
	return strings.ToValidUTF8(id[:min(len(id), length)], "")
}

// Headline is the first line of a task that was not pasted, or its plan's, in at most so many characters and with secrets masked.
func Headline(task string, limit int) string {
	task = secret.Shown(task) // first, as a credential can span lines
	task = cmp.Or(prompt.Read(task).Plan(), strings.Join(prompt.Prose(task), "\n"), task)
	line, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	return text.Clip(text.Line(strings.TrimPrefix(line, "# ")), limit)
}

// Name is how a session is named to people and to agents: a short id, and its task if it has one.
func Name(id, task string) string {
	if task == "" {
		return ShortID(id)
	}
	return ShortID(id) + ` "` + Headline(task, nameTaskChars) + `"`
}

// Name names this session.
func (r *Record) Name() string { return Name(r.ID, r.Task()) }
