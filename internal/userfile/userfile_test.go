package userfile

import (
	"bytes"
	"strings"
	"testing"
)

var savedForms = map[string]string{
	"plain":        "é…\nb\n",
	"BOM and CRLF": "\ufeffé…\r\nb\r\n",
	"CR":           "é…\rb\r",
	"UTF-16LE":     "\xff\xfe\xe9\x00\x26\x20\r\x00\n\x00b\x00\r\x00\n\x00",
	"UTF-16BE":     "\xfe\xff\x00\xe9\x20\x26\x00\n\x00b\x00\n",
	"Windows-1252": "\xe9\x85\r\nb\r\n",
}

func TestEveryFormReadsAlikeAndSavesBack(t *testing.T) {
	for name, saved := range savedForms {
		content, form := Decode([]byte(saved))
		if content != savedForms["plain"] || !bytes.Equal(form.Encode(content), []byte(saved)) {
			t.Errorf("%s reads as %q and saves as %q", name, content, form.Encode(content))
		}
	}
	for _, odd := range []string{"caf\xe9 \x81\x9d\n", "é and a stray \xff\n", "\ufeffa stray \xff\n"} {
		content, form := Decode([]byte(odd))
		if string(form.Encode(content)) != odd {
			t.Errorf("%q saves as %q", odd, form.Encode(content))
		}
	}
	_, legacy := Decode([]byte(savedForms["Windows-1252"]))
	if got := string(legacy.Encode("日本")); got != "日本" {
		t.Errorf("text beyond Windows-1252 is saved as %q", got)
	}
}

func FuzzDecode(f *testing.F) {
	for _, saved := range savedForms {
		f.Add([]byte(saved))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		content, _ := Decode(data)
		if strings.Contains(content, "\r") {
			t.Errorf("%q reads as %q", data, content)
		}
		if err := CheckNesting("file", content); err != nil && strings.Count(content, "[")+strings.Count(content, "{") <= maxNesting {
			t.Errorf("%q: %v", content, err)
		}
	})
}
