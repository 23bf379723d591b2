package userfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var savedForms = map[string]string{
	"plain":        "é…\nb\n",
	"BOM and CRLF": "\ufeffé…\r\nb\r\n",
	"mixed ends":   "é…\r\nb\n",
	"CR":           "é…\rb\r",
	"UTF-16LE":     "\xff\xfe\xe9\x00\x26\x20\r\x00\n\x00b\x00\r\x00\n\x00",
	"UTF-16BE":     "\xfe\xff\x00\xe9\x20\x26\x00\n\x00b\x00\n",
}

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryFormReadsAlike(t *testing.T) {
	for name, form := range savedForms {
		if content, err := Read(saved(t, form)); err != nil || content != savedForms["plain"] {
			t.Errorf("%s reads as %q, %v", name, content, err)
		}
	}
}

func TestAnEditLeavesOtherBytes(t *testing.T) {
	for before, want := range map[string]string{
		"a\r\nb\r\n":           "a\r\nb\r\né\r\n",
		"a\r\nb\n":             "a\r\nb\né\n",
		"caf\xe9 \x81\n":       "caf\xe9 \x81\né\n",
		"\ufeffa stray \xff\n": "\ufeffa stray \xff\né\n",
		"\xff\xfea\x00\n\x00":  "\xff\xfea\x00\n\x00\xe9\x00\n\x00",
	} {
		content, form := Edit([]byte(before))
		if got := string(form.Encode(content + "é\n")); got != want {
			t.Errorf("%q with a line added is %q", before, got)
		}
	}
}

func TestAFileInAnotherEncodingIsToldToBeUTF8(t *testing.T) {
	for _, content := range []string{"{\x00}\x00", "\x00{\x00}", "// caf\xe9\n{}", "{\x93a\x94: 1}"} {
		if _, err := ReadJSON(saved(t, content)); err == nil || !strings.HasSuffix(err.Error(), "save it as UTF-8") {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, saved := range savedForms {
		f.Add([]byte(saved))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		content, form := Edit(data)
		if form.encoding == nil && string(form.Encode(content)) != string(data) {
			t.Errorf("%q saves as %q", data, form.Encode(content))
		}
		if err := CheckNesting("file", content); err != nil && strings.Count(content, "[")+strings.Count(content, "{") <= maxNesting {
			t.Errorf("%q: %v", content, err)
		}
	})
}
