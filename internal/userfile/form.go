package userfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Form is the way a file was saved. The zero Form is UTF-8 with LF line ends.
type Form struct {
	encoding encoding.Encoding // nil leaves the bytes as they are
	mark     string            // the byte order mark
	lineEnd  string
}

// Decode turns a file's bytes into UTF-8 with LF line ends.
func Decode(data []byte) (string, Form) {
	unmarked := encoding.Nop
	if isWindows1252(data) {
		unmarked = charmap.Windows1252
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data) // none of these decoders refuses anything
	content := string(decoded)

	form := formOf(data, unmarked)
	if !strings.Contains(content, "\r") {
		return content, form
	}
	feeds := strings.Count(content, "\n")
	if feeds == 0 {
		form.lineEnd = "\r"
	} else if 2*strings.Count(content, "\r\n") >= feeds {
		form.lineEnd = "\r\n"
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(content), form
}

// CheckDecoded refuses what Decode gave for UTF-16 without a byte order mark: half of its first character is NUL.
func CheckDecoded(path, content string) error {
	if strings.Count(content[:min(len(content), 2)], "\x00") == 1 {
		return &Error{Path: path, Cause: "seems to be UTF-16 with no byte order mark; save it as UTF-8"}
	}
	return nil
}

// CheckIgnoreFile refuses one in which git, which decodes nothing, would not find an added line.
func CheckIgnoreFile(path string, data []byte) error {
	if _, form := Decode(data); bytes.IndexByte(data, 0) >= 0 || form.lineEnd == "\r" {
		return &Error{Path: path, Cause: "is in UTF-16 or has CR line ends, which git cannot read; save it as UTF-8 with LF line ends"}
	}
	return nil
}

// isWindows1252 is false for UTF-8 with a stray byte, and for the five bytes
// that Windows-1252 lacks, which could not be saved again.
func isWindows1252(data []byte) bool {
	return !utf8.Valid(data) &&
		!bytes.ContainsFunc(data, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }) &&
		!slices.ContainsFunc(data, func(b byte) bool { return charmap.Windows1252.DecodeByte(b) == utf8.RuneError })
}

// formOf is the way back, which the decoder does not tell.
func formOf(data []byte, unmarked encoding.Encoding) Form {
	for _, form := range [...]Form{
		{mark: "\ufeff"},
		{mark: "\xff\xfe", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{mark: "\xfe\xff", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	} {
		if bytes.HasPrefix(data, []byte(form.mark)) {
			return form
		}
	}
	return Form{encoding: unmarked}
}

// Encode saves content in the form that Decode found. Text that Windows-1252
// cannot hold turns the file into UTF-8 rather than lose a character.
func (f Form) Encode(content string) []byte {
	content = strings.ReplaceAll(content, "\n", cmp.Or(f.lineEnd, "\n"))
	encoded, err := cmp.Or(f.encoding, encoding.Nop).NewEncoder().String(content)
	if err != nil {
		return []byte(content)
	}
	return []byte(f.mark + encoded)
}
