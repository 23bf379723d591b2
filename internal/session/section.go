package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Section names a part of the Record that holds a T, stored as JSON and decoded
// only when asked for. Declare one as a constant:
//
//	const scope session.Section[[]string] = "scope"
//
// Its owner keeps it bounded.
type Section[T any] string

type section struct {
	name   string
	stored []byte
	value  any // a *T once decoded
}

// Of returns the section's value for reading or changing. A missing or
// unreadable one is the zero T.
func (name Section[T]) Of(record *Record) *T {
	part := record.section(string(name))
	if part == nil {
		part = &section{name: string(name)}
		record.sections = append(record.sections, part)
	}
	if value, decoded := part.value.(*T); decoded {
		return value
	}
	value := new(T)
	if table, isTable := any(value).(*fileTable); isTable {
		table.parse(part.stored)
	} else if len(part.stored) > 0 && json.Unmarshal(part.stored, value) != nil {
		value = new(T)
	}
	part.value = value
	return value
}

// IsEmpty reports whether the section is known to hold nothing, without decoding it.
func (name Section[T]) IsEmpty(record *Record) bool { return record.section(string(name)) == nil }

// Clear removes the section.
func (name Section[T]) Clear(record *Record) { record.drop(record.section(string(name))) }

func (r *Record) section(name string) *section {
	if at := slices.IndexFunc(r.sections, func(part *section) bool { return part.name == name }); at >= 0 {
		return r.sections[at]
	}
	return nil
}

// Take removes a section that an earlier format stored, and returns its text.
func (r *Record) Take(name string) string {
	part := r.section(name)
	if part == nil {
		return ""
	}
	r.drop(part)
	return string(part.stored)
}

func (r *Record) drop(unwanted *section) {
	r.sections = slices.DeleteFunc(r.sections, func(part *section) bool { return part == unwanted })
}

// encode writes the core as a line of JSON, then a "name value" line for each
// section. Sections that were not asked for, or are not known, pass through.
func (r *Record) encode() ([]byte, error) {
	core, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	size := len(core) + 1
	for _, part := range r.sections {
		if err := part.encode(); err != nil {
			return nil, fmt.Errorf("section %s: %w", part.name, err)
		}
		size += part.size()
	}
	// Each section bounds itself; this is for the one that fails to.
	for size > maxBody && len(r.sections) > 0 {
		largest := slices.MaxFunc(r.sections, func(a, b *section) int { return a.size() - b.size() })
		r.drop(largest)
		size -= largest.size()
	}
	if size > maxBody {
		return nil, errors.New("the session's ids and paths are too long to store")
	}
	body := append(append(make([]byte, 0, size), core...), '\n')
	for _, part := range r.sections {
		if !part.isEmpty() {
			body = append(append(append(append(body, part.name...), ' '), part.stored...), '\n')
		}
	}
	return body, nil
}

func (part *section) size() int { return len(part.name) + len(part.stored) + 2 }

func (part *section) isEmpty() bool {
	return len(part.stored) <= len("null") && slices.Contains([]string{"", "{}", "[]", "null"}, string(part.stored))
}

func (part *section) encode() (err error) {
	switch value := part.value.(type) {
	case nil:
	case *fileTable:
		part.stored = value.line()
	default:
		part.stored, err = json.Marshal(value)
	}
	return err
}

func decode(body []byte) (*Record, error) {
	core, rest, _ := bytes.Cut(body, []byte{'\n'})
	record := new(Record)
	if err := json.Unmarshal(core, record); err != nil {
		return nil, errCorrupt
	}
	for line := range bytes.Lines(rest) {
		name, stored, _ := bytes.Cut(bytes.TrimSuffix(line, []byte{'\n'}), []byte{' '})
		record.sections = append(record.sections, &section{name: string(name), stored: stored})
	}
	record.upgradeWork()
	record.upgradeStretches()
	return record, nil
}

// Prepare has encoding/json study the types that every event stores. It does so
// before a type's first use, which is a fifth of the work of a process that lives for one event.
func Prepare() {
	for _, value := range [...]any{new(Record), new(tracking), new(calls)} {
		_, _ = json.Marshal(value)
	}
}

// Latest keeps the last items of a list, which is how a section stays bounded.
func Latest[T any](list []T, limit int) []T { return list[max(len(list)-limit, 0):] }

func appendLatest(list []string, item string, limit int) []string {
	list = slices.DeleteFunc(list, func(other string) bool { return other == item })
	return Latest(append(list, item), limit)
}
