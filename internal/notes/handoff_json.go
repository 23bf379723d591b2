package notes

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/text"
	"coco/internal/userfile"
)

const schemaKey = "schema-version"

// checkHandoff applies the format's own test: six strings and five arrays.
func checkHandoff(path string, handoff gjson.Result) error {
	var missing, faults []string
	check := func(key, kind string, fits func(gjson.Result) bool) {
		value := handoff.Get(key)
		if !value.Exists() {
			missing = append(missing, key)
		} else if !fits(value) {
			faults = append(faults, key+" is not "+kind)
		}
	}
	for _, key := range []string{schemaKey, taskKey, phaseKey, nextKey, workspaceKey, updatedKey} {
		check(key, "a string", func(value gjson.Result) bool { return value.Type == gjson.String })
	}
	for _, list := range new(Record).lists() {
		check(list.key, "an array", gjson.Result.IsArray)
	}
	if len(missing) > 0 {
		faults = append(faults, "it lacks "+text.Paths(missing, 3))
	}
	switch {
	case len(faults) == 0:
		return nil
	case isForeignHandoff(handoff):
		return &userfile.Error{Path: path, Cause: "is not valid (it has none of the format's keys, so it may be another tool's); move it away"}
	}
	return &userfile.Error{Path: path, Cause: "is not valid (" + strings.Join(faults, ", ") + "); correct it, or run `coco ctx save`"}
}

// isForeignHandoff goes by the hyphenated keys, as other tools have "blockers" too.
func isForeignHandoff(handoff gjson.Result) bool {
	for _, key := range []string{schemaKey, taskKey, phaseKey, nextKey, updatedKey, "failed-hypotheses", "files-touched", "open-questions"} {
		if handoff.Get(key).Exists() {
			return false
		}
	}
	return !handoff.IsObject() || len(handoff.Map()) > 0
}

func handoffRecord(handoff gjson.Result) Record {
	value := func(key string) string { return filledIn(handoff.Get(key).String()) }
	record := Record{Task: value(taskKey), Phase: value(phaseKey), NextAction: value(nextKey), Workspace: value(workspaceKey)}
	for _, list := range record.lists() {
		for _, element := range handoff.Get(list.key).Array() {
			entry := elementText(element, list.parts)
			if filledIn(entry) != "" {
				*list.entries = append(*list.entries, entry)
			}
		}
		*list.entries = distinct(*list.entries)
	}
	return record
}

// partSeparator joins the parts of an element, such as a decision and its rationale.
const partSeparator = " — "

// elementText reads an element of any shape, as the format checks none.
func elementText(element gjson.Result, parts []string) string {
	if !element.IsObject() {
		return text.Line(element.String())
	}
	var values []gjson.Result
	if len(parts) > 0 && element.Get(parts[0]).Exists() {
		for _, part := range parts {
			values = append(values, element.Get(part))
		}
	} else {
		values = element.Get("@values").Array()
	}
	var texts []string
	for _, value := range values {
		part := text.Line(value.String())
		if part != "" {
			texts = append(texts, part)
		}
	}
	return strings.Join(texts, partSeparator)
}

// The two files that coco writes together carry one date. These sums, kept in
// HANDOFF.json, show which of them has been edited by hand since.
const (
	sumsKey       = "coco"
	sessionSumKey = sumsKey + ".session-md"
	listsSumKey   = sumsKey + ".lists"
)

func checksum(content string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(content))) }
