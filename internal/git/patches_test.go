package git

import (
	"fmt"
	"io"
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
	var comparisons []Comparison
	var want []string
	for _, pair := range sides {
		var whole [2][]PatchFile
		var named [2][]ComparedFile
		for side, files := range pair {
			for path, content := range files {
				whole[side] = append(whole[side], PatchFile{path, Regular, []byte(content)})
				named[side] = append(named[side], ComparedFile{path, Entry{Mode: Regular, ID: content}})
			}
		}
		patch, err := Patch(t.TempDir(), whole[0], whole[1])
		if err != nil {
			t.Fatal(err)
		}
		comparisons, want = append(comparisons, Comparison{named[0], named[1]}), append(want, patch)
	}
	source := func(ids []string, visit func(int, io.Reader) error) error {
		for at, content := range ids {
			if err := visit(at, strings.NewReader(content)); err != nil {
				return err
			}
		}
		return nil
	}
	var got []string
	err := Patches(t.TempDir(), comparisons, source, func(_ int, patch string) { got = append(got, patch) })
	if err != nil || fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("%v\n%.400q\nwant\n%.400q", err, got, want)
	}
}
