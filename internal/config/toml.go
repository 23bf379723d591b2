package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"coco/internal/userfile"
)

// formatVersion is the newest config.toml that this coco understands.
const formatVersion = 1

func (s *Settings) loadTOML(path, name string) {
	content, err := userfile.Read(path)
	content = strings.ReplaceAll(content, "\u00a0", " ") // as pasted from a web page
	if err == nil && setsNothing(content) {
		return
	} else if err == nil {
		err = checkTOMLSize(path, content)
	}
	if err != nil {
		s.unreadable(name, err)
		return
	}
	var document map[string]any
	meta, err := toml.Decode(content, &document)
	if err != nil {
		s.unreadable(name, syntaxError(path, content, err))
		return
	}
	for _, key := range meta.Keys() {
		raw, isValue := lookUp(document, key)
		from := func() string { return located(name, keyLine(content, key)) }
		switch {
		case !isValue:
		case key.String() != "version":
			s.apply(strings.Join(key, "."), raw, from)
		case raw != strconv.Itoa(formatVersion):
			s.Problems = append(s.Problems, Problem{from(), "this coco reads version 1, not " + raw + "; upgrade coco"})
		}
	}
}

// setsNothing spares a hook the parser for the file that install writes.
func setsNothing(content string) bool {
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		switch line {
		case "", "version = 1", "[health]", "[recovery]", "[hatch]", "[ctx]", "[watch]":
		default:
			if line[0] != '#' {
				return false
			}
		}
	}
	return true
}

// checkTOMLSize refuses what would be slow to parse. Dotted keys nest without brackets.
func checkTOMLSize(path, content string) error {
	number, keys := 0, 0
	for line := range strings.Lines(content) {
		number++
		uncommented, _, _ := strings.Cut(line, "#")
		keys += strings.Count(uncommented, "=")
		if keys > maxKeys {
			return &userfile.Error{Path: path, Line: number, Cause: "has more than 1,000 keys, so none of it applies; `coco config` lists those that exist"}
		}
		key, _, _ := strings.Cut(line, "=")
		key, _, _ = strings.Cut(key, "#")
		if strings.Count(key, ".") >= 100 {
			return &userfile.Error{Path: path, Line: number, Cause: "is nested more than 100 levels deep; flatten it"}
		}
	}
	return userfile.CheckNesting(path, content)
}

func syntaxError(path, content string, err error) error {
	line, cause := 0, err.Error()
	if parse, ok := errors.AsType[toml.ParseError](err); ok {
		line, cause = parse.Position.Line, parse.Message
	}
	return userfile.SyntaxError(path, content, line, "is not valid TOML ("+cause+`), so none of it applies; correct it, with quotes around text such as "60%"`)
}

// lookUp returns the value at key as text. A table is no value.
func lookUp(table map[string]any, key toml.Key) (raw string, isValue bool) {
	switch found := table[key[0]].(type) {
	case map[string]any:
		if len(key) == 1 {
			return "", false
		}
		return lookUp(found, key[1:])
	case []any:
		list, err := json.Marshal(found)
		return string(list), err == nil && len(key) == 1
	case float64:
		return strconv.FormatFloat(found, 'f', -1, 64), true
	default:
		return fmt.Sprint(found), len(key) == 1
	}
}

// keyLine finds a key's line. The library reveals positions only in errors, so
// the key is decoded into a type that always fails.
func keyLine(content string, key toml.Key) int {
	var table map[string]toml.Primitive
	meta, err := toml.Decode(content, &table)
	for _, section := range key[:len(key)-1] {
		var inner map[string]toml.Primitive
		if err == nil {
			err = meta.PrimitiveDecode(table[section], &inner)
		}
		table = inner
	}
	if err == nil {
		err = meta.PrimitiveDecode(table[key[len(key)-1]], &positionProbe{})
	}
	parse, _ := errors.AsType[toml.ParseError](err)
	return parse.Position.Line
}

type positionProbe struct{}

func (*positionProbe) UnmarshalTOML(any) error { return errors.ErrUnsupported }
