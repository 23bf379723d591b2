package agent

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// mentionsAny is the cheap test that spares most transcript lines from being parsed.
func mentionsAny(line string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(line, sign) })
}

// typeArea returns the part of a line that can hold its type: only the start,
// if the line opens as its client writes it.
func typeArea(line, opening string) string {
	if strings.HasPrefix(line, opening) {
		return line[:min(len(line), 160)]
	}
	return line
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// cutLastLine takes off the last of several lines if it starts with label, and
// returns what followed the label.
func cutLastLine(s, label string) (before, value string) {
	at := strings.LastIndexByte(s, '\n')
	if value, found := strings.CutPrefix(s[at+1:], label); found && at >= 0 {
		return s[:at], value
	}
	return s, ""
}

// runes counts characters, as the bytes that do not continue one, eight at a time.
func runes(s string) int {
	count := len(s)
	for ; len(s) >= 8; s = s[8:] {
		word := binary.LittleEndian.Uint64([]byte(s[:8]))
		count -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for i := range len(s) {
		if !utf8.RuneStart(s[i]) {
			count--
		}
	}
	return count
}

func quote(s string) string { return string(gjson.AppendJSONString(nil, s)) }
