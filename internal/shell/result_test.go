package shell

import "testing"

func TestCheck(t *testing.T) {
	for line, want := range map[string]string{
		"cd api && CI=1 timeout 60 go test -v -count=1 ./... 2>&1 | tail -20": "go test ./...",
		"go build ./... && go vet ./... > /tmp/log":                           "go build ./... && go vet ./...",
		"uv run --with x python -m pytest -q tests/a.py":                      "pytest tests/a.py",
		"pnpm --filter web run test:unit":                                     "pnpm --filter web run test:unit",
		"npx -y tsc --noEmit | head":                                          "tsc --noEmit",
		"./gradlew :app:compileDebugKotlin":                                   "gradlew :app:compileDebugKotlin",
		"mvn -q clean install":                                                "mvn clean install",
		`bash -lc "cargo +nightly clippy"`:                                    "cargo +nightly clippy",
		"./scripts/run_tests.sh":                                              "run_tests.sh",
		`dotnet build src\App.sln`:                                            `dotnet build src\App.sln`,
		"make":                                                                "make",
	} {
		if got := Parse(line).Check; got != want {
			t.Errorf("%q runs the check %q, want %q", line, got, want)
		}
	}
	for _, line := range []string{
		"npm ci", "npm install test", "npm run dev", "npm run test:watch", "make clean", "go run ./test", "tsc --version", "grep -r pytest .",
		"git commit -m 'go test'", "go test ./... &", "bash start-test.sh", "cat <<EOF\nnpm test\nEOF",
	} {
		if got := Parse(line).Check; got != "" {
			t.Errorf("%q runs the check %q", line, got)
		}
	}
}

func TestAPrintedFailureCountsBehindAPipe(t *testing.T) {
	check := Parse("make test 2>&1 | tail")
	for _, output := range []string{
		"--- FAIL: TestA (0.00s)", "FAIL\tapp [build failed]", "./a.go:3:2: undefined: x", "[lint:go] 2 issues:", "make[1]: *** [Makefile:3: test] Error 1",
		"error[E0425]: cannot find value", "test result: FAILED. 3 passed; 1 failed; 0 ignored", "error: could not compile `app`",
		"===== 1 failed, 7 passed in 0.12s =====", "== 1 error in 0.3s ==", "FAILED (failures=1)", "Found 2 errors in 1 file (checked 9 source files)", "a.py:3: error: bad type",
		"Tests:       1 failed, 2 passed, 3 total", "\x1b[31m Test Files  1 failed | 2 passed (3)\x1b[0m", "  2 failing", " 1 fail", "# fail 2", "web:test: FAIL a.test.ts",
		"a.ts(3,1): error TS2304: Cannot find name", "a.ts:3:1 - error TS2304: x", "✖ 3 problems (1 error, 2 warnings)", "  3:1  error  'x' is unused  no-unused-vars",
		`error: script "test" exited with code 1`, " ELIFECYCLE  Command failed.", "error: Recipe `test` failed on line 2",
		"BUILD FAILED in 3s", "[INFO] BUILD FAILURE", "[ERROR] Tests run: 4, Failures: 1, Errors: 0", "12 tests completed, 1 failed",
		"A.cs(3,5): error CS1002: ; expected", "    2 Error(s)", "Failed!  - Failed: 1, Passed: 3", "a.c:3:1: error: expected", "7 examples, 1 failure",
		"❌ Failed: 10", "sh: 1: vitest: not found", "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 0",
	} {
		if !check.Result(false, output, "").Failed {
			t.Errorf("%q was taken for a pass", output)
		}
	}
	for _, output := range []string{
		"", "ok\tapp\t0.1s", "    a_test.go:12: error: expected in this test", "0 issues.", "test result: ok. 4 passed; 0 failed", "7 passed, 1 xfailed in 0.1s", " 0 fail", "# fail 0",
		"✖ 4 problems (0 errors, 4 warnings)", "Tests run: 4, Failures: 0, Errors: 0", "    0 Error(s)", "[pool] Task 3 failed: retrying", "error: database is down, as the test wants",
		"✓ retries after 3 failures", "✓ 404 error page", "12:00:01 error connecting", "a.c:3:1: warning: unused", "not ok 3 # TODO later",
	} {
		if check.Result(false, output, "").Failed {
			t.Errorf("%q was taken for a failure", output)
		}
	}
}

func TestExitStatus(t *testing.T) {
	for _, c := range []struct {
		line, output        string
		exitedBadly, failed bool
	}{
		{"grep -r needle .", "Exit code 1", true, false},
		{"grep error a && grep b a", "error: x is here", false, false},
		{"grep Error a && grep b a", "throw Error", true, false},
		{"git diff --exit-code", "-a\n+b", true, false},
		{"go test ./... | grep FAIL", "", true, false},
		{"gh pr checks 7", "build\tpending\t0", true, false},
		{"./serve", "listening ^C", true, false},
		{"npm run dev:web", "ready on port 3000", true, false},
		{"npm run dev", "Error: port in use", true, true},
		{"cat old.log", "--- FAIL: TestA", false, false},
		{"gh pr checks 7", "build\tpending\nlint\tfail", true, true},
		{"grep a missing", "grep: missing: No such file or directory", true, true},
		{"go test ./...", "", true, true},
		{"grep -q a b && ./deploy", "", true, true},
		{"python3 a.py 2>&1 | tail", "  File \"a.py\", line 1\nKeyError: 0", false, true},
		{"Get-Item (a)", "no", true, true},
	} {
		if got := Parse(c.line).Result(c.exitedBadly, c.output, ""); got.Failed != c.failed {
			t.Errorf("%q with %q: failed is %v", c.line, c.output, got.Failed)
		}
	}
}

func TestAFailureIsToldByTheLinesThatNameIt(t *testing.T) {
	got := Parse("go test").Result(true, "Exit code 1\nlog: error handler set\n1\n2\n3\n4\n--- FAIL: TestA\n    a_test.go:3: want 2\nFAIL", "")
	if got.Line != "--- FAIL: TestA" || got.Gist != "log: error handler set | --- FAIL: TestA | a_test.go:3: want 2 | FAIL" {
		t.Errorf("line %q, gist %q", got.Line, got.Gist)
	}
}

func TestReportedCommit(t *testing.T) {
	const output = "[lint] ok\n[main (root-commit) 1a2b3c4] Add [the] list\n 1 file changed"
	if got := Parse("git commit -m x").Result(false, output, ""); got.Commit != "1a2b3c4" || got.Subject != "Add [the] list" {
		t.Errorf("got %+v", got)
	}
	if got := Parse("cat log").Result(false, output, ""); got.Commit != "" {
		t.Errorf("a printed log reported the commit %s", got.Commit)
	}
}

func TestQuote(t *testing.T) {
	for _, word := range []string{"a", "a b", "it's", "$(make)", "a;b"} {
		if got := Parse("cat " + Quote(word)).Shows; len(got) != 1 || got[0] != word {
			t.Errorf("%q came back as %q", word, got)
		}
	}
}

func TestAnErrorThatIsOnlyShown(t *testing.T) {
	for output, want := range map[string]bool{"up\nTypeError: x is null": true, "[ERROR] no route": true, "onError: retry": false, "error: string;": false, "all well": false} {
		if got := Parse("cat a").Result(false, output, ""); got.Erred != want || got.Failed {
			t.Errorf("%q gives %+v", output, got)
		}
	}
}

func TestComparingChecks(t *testing.T) {
	for _, c := range []struct {
		later, earlier  string
		includes, alike bool
	}{
		{"go test ./...", "go test ./api -run Login", true, true},
		{"go test ./api", "go test ./...", false, true},
		{"go build ./... && go test ./...", "go build ./cmd", true, true},
		{"npm run build", "npm test", false, false},
		{"eslint tests/", "tsc", false, false},
		{"npm run lint", "npm test && npm run lint", false, true},
		{"make test", "go test ./api", true, true},
		{"npm test", "npm run test:e2e", false, true},
		{"", "make", false, false},
	} {
		if Includes(c.later, c.earlier) != c.includes || Alike(c.later, c.earlier) != c.alike {
			t.Errorf("%q after %q: includes %v, alike %v", c.later, c.earlier, Includes(c.later, c.earlier), Alike(c.later, c.earlier))
		}
	}
}

func TestAPassThatNobodySawIsUnproved(t *testing.T) {
	for _, c := range []struct {
		line, output string
		unproved     bool
	}{
		{`npm test >/tmp/log 2>&1; echo "exit $?"`, "exit 1", true},
		{`npm test >/tmp/log 2>&1; echo "exit $?"`, "exit 10", true},
		{`npm test >/tmp/log 2>&1; echo "exit $?"`, "exit 0", false},
		{`npm test >/dev/null && echo ok || echo no`, "no", true},
		{`npm test >/dev/null && echo ok || echo no`, "ok", false},
		{`if npm test >/dev/null; then echo yes; fi`, "", true},
		{`cd api; npm test >/dev/null`, "", false},
		{`tsc --noEmit; git status -s`, "", false},
		{`git stash && npm test; git stash pop`, "3 passed", true},
		{`git stash && npm test; git stash pop && npm test`, "3 passed", false},
		{`git checkout main && npm test`, "3 passed", false},
	} {
		if got := Parse(c.line).Result(false, c.output, ""); got.Unproved != c.unproved {
			t.Errorf("%q with %q: unproved is %v", c.line, c.output, got.Unproved)
		}
	}
}
