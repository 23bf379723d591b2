package session

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"
)

// Section names a part of the state that holds a T. Declare one as a constant:
//
//	const scope session.Section[[]string] = "scope"
//
// A T is stored as JSON unless *T is a LineCodec. Its owner keeps it bounded.
type Section[T any] string

// LineCodec is a section that stores itself, where JSON would be too slow.
type LineCodec interface {
	// AppendLine appends the value, with no line feed in it.
	AppendLine(to []byte) []byte
	// ParseLine reads what AppendLine wrote.
	ParseLine(line []byte) error
}

type section struct {
	name   string
	stored []byte
	value  any // a *T once decoded
}

// Of returns the section's value for reading or changing. A missing or
// unreadable one is the zero T.
func (name Section[T]) Of(state *Record) *T {
	part := state.section(string(name))
	if part == nil {
		part = &section{name: string(name)}
		state.sections = append(state.sections, part)
	}
	if value, decoded := part.value.(*T); decoded {
		return value
	}
	value := new(T)
	if len(part.stored) > 0 && decodeInto(value, part.stored) != nil {
		value = new(T)
	}
	part.value = value
	return value
}

// Mentions reports whether the section may hold some text, without decoding it.
func (name Section[T]) Mentions(state *Record, text string) bool {
	part := state.section(string(name))
	return part != nil && (part.value != nil || bytes.Contains(part.stored, []byte(text)))
}

func decodeInto(value any, stored []byte) error {
	if codec, ok := value.(LineCodec); ok {
		return codec.ParseLine(stored)
	}
	return readJSON(gjson.ParseBytes(stored), reflect.ValueOf(value).Elem())
}

func (s *Record) section(name string) *section {
	if at := slices.IndexFunc(s.sections, func(part *section) bool { return part.name == name }); at >= 0 {
		return s.sections[at]
	}
	return nil
}

// encode writes the core as a line of JSON, then a "name value" line for each
// section. Sections that were not asked for, or are not known, pass through.
func (s *Record) encode() ([]byte, error) {
	s.Said = Latest(s.Said, maxSaid)
	core, err := appendJSON(make([]byte, 0, 1024), reflect.ValueOf(s).Elem())
	if err != nil {
		return nil, err
	}
	size := len(core) + 1
	for _, part := range s.sections {
		if err := part.encode(); err != nil {
			return nil, fmt.Errorf("section %s: %w", part.name, err)
		}
		size += part.size()
	}
	// Each section bounds itself; this is for the one that fails to.
	for size > maxBody && len(s.sections) > 0 {
		largest := slices.MaxFunc(s.sections, func(a, b *section) int { return a.size() - b.size() })
		s.sections = slices.DeleteFunc(s.sections, func(part *section) bool { return part == largest })
		size -= largest.size()
	}
	if size > maxBody {
		return nil, errors.New("the session's ids and paths are too long to store")
	}
	body := append(append(make([]byte, 0, size), core...), '\n')
	for _, part := range s.sections {
		body = append(append(append(append(body, part.name...), ' '), part.stored...), '\n')
	}
	return body, nil
}

func (part *section) size() int { return len(part.name) + len(part.stored) + 2 }

func (part *section) encode() (err error) {
	switch value := part.value.(type) {
	case nil:
	case LineCodec:
		part.stored = value.AppendLine(make([]byte, 0, len(part.stored)+256))
	default:
		part.stored, err = appendJSON(make([]byte, 0, len(part.stored)+128), reflect.ValueOf(value).Elem())
	}
	return err
}

func decode(body []byte) (*Record, error) {
	core, rest, _ := bytes.Cut(body, []byte{'\n'})
	state := new(Record)
	if err := decodeInto(state, core); err != nil {
		return nil, errCorrupt
	}
	for line := range bytes.Lines(rest) {
		name, stored, _ := bytes.Cut(bytes.TrimSuffix(line, []byte{'\n'}), []byte{' '})
		state.sections = append(state.sections, &section{name: string(name), stored: stored})
	}
	return state, nil
}
