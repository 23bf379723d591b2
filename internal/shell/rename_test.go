package shell

import (
	"slices"
	"testing"
)

func TestSubject(t *testing.T) {
	for line, want := range map[string]string{
		`git commit -m 'Add tax'`:                                       "Add tax",
		`git -C app commit -sam "Add tax" -m "Why"`:                     "Add tax",
		`git commit -m"Add tax"`:                                        "Add tax",
		`git commit --message='Add tax'`:                                "Add tax",
		"git commit -m \"$(cat <<'EOF'\nAdd tax\n\nIt's $5.\nEOF\n)\"":  "Add tax",
		"git add . && git commit -q -F - <<'EOF'\nAdd tax\n\nWhy.\nEOF": "Add tax",
		"git commit -m \"$(cat <<EOF\nRelease $VERSION\nEOF\n)\"":       "",
		`git commit -m "$(cat message.txt)"`:                            "",
		`git commit -F message.txt`:                                     "",
		`git cherry-pick -m 1 abc1234`:                                  "",
	} {
		if got := Parse(line).Subject; got != want {
			t.Errorf("%q has the subject %q, want %q", line, got, want)
		}
	}
}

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
