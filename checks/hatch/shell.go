package hatch

import (
	"path"
	"slices"
	"strings"

	"coco/internal/agent"
)

// commandsOf splits a command line roughly into commands, and those into words.
// What it gets wrong can only make a line look as if it might write.
func commandsOf(line string) [][]string {
	for _, harmless := range [...]string{"2>&1", ">&2", "2>/dev/null", ">/dev/null", "> /dev/null"} {
		line = strings.ReplaceAll(line, harmless, "")
	}
	var commands [][]string
	for part := range strings.FieldsFuncSeq(withoutQuotedOperators(line), func(r rune) bool { return strings.ContainsRune("&;|\n()`", r) }) {
		if words := strings.Fields(part); len(words) > 0 {
			for len(words) > 1 && (strings.Contains(words[0], "=") || words[0] == "time") && !strings.Contains(words[0], ">") {
				words = words[1:]
			}
			if !strings.Contains(words[0], ">") {
				words[0] = path.Base(words[0])
			}
			commands = append(commands, words)
		}
	}
	return commands
}

// withoutQuotedOperators keeps a pattern such as "a|b" from reading as a pipe.
func withoutQuotedOperators(line string) string {
	if strings.Contains(line, "$(") || strings.ContainsAny(line, "`\n") || strings.Contains(line, `\"`) || strings.Contains(line, `\'`) {
		return line // quotes may nest, or not be quotes
	}
	var quote rune
	return strings.Map(func(r rune) rune {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 && strings.ContainsRune("&;|()>", r):
			return '_'
		}
		return r
	}, line)
}

// inBackground reports whether a command goes on after its call has ended.
func inBackground(c agent.Call) bool {
	if strings.Contains(c.Command, "&") {
		detached := strings.NewReplacer("&&", "", ">&", "", "&>", "", "|&", "").Replace(withoutQuotedOperators(c.Command))
		if containsAny(strings.ReplaceAll(detached+"\n", "& ", "&\n"), "&\n &)") {
			return true
		}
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
		if commandEffect(words) != looks || words[0] == "cd" {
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
