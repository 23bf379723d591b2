package userfile

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const saveAsUTF8 = "is not UTF-8 text; save it as UTF-8"

// Decode follows a byte order mark. Without one the bytes pass through as they are.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // none of its decoders refuses anything
	return string(decoded)
}

// Form is the way back from an edited text to a file's bytes. The zero Form is UTF-8 with LF line ends.
type Form struct {
	mark     string            // the byte order mark
	encoding encoding.Encoding // nil leaves the bytes as they are
	crlf     bool
}

// Edit returns a file's text for changing. Encoding that text again gives the same bytes,
// so CRLF line ends become LF only where the file has no other kind.
func Edit(data []byte) (string, Form) {
	content, form := Decode(data), markedForm(data)
	form.crlf = strings.Contains(content, "\r\n") && strings.Count(content, "\r\n") == strings.Count(content, "\n")
	if form.crlf {
		content = strings.ReplaceAll(content, "\r\n", "\n")
	}
	return content, form
}

func markedForm(data []byte) Form {
	for _, form := range [...]Form{
		{mark: "\ufeff"},
		{mark: "\xff\xfe", encoding: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{mark: "\xfe\xff", encoding: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	} {
		if bytes.HasPrefix(data, []byte(form.mark)) {
			return form
		}
	}
	return Form{}
}

// Encode saves content in the form that Edit found.
func (f Form) Encode(content string) []byte {
	if f.crlf {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	encoded, _ := cmp.Or(f.encoding, encoding.Nop).NewEncoder().String(content) // UTF-16 holds every character
	return []byte(f.mark + encoded)
}

// CheckText refuses content that starts with a NUL byte or has one second. No format here
// does, and a lenient reader, as that of Markdown is, would find nothing in it and not say so.
func CheckText(path, content string) error {
	if strings.Count(content[:min(len(content), 2)], "\x00") == 1 {
		return &Error{Path: path, Cause: saveAsUTF8}
	}
	return nil
}

// CheckIgnoreFile refuses one in which git, which decodes nothing, would not find an added line.
func CheckIgnoreFile(path string, data []byte) error {
	if bytes.IndexByte(data, 0) >= 0 {
		return &Error{Path: path, Cause: saveAsUTF8}
	}
	return nil
}
