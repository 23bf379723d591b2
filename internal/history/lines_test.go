package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"coco/internal/git"
)

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(14) {
		text.WriteString([]string{"a\n", "b\n", "ab\n", "\n", "c\r\n", "@@ x\n", "a"}[random.IntN(7)])
	}
	return text.String()
}

func TestLineEditsLeadFromOneTextToTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		shared := strings.Repeat("same\n", random.IntN(2)*60)
		before := shared + strings.Repeat(randomText(random), 1+random.IntN(12)) + shared
		after := shared + strings.Repeat(randomText(random), 1+random.IntN(12)) + shared
		lines := slices.Collect(strings.Lines(before))
		for _, edit := range slices.Backward(editsBetween([]byte(before), []byte(after))) {
			lines = slices.Replace(lines, edit.at, edit.at+len(edit.removed), edit.added...)
		}
		if !slices.Equal(lines, slices.Collect(strings.Lines(after))) {
			t.Fatalf("from %q they lead to %q, want %q", before, lines, after)
		}
	}
}

func TestALongDiffIsCountedInFull(t *testing.T) {
	var before, after strings.Builder
	for i := range 400 {
		fmt.Fprintf(&before, "func f%d() {\n}\n", i)
		fmt.Fprintf(&after, "func f%d() {\n}\n}\n", i)
	}
	added, removed := lineChange{edits: editsBetween([]byte(before.String()), []byte(after.String()))}.count()
	if added != 400 || removed != 0 {
		t.Errorf("+%d -%d, want +400 -0", added, removed)
	}
}

func TestAllThePiecesOfGitsHunksLeadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	texts := make([][2][]byte, 300)
	pair := func(at int) (before, after []git.PatchFile) {
		shared := strings.Repeat("same\n", random.IntN(9))
		texts[at] = [2][]byte{[]byte(randomText(random) + shared + randomText(random)), []byte(randomText(random) + shared + randomText(random))}
		return []git.PatchFile{{Path: "f", Mode: git.Regular, Content: texts[at][0]}}, []git.PatchFile{{Path: "f", Mode: git.Regular, Content: texts[at][1]}}
	}
	err := git.Patches(t.TempDir(), len(texts), pair, func(at int, patch string) {
		var edits []git.LineEdit
		for file := range git.ReadPatch(patch) {
			for _, hunk := range file.Hunks {
				for _, piece := range hunk.Split() {
					edits = append(edits, piece.Edits()...)
				}
			}
		}
		if got := withoutEdits(texts[at][0], texts[at][1], edits); string(got) != string(texts[at][0]) {
			t.Errorf("got %q, want %q, from\n%s", got, texts[at][0], patch)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
