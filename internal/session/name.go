package session

import (
	"strings"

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

// Headline is a task on one line of at most so many characters, with secrets masked.
func Headline(task string, limit int) string {
	return text.Clip(strings.Join(strings.Fields(text.Line(secret.Mask(task))), " "), limit)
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
