package report

import (
	"fmt"
	"slices"
	"testing"
)

func TestMovesComeToWhatIsDifferentAtTheEnd(t *testing.T) {
	for _, c := range []struct {
		moves []Move
		want  string // added, deleted, renamed and edited
	}{
		{[]Move{{"", "a"}, {"a", "a"}}, "[a] [] [] []"},
		{[]Move{{"a", "a"}, {"a", ""}}, "[] [a] [] []"},
		{[]Move{{"", "a"}, {"a", ""}}, "[] [] [] []"},
		{[]Move{{"a", ""}, {"", "a"}}, "[] [] [] [a]"},
		{[]Move{{"a", ""}, {"a", "a"}}, "[] [] [] [a]"},
		{[]Move{{"a", "b"}, {"b", "c"}}, "[] [] [{a c}] []"},
		{[]Move{{"a", "b"}, {"b", "a"}}, "[] [] [] [a]"},
		{[]Move{{"a", "b"}, {"b", ""}}, "[] [a] [] []"},
		{[]Move{{"", "b"}, {"b", "a"}}, "[a] [] [] []"},
		{[]Move{{"a", "a"}, {"", "b"}, {"b", "a"}}, "[] [] [] [a]"},
		{nil, "[] [] [] [a]"},
	} {
		r := Report{Files: []string{"a"}}
		r.sortFiles(c.moves)
		if got := fmt.Sprint(r.Added, r.Deleted, r.Renamed, r.Edited); got != c.want {
			t.Errorf("%v came to %s, want %s", c.moves, got, c.want)
		}
	}
}

func TestRuleNamesAFileOnlyWhereItSaysSo(t *testing.T) {
	for _, c := range []struct {
		rule, file string
		want       bool
	}{
		{"Never touch db/schema.sql.", "db/schema.sql", true},
		{"Do not edit `vendor`", "web/vendor/x.js", true},
		{"Leave the migrations folder alone", "db/migrations/1.sql", true},
		{"Don't change *.lock, ever", "web/yarn.lock", true},
		{"Never edit the Makefile", "Makefile", true},
		{"Keep the README short", "README.md", true},
		{"不要修改config.yaml文件", "app/config.yaml", true},
		{"Always run the tests", "tests/a.py", false},
		{"Never touch schema.sql", "old_schema.sql", false},
		{"Always run go test ./...", "a.go", false},
		{"* Never push", "a.go", false},
	} {
		got := slices.ContainsFunc(namesIn(c.rule), func(name string) bool { return covers(name, c.file) })
		if got != c.want {
			t.Errorf("%q names %s: %v, want %v", c.rule, c.file, got, c.want)
		}
	}
}
