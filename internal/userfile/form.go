package userfile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

type encoding int

const (
	plainUTF8 encoding = iota
	littleUTF16
	bigUTF16
	windows1252
)

const byteOrderMark = "\ufeff"

// windows1252High holds the characters of bytes 0x80 to 0x9F; the rest are Latin-1.
const windows1252High = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ"

// Form is the way a file was saved. The zero Form is UTF-8 with LF line ends.
type Form struct {
	encoding encoding
	marked   bool
	lineEnd  string
}

// Decode turns a file's bytes into UTF-8 with LF line ends.
func Decode(data []byte) (string, Form) {
	form := Form{encoding: detect(data)}
	var content string
	switch form.encoding {
	case littleUTF16:
		content = decodeUTF16(data, binary.LittleEndian)
	case bigUTF16:
		content = decodeUTF16(data, binary.BigEndian)
	case windows1252:
		content = decodeWindows1252(data)
	case plainUTF8:
		content = string(data)
	}
	content, form.marked = strings.CutPrefix(content, byteOrderMark)
	if !strings.Contains(content, "\r") {
		return content, form
	}
	if feeds := strings.Count(content, "\n"); feeds == 0 {
		form.lineEnd = "\r"
	} else if 2*strings.Count(content, "\r\n") >= feeds {
		form.lineEnd = "\r\n"
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(content), form
}

// Encode saves content in the form that Decode found. Text that Windows-1252
// cannot hold turns the file into UTF-8 rather than lose a character.
func (f Form) Encode(content string) []byte {
	if f.lineEnd != "" {
		content = strings.ReplaceAll(content, "\n", f.lineEnd)
	}
	if f.marked {
		content = byteOrderMark + content
	}
	switch f.encoding {
	case littleUTF16:
		return encodeUTF16(content, binary.LittleEndian)
	case bigUTF16:
		return encodeUTF16(content, binary.BigEndian)
	case windows1252:
		if data, fits := encodeWindows1252(content); fits {
			return data
		}
	case plainUTF8:
	}
	return []byte(content)
}

func detect(data []byte) encoding {
	wide := len(data) >= 2 && len(data)%2 == 0
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), wide && data[0] != 0 && data[1] == 0:
		return littleUTF16
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), wide && data[0] == 0 && data[1] != 0:
		return bigUTF16
	case utf8.Valid(data) || hasMultibyteUTF8(data):
		return plainUTF8
	default:
		return windows1252
	}
}

// hasMultibyteUTF8 tells a UTF-8 file with a stray byte from a legacy one.
func hasMultibyteUTF8(data []byte) bool {
	return bytes.ContainsFunc(data, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError })
}

func decodeUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

func encodeUTF16(content string, order binary.AppendByteOrder) []byte {
	var data []byte
	for _, unit := range utf16.Encode([]rune(content)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

func decodeWindows1252(data []byte) string {
	high := []rune(windows1252High)
	runes := make([]rune, len(data))
	for i, b := range data {
		runes[i] = rune(b)
		if b >= 0x80 && b < 0xa0 {
			runes[i] = high[b-0x80]
		}
	}
	return string(runes)
}

func encodeWindows1252(content string) (data []byte, fits bool) {
	for _, r := range content {
		switch at := strings.IndexRune(windows1252High, r); {
		case at >= 0:
			data = append(data, byte(0x80+utf8.RuneCountInString(windows1252High[:at])))
		case r < 0x80 || (r >= 0xa0 && r <= 0xff):
			data = append(data, byte(r))
		default:
			return nil, false
		}
	}
	return data, true
}
