package git

import (
	"slices"
	"strings"
	"testing"
)

func TestManyPatchesAreEachWhatOneWouldBe(t *testing.T) {
	long := strings.Repeat("a line that stays\n", 20_000) // longer than a pipe's buffer
	sides := [][2]map[string]string{
		{{"a": "1\n"}, {"a": "2"}},
		{{}, {}},
		{{"old": long}, {"dir/new \"é\"\n": long + "more\n"}},
		{{"same": "x"}, {"same": "x"}},
		{{"gone": long}, {"gone/inside": "\x00coco\x00\n", "late": long[:9000] + "\n\x00coco\x00\n"}},
		{{}, {}},
	}
	pair := func(at int) (before, after []PatchFile) {
		for path, content := range sides[at][0] {
			before = append(before, PatchFile{path, Regular, []byte(content)})
		}
		for path, content := range sides[at][1] {
			after = append(after, PatchFile{path, Regular, []byte(content)})
		}
		return before, after
	}
	var got, want []string
	for at := range sides {
		before, after := pair(at)
		patch, err := Patch(t.TempDir(), before, after)
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, patch)
	}
	err := Patches(t.TempDir(), len(sides), pair, func(_ int, patch string) { got = append(got, patch) })
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%v\n%.400q\nwant\n%.400q", err, got, want)
	}
	if !strings.HasPrefix(want[0], "diff --git a/a b/a\n") || !strings.HasSuffix(want[0], "+2\n\\ No newline at end of file\n") || want[1] != "" {
		t.Errorf("the first two diffs are %q", want[:2])
	}
}
