package shell

import (
	"slices"
	"testing"
)

func TestRenames(t *testing.T) {
	for line, want := range map[string][]Rename{
		"mv a.go b.go":              {{"a.go", "b.go"}},
		"cd src && git mv a.go lib": {{"src/a.go", "src/lib/a.go"}},
		"mv a b old/":               {{"a", "old/a"}, {"b", "old/b"}},
		"mv *.go $TARGET":           nil,
	} {
		if got := Parse(line).Renames; !slices.Equal(got, want) {
			t.Errorf("%q renames %v, want %v", line, got, want)
		}
	}
}
