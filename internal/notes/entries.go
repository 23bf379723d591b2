package notes

import (
	"slices"
	"strings"
	"unicode"
)

// identity is what two spellings of one entry have in common.
func identity(entry string) string {
	plain := strings.Map(func(r rune) rune {
		switch r {
		case '"', '\'', '`', '*', '“', '”', '‘', '’':
			return -1
		}
		return unicode.ToLower(r)
	}, entry)
	return strings.Trim(strings.Join(strings.Fields(plain), " "), "._ ")
}

// distinct returns the entries that repeat no earlier one.
func distinct(entries []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, entry := range entries {
		key := identity(entry)
		if !seen[key] {
			kept, seen[key] = append(kept, entry), true
		}
	}
	return kept
}

// lacking returns the candidates that the entries do not have. Failing an exact
// match, an entry stands for one candidate with the same first part, as the two
// files may give different details after it.
func lacking(entries, candidates []string) []string {
	exact := map[string]bool{}
	for _, candidate := range candidates {
		exact[identity(candidate)] = false
	}
	spare := map[string]int{}
	for _, entry := range entries {
		if _, wanted := exact[identity(entry)]; wanted {
			exact[identity(entry)] = true
		} else {
			spare[identity(leadingPart(entry))]++
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		if exact[identity(candidate)] {
			return true
		}
		lead := identity(leadingPart(candidate))
		spare[lead]--
		return spare[lead] >= 0
	})
}

func leadingPart(entry string) string {
	first, _, _ := strings.Cut(entry, partSeparator)
	return first
}

// joined adds to a list, as entries, the texts that it lacks.
func joined(entries []string, texts ...string) []string {
	if len(texts) == 0 {
		return entries
	}
	all := slices.Clone(entries)
	for _, written := range texts {
		all = append(all, asEntry(written))
	}
	return distinct(all)
}
