package text

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFormats(t *testing.T) {
	for _, pair := range [][2]string{
		{Clean("a\x1b[1;31mb\x1b]0;title\ac\x1b]8;;x\x1b\\d\r\n\te\u009b\u202ef"), "abcd\n\tef"},
		{Line(" two\n lines "), "two lines"},
		{Path("ünï code"), "ünï code"},
		{Path("a\nb\xff"), `"a\nb\xff"`},
		{Clip("ääääää", 4), "äää…"},
		{ClipMiddle("use the key abcdef0123456789 and no other", 29), "use the key […] other"},
		{ClipWords("use the key abcdef0123456789", 20), "use the key …"},
		{Number(1234567), "1,234,567"},
		{Number(-100), "-100"},
		{Count(1, "file") + ", " + Count(0, "file"), "1 file, 0 files"},
		{Paths([]string{"a", "b", "c"}, 2), "a, b and 1 more"},
		{Wrap("run `coco recover undo` to go back", 20), "run\n`coco recover undo`\nto go back"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add("\x1b[\x1b]\x1b\x9b\xc2\x9b plain", 9)
	f.Fuzz(func(t *testing.T, raw string, limit int) {
		cleaned := Clean(raw)
		if !utf8.ValidString(cleaned) || strings.ContainsFunc(cleaned, func(r rune) bool { return isControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("Clean(%q) = %q", raw, cleaned)
		}
		if limit >= 5 && max(utf8.RuneCountInString(Clip(cleaned, limit)), utf8.RuneCountInString(ClipMiddle(cleaned, limit))) > limit {
			t.Errorf("%q is not cut to %d", cleaned, limit)
		}
	})
}
