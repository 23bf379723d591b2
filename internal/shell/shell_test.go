package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestEffect(t *testing.T) {
	for want, lines := range map[Effect][]string{
		Looks: {
			"", "ls", `grep -E "a|b>" x | head`, "git -C sub --no-pager log", "gh run view 7", "LC_ALL=C cat a 2>&1", "sed -n '1,2p;5p' a",
			"git status && ls -la 2>/dev/null | head", "find . -name '*.go' | xargs wc -l", `echo "$(pwd)"`, "sort -u a | uniq -c",
			"sed -n '/func a/,/^}/p' a.go", "sed 's/a/b/g' a", `awk '{print $1}' a`, `bash -lc "cat a"`, "git stash list", "timeout 5 cat a",
			`for f in *.go; do head -3 "$f"; done`, "cat <<'EOF'\n$(make)\nEOF", "command -v go", "git branch -a",
		},
		Builds: {"go test ./... | tail", "cd web && CI=1 npm test", "pnpm run test", "uv run pytest -q", "python3 -m pytest", "cargo check", "npx tsc --noEmit"},
		Writes: {
			"make test", "gofmt -w .", "go generate", "go test -update", "UPDATE_EXPECT=1 cargo test", "npx jest -u", "cargo clippy --fix",
			"go test >out.txt", ">dir/ls", "npm install test", "python3 fmt.py", "git -C sub checkout x", "git -C", "gh pr checkout 7", "git commit -m x",
			`echo "$(make)"`, `echo \"; make; echo \"`, `echo "it's" > a`, "ls # don't\nmake # it's", "cat <<EOF\n$(make)\nEOF", "diff <(make) a", "echo `make`",
			"git add .", "git stash", "git stash -m list", "git branch -m new", "git diff --output=a", "git -c core.pager=make log", "git fetch", "GIT_EXTERNAL_DIFF=x git diff",
			"sort -o a a", "sort -uo a a", "sort --output=a a", "uniq a b", "tree -o a", "find . -delete", `find . -exec rm {} \;`, "find . $ACTION", `find . -\delete`, "find . -{delete,print}",
			"sed -n -i 1p a.go", "sed -ni 1p a", "sed -n '1w b' a", "sed 's/a/b/w c' a", "sed 's/a/b/e' a", "sed -f script a", `sed -n "$script" a`, "sed 's/[/]/p/w b' a",
			`awk '{print > "b"}' a`, `awk 'BEGIN{system("make")}'`, "awk -i inplace 1 a", "ls | xargs rm", "ls | xargs sed -n 1p", "ls | tee a", "rg --pre make a",
			"ls >> a", "ls &> a", "ls >| a", "ls >&a", "cat <> a", "{ ls; } > a", "./ls", "PATH=. ls", "env PATH=. ls", "$EDITOR a", "ls() { make; }; ls", "eval ls", "npx ls",
			`bash -c "rm a"`, `bash -c "ls $x"`, "echo ${x:-$(make)}", "coco recover restore", "coco undo", "sed -\\i s/a/b/ a",
			"Get-Content a | Set-Content b", "ls | % { rm $_ }", "echo @(rm a)", "ls (rm a)", `ls "C:\a\"; rm b; ls "C:\c\"`, "echo 'unclosed",
		},
	} {
		for _, line := range lines {
			if got := Parse(line).Effect; got != want {
				t.Errorf("%q has effect %d, want %d", line, got, want)
			}
		}
	}
}

func TestFlags(t *testing.T) {
	for name, c := range map[string]struct {
		of      func(Command) bool
		yes, no []string
	}{
		"Background": {
			func(c Command) bool { return c.Background },
			[]string{"npm run watch &", "(make gen &) ; ls", "make gen >log 2>&1 & sleep 1"},
			[]string{"make a && make b &> log", "curl 'http://a/?b=1&c=2'"},
		},
		"BypassesHooks": {
			func(c Command) bool { return c.BypassesHooks },
			[]string{"git commit -nm a", "git push --no-verify", "HUSKY=0 git commit", "export SKIP=lint; git commit", "git -c core.hooksPath=/dev/null merge a"},
			[]string{"git commit -m -n", "git commit -mnew", "git push -n", "HUSKY=0 git add .", "HUSKY=1 git commit"},
		},
		"OnlyUpkeep": {
			func(c Command) bool { return c.OnlyUpkeep },
			[]string{"npm ci && npm test > log", "./gradlew clean build", "make all test"},
			[]string{"ls", "make clean test", "npm test; rm a", "npx jest -u"},
		},
		"InPlace": {func(c Command) bool { return c.InPlace }, []string{"sed -i s/a/b/ a", "perl -pi -e 1 a"}, []string{"sed s/a/b/ a > b"}},
		"Polls":   {func(c Command) bool { return c.Polls }, []string{"sleep 5 && curl a", "gh pr checks 7", "tail -3 log"}, []string{"go test | tail -3", "gh pr view"}},
		"Commits": {func(c Command) bool { return c.Commits }, []string{"git add . && git -C a commit -m x"}, []string{"echo git commit", "git commit --dry-run"}},
		"Destroys": {
			func(c Command) bool { return c.Destroys },
			[]string{"git reset --hard", "git checkout -- .", "git checkout a.go", "git restore a", "git clean -fd", "git stash", "cd a && sudo rm -rf b", `sh -c "git stash drop"`},
			[]string{"git reset HEAD~", "git checkout -b fix", "git restore --staged a", "git clean -n", "git stash pop", "echo rm -rf a"},
		},
	} {
		for _, line := range slices.Concat(c.yes, c.no) {
			if got := c.of(Parse(line)); got != slices.Contains(c.yes, line) {
				t.Errorf("%q: %s is %v", line, name, got)
			}
		}
	}
}

func TestFiles(t *testing.T) {
	for _, c := range []struct{ line, shows, writes string }{
		{"cat a 'b c' | head -n 5", "a,b c", ""},
		{"cd web && sed -n 1,20p src/a.ts; (cd lib; tail -3 b); nl -ba /c", "web/src/a.ts,web/lib/b,/c", ""},
		{`cat *.go "$f" ~/a; cd "$d"; cat b`, "", ""},
		{"cat a; make", "", ""},
		{"cd web && cat > a.ts <<'EOF'\nx > y\nEOF", "", "web/a.ts"},
		{"sed -i '' 's/a/b/' a b; sed -i.bak -e 1d c; perl -pi -e 's/a/b/' d", "", "a,b,c,d"},
		{"echo x | tee -a a >/dev/null; cp b c; mv d e", "", "a,c,d,e"},
	} {
		got := Parse(c.line)
		if strings.Join(got.Shows, ",") != c.shows || strings.Join(got.Writes, ",") != c.writes {
			t.Errorf("%q shows %q and writes %q", c.line, got.Shows, got.Writes)
		}
	}
}

func TestRemovesAndMoves(t *testing.T) {
	got := Parse(`cd web && rm -rf dist *.log "$x"; git rm -q old.ts; git mv a b lib; mv /c d`)
	if strings.Join(got.Removes, ",") != "web/dist,web/*.log,web/old.ts" || strings.Join(got.Moves, ",") != "web/a,web/b,/c" {
		t.Errorf("removes %q and moves %q", got.Removes, got.Moves)
	}
}

func TestName(t *testing.T) {
	for line, want := range map[string]string{
		"cd a && X=1 go test ./... | tail": "go test",
		"# look\n/usr/bin/git -C a status": "git status",
		"grep needle a":                    "grep",
		"Get-Item (a)":                     "Get-Item",
	} {
		if got := Parse(line).Name; got != want {
			t.Errorf("%q is named %q, want %q", line, got, want)
		}
	}
}

func TestTextIsEqualForTheSameCommand(t *testing.T) {
	if got := Parse("# Once more\ngo  test \\\n  ./... 2>&1 | tail").Text; got != "go test ./... | tail" {
		t.Errorf("got %q", got)
	}
}

func TestEndlessLinesAreUnknown(t *testing.T) {
	for _, unit := range []string{"(", "$(", "ls&&", "ls|", "ls;", "{ ", `"$(`, "${a:-", "$((", "if ls; then "} {
		for _, size := range []int{maxLineBytes - 2, 1 << 20} {
			got := Parse(strings.Repeat(unit, size/len(unit)) + "ls")
			if got.Known || got.Effect != Writes || len(got.Text) > 2*maxTextChars {
				t.Errorf("%d bytes of %q: known %v, effect %d, %d bytes of text", size, unit, got.Known, got.Effect, len(got.Text))
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("cd a && timeout 5 npx jest -t 'b' 2>&1 | tail", "1 failed")
	f.Add("git commit -m x; sed -n 1p a", "[main 1234567] x")
	f.Fuzz(func(t *testing.T, line, output string) {
		command := Parse(line)
		if command.Effect == Looks && (!command.Known || command.Destroys || command.Commits || len(command.Writes) > 0) {
			t.Errorf("%q only looks, yet is %+v", line, command)
		}
		if result := command.Result(true, output, "/repo"); result.Failed != (result.Cause != 0) {
			t.Errorf("%q gives %+v", output, result)
		}
	})
}
