package hatch

import (
	"path"
	"slices"
	"strings"

	"coco/internal/agent"
)

// effect is what a call can do to files that it does not name.
type effect int

const (
	looks  effect = iota // nothing
	tests                // it leaves by-products, such as a report or a lock file
	writes               // anything; so does every command that coco does not know
)

func effectOf(c agent.Call) effect {
	switch tool := strings.ToLower(c.Tool); {
	case c.Kind == agent.Shell:
		return lineEffect(c.Command)
	case c.Kind != agent.OtherCall, isPlanning(c), !containsAny(tool, "mcp write edit exec shell patch delete move rename worktree"):
		return looks
	default:
		// An MCP tool is mcp__server__verb_object.
		parts := strings.Split(tool, "__")
		if verb, _, _ := strings.Cut(parts[len(parts)-1], "_"); parts[0] == "mcp" && among(verb, "get list search read find") {
			return looks
		}
		return writes
	}
}

func isPlanning(c agent.Call) bool { return c.ReplacesTodos || len(c.Todos) > 0 }

func lineEffect(line string) effect {
	most := looks
	for _, words := range commandsOf(line) {
		most = max(most, commandEffect(words))
	}
	if most == tests && containsAny(strings.ToLower(line), "update fix write snapshot bless golden regen record accept") {
		return writes // a flag or a variable can tell a test to rewrite what it expects
	}
	return most
}

func commandEffect(words []string) effect {
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, ">") }):
		return writes
	case onlyLooks(words[0], words[1:]):
		return looks
	case onlyTests(words) && !slices.Contains(words, "-u"):
		return tests
	default:
		return writes
	}
}

func onlyLooks(program string, args []string) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
		})
	}
	switch program {
	case "git":
		for len(args) > 1 && (args[0] == "-C" || args[0] == "--no-pager") {
			if args[0] == "-C" {
				args = args[1:]
			}
			args = args[1:]
		}
		return len(args) > 0 && among(args[0], "status diff log show blame grep branch ls-files rev-parse add fetch")
	case "gh", "glab":
		return len(args) > 1 && among(args[1], "view list checks diff status watch")
	case "coco":
		return !has("recover", "install", "uninstall")
	case "sed":
		return len(args) > 0 && args[0] == "-n" && !has("-i", "--in")
	case "find":
		return !has("-exec", "-ok", "-delete", "-fprint")
	default:
		return among(program, "ls cat cd head tail nl grep rg which type stat file test [ diff cmp wc pwd echo printf true false : exit sleep date ps du tree jq cut tr")
	}
}

// onlyTests leaves out make and its like, whose test target often formats or generates first.
func onlyTests(words []string) bool {
	for len(words) > 1 && among(words[0], "npx uv poetry run python python3 -m") {
		words = words[1:]
	}
	switch args := words[1:]; words[0] {
	case "go", "cargo":
		return len(args) > 0 && among(args[0], "test vet build check clippy")
	case "npm", "pnpm", "yarn", "bun":
		return slices.Contains(args[:min(len(args), 2)], "test") && among(args[0], "test run")
	default:
		return among(words[0], "pytest unittest mypy jest vitest rspec")
	}
}

// isByProduct reports whether a run of tests or a compiler may have written a file.
func isByProduct(name string) bool {
	name = strings.ToLower(name)
	ext := strings.TrimPrefix(path.Ext(name), ".")
	return ext == "" || among(ext, "log out lock sum snap xml json html info csv db") ||
		containsAny(path.Base(name), "generated .gen. _gen. .pb. output result report") ||
		slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
			return among(folder, "dist build target out output coverage testdata fixtures generated tmp log logs")
		})
}
