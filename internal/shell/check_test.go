package shell

import (
	"fmt"
	"strings"
	"testing"

	"coco/internal/text"
)

func TestChecksAreKnownThroughFlagsAndWrappers(t *testing.T) {
	for want, lines := range map[string][]string{
		"unittest": {
			"python3 -B -m unittest", "python3.12 -Bm unittest", "python -W error -X dev -munittest", "py -3 -m unittest", "pypy3 -u -m unittest",
			"python -m coverage run --source app -m unittest", "uv --directory api run --env-file .env python -I -m unittest",
		},
		"pytest": {
			"uv run -m pytest -q", "poetry -C api run pytest", "env -u A B=1 timeout -k 5 60 .venv/bin/pytest", "conda run -n ml pytest",
			"/usr/bin/time -v nice -n 5 pytest", "doppler run -- pytest", "nix develop -c pytest", "mise exec python -- pytest", `bash -lc 'cd api && pytest'`,
		},
		"jest": {
			"npx -y jest@29", "node --experimental-vm-modules node_modules/jest/bin/jest.js", "node node_modules/.bin/jest", "npm exec -- jest",
			"cross-env NODE_ENV=test nyc -r text jest", "pnpm --filter web exec jest", "dotenv -e .env -- jest",
		},
		"phpunit":                             {"php -d memory_limit=1G vendor/bin/phpunit"},
		"cargo test":                          {"rustup run stable cargo test", "rtk test cargo test"},
		"python -W ignore manage.py test":     {"python -W ignore manage.py test"},
		"manage.py test":                      {"./manage.py test"},
		"ruby -I test test/user_test.rb":      {"bundle exec ruby -I test test/user_test.rb"},
		"npm t":                               {"corepack npm t"},
		"docker compose exec -T web pytest a": {"docker compose exec -T web pytest a"},
		"docker run img sh -c npm test":       {"docker run img sh -c 'npm test'"},
		"": {
			"python -c 'import a' -m pytest", "python app.py -m pytest", "python -m http.server", "uv add pytest", "command -v pytest", "docker run test",
			"mise run deploy -- pytest", "node bin/serve.js", "npx jest --version", "docker exec web ls test", "python manage.py migrate",
		},
	} {
		for _, line := range lines {
			if got := Parse(line).Check; got != want {
				t.Errorf("%s\n got %q\nwant %q", line, got, want)
			}
		}
	}
}

func TestEveryWrapperIsSeenThrough(t *testing.T) {
	for _, w := range wrappers {
		verbs := strings.Split(string(w.verbs), " ")
		flags := strings.Join(mapped(strings.Fields(string(w.valued)), func(flag string) string { return flag + " value" }), " ")
		for name := range strings.FieldsSeq(string(w.programs)) {
			for _, verb := range verbs {
				start := "'" + name + "' " + verb + " " + flags + strings.Repeat(" own", w.operands)
				if got := Parse(start + " pytest a").Check; got != "pytest a" {
					t.Errorf("%s starts %q", start, got)
				}
				if got := Parse(start + " cat a").Effect; (got == Looks) != w.transparent && name != "env" {
					t.Errorf("%s cat has effect %d", start, got)
				}
				for flag := range strings.FieldsSeq(string(w.folder)) {
					if got := Parse(name + " " + verb + " " + flag + " sub touch a").Writes; first(got) != "sub/a" {
						t.Errorf("%s %s writes %q", name, flag, got)
					}
				}
			}
		}
	}
}

func TestEveryCheckerIsKnown(t *testing.T) {
	for list, arguments := range map[string]string{string(checkers): "", string(toolchains): " test", string(runners): " test"} {
		for name := range strings.FieldsSeq(list) {
			if got := Parse(name + arguments); got.Check != name+arguments || !got.OnlyUpkeep {
				t.Errorf("%s: check %q, only upkeep %v", name, got.Check, got.OnlyUpkeep)
			}
		}
	}
}

func TestWhatACheckProves(t *testing.T) {
	for check, want := range map[string]kind{
		"pytest tests/lint": tests, "make": tests, "docker compose exec web pytest": tests,
		"ruff check": lints, "npm run lint": lints, "cargo check": compiles, "go vet ./...": compiles,
	} {
		if RunsTests(check) != (want == tests) || OnlyLints(check) != (want == lints) {
			t.Errorf("%s: runs tests %v, only lints %v", check, RunsTests(check), OnlyLints(check))
		}
	}
}

func TestEveryListedProgramIsKnown(t *testing.T) {
	for _, list := range []struct {
		names text.Words
		line  string
		holds func(Command) bool
	}{
		{plainLookers, "%s a", func(c Command) bool { return c.Effect == Looks }},
		{formatters, "%s a", func(c Command) bool { return c.Formats }},
		{fixers, "%s --fix a", func(c Command) bool { return c.Formats }},
		{formatTasks, "npm run %s", func(c Command) bool { return c.Formats }},
		{packageManagers, "%s install", func(c Command) bool { return c.Installs && c.OnlyUpkeep }},
		{installTasks, "npm %s", func(c Command) bool { return c.Installs }},
		{checkWords, "make %s", func(c Command) bool { return c.Check != "" }},
		{choreWords, "make test-%s", func(c Command) bool { return c.Check == "" }},
		{separators, "%s run-it -- pytest", func(c Command) bool { return c.Check == "pytest" }},
		{containerTools, "%s exec web pytest", func(c Command) bool { return c.Check != "" }},
		{databaseClients, "%s 'DROP TABLE a'", func(c Command) bool { return first(c.Beyond) == serverDatabase }},
		{shells, "%s -c ls", func(c Command) bool { return c.Effect == Looks }},
		{pureMethods, "Write-Host $a.%s()", func(c Command) bool { return c.Effect == Looks }},
		{blockKeywords, "Get-Item a; %s { Remove-Item a }", func(c Command) bool { return c.Known && c.Destroys }},
	} {
		for name := range strings.FieldsSeq(string(list.names)) {
			if line := fmt.Sprintf(list.line, name); !list.holds(Parse(line)) {
				t.Errorf("%s is not known for what it is", line)
			}
		}
	}
}
