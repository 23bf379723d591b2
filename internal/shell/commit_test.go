package shell

import "testing"

func TestSubjectIsFoundInTheLine(t *testing.T) {
	for line, want := range map[string]string{
		`git commit -qam "Add export" -m "Why"`:                             "Add export",
		`git commit --message='Add export' --author 'A <a@b>'`:              "Add export",
		"git commit -m \"$(cat <<'EOF'\nAdd export\n\nWhy\nEOF\n)\"":        "Add export",
		"git commit -F - <<EOF\nAdd export\nEOF":                            "Add export",
		`printf 'Add export\n\nWhy' | git -C web commit --file=-`:           "Add export",
		"cat > /tmp/m <<'EOF'\nAdd export\nEOF\ngit commit -qF /tmp/m":      "Add export",
		`echo Add export > m; git commit -m "$(cat m)"`:                     "Add export",
		`what=export; m="Add $what"; git commit -m "$m"`:                    "Add export",
		`git commit -m First && git commit -m Second && git commit --amend`: "Second",
		`git commit -m "Release $(./version)"`:                              "Release …",
		`git commit -m "$MESSAGE"`:                                          "",
		`git cherry-pick -m 1 abc1234`:                                      "",
		`git commit -m "$(cat written-earlier)"`:                            "",
		`git commit -F written-earlier`:                                     "",
	} {
		if got := Parse(line).Subject; got != want {
			t.Errorf("%s\n got %q\nwant %q", line, got, want)
		}
	}
}

func TestCommitIsFoundInTheOutput(t *testing.T) {
	const log = "1a2b3c4 Add export\n5d6e7f8 Start"
	for _, c := range []struct{ line, output, want string }{
		{"git commit -F m", "lint ok\n[main (root-commit) 1a2b3c4] Add export\n 1 file changed", "1a2b3c4 Add export"},
		{"git commit -qF m && git push -q && git log --oneline -n 2", log, "1a2b3c4 Add export"},
		{"git commit -qF m; git log --oneline", log, " "},
		{"git commit -qF m | tail && git log --oneline", log, " "},
		{"git commit -qF m && git log --oneline origin/main", log, " "},
		{"git log --oneline && git commit -qF m", log, " "},
		{"git commit -qm Other && git log --oneline", log, " "},
	} {
		result := Parse(c.line).Result(false, c.output, "")
		if got := result.Commit + " " + result.Subject; got != c.want {
			t.Errorf("%s reports %q, want %q", c.line, got, c.want)
		}
	}
}
