package watch

import (
	"slices"
	"strings"
)

// parseLog reads a log's observations, and counts the lines that are neither
// one nor Markdown around them.
func parseLog(content string) (seen []Observation, damaged int) {
	inFrontmatter := false
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		observation, ok := parseLine(line)
		switch {
		case ok:
			seen, inFrontmatter = append(seen, observation), false
		case line == "---":
			inFrontmatter = !inFrontmatter && len(seen) == 0
		case inFrontmatter, line == "", line[0] == '#', strings.HasPrefix(line, "```"), strings.HasPrefix(line, "<!--"):
		default:
			damaged++
		}
	}
	return seen, damaged
}

func format(seen []Observation) string {
	var lines strings.Builder
	for _, observation := range seen {
		lines.WriteString(observation.line() + "\n")
	}
	return lines.String()
}

func revise(seen []Observation, revisions []revision) []Observation {
	for _, change := range revisions {
		at := slices.IndexFunc(seen, func(observation Observation) bool { return observation.line() == change.from })
		switch {
		case at < 0:
		case change.to == nil:
			seen = slices.Delete(seen, at, at+1)
		default:
			seen[at] = *change.to
		}
	}
	return seen
}
