package hatch

import (
	"path"
	"slices"
	"strings"

	"coco/internal/agent"
)

// commandsOf splits a command line roughly into commands, and those into words.
// It ignores quoting, which can only make a line look as if it might write.
func commandsOf(line string) [][]string {
	for _, harmless := range [...]string{"2>&1", ">&2", "2>/dev/null", ">/dev/null", "> /dev/null"} {
		line = strings.ReplaceAll(line, harmless, "")
	}
	var commands [][]string
	for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("&;|\n()`", r) }) {
		if words := strings.Fields(part); len(words) > 0 {
			words[0] = path.Base(words[0])
			commands = append(commands, words)
		}
	}
	return commands
}

// mayWrite reports whether a call can change files that it does not name.
func mayWrite(c agent.Call) bool {
	switch c.Kind {
	case agent.Shell:
		return slices.ContainsFunc(commandsOf(c.Command), func(words []string) bool { return !onlyLooks(words) })
	case agent.OtherCall:
		return !isPlanning(c) && containsAny(strings.ToLower(c.Tool), "mcp write edit exec shell patch delete move rename worktree")
	default:
		return false
	}
}

func isPlanning(c agent.Call) bool { return c.ReplacesTodos || len(c.Todos) > 0 }

func onlyLooks(words []string) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
		})
	}
	if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, ">") }) {
		return false
	}
	switch words[0] {
	case "git":
		return len(words) > 1 && among(words[1], "status diff log show blame grep branch ls-files rev-parse add fetch")
	case "coco":
		return !has("recover", "install", "uninstall")
	case "sed":
		return len(words) > 1 && words[1] == "-n" && !has("-i", "--in")
	case "find":
		return !has("-exec", "-ok", "-delete", "-fprint")
	default:
		return among(words[0], "ls cat cd head tail nl grep rg which type stat file test [ diff cmp wc pwd echo printf true false : exit sleep date ps du tree jq cut tr")
	}
}

// inBackground reports whether a command goes on after its call has ended.
func inBackground(c agent.Call) bool {
	detached := strings.NewReplacer("&&", "", ">&", "", "&>", "", "|&", "").Replace
	if strings.Contains(c.Command, "&") && containsAny(strings.ReplaceAll(detached(c.Command)+"\n", "& ", "&\n"), "&\n &)") {
		return true
	}
	return strings.Contains(strings.ReplaceAll(ends(c.Input), " ", ""), `_background":true`) || strings.Contains(ends(c.Output), `"backgroundTaskId":"`)
}

// onlyWaits recognises a pause between two polls.
func onlyWaits(line string) bool {
	return !slices.ContainsFunc(commandsOf(line), func(words []string) bool { return !among(words[0], "sleep wait") })
}

// shownBy returns the arguments of a command line that does nothing but print files.
func shownBy(line string) []string {
	var names []string
	for _, words := range commandsOf(line) {
		if !onlyLooks(words) || words[0] == "cd" {
			return nil
		}
		if !among(words[0], "cat head tail nl sed") {
			continue
		}
		for _, word := range words[1:] {
			if word = strings.Trim(word, `'"`); word != "" && word[0] != '-' {
				names = append(names, word)
			}
		}
	}
	return names[:min(len(names), 20)]
}
