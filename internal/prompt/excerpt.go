package prompt

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"coco/internal/secret"
	"coco/internal/text"
)

const (
	gap = "[…]"
	// excerptSource is the most of a text that an excerpt is picked from.
	excerptSource = 40000
)

// weight orders the lines of a text; the heaviest are kept first.
type weight int

const (
	filler weight = iota
	plain
	telling
	central
)

// Excerpt cuts a prompt to limit characters. It keeps what the person wrote
// before what they pasted, and of a paste the lines that name an error.
func Excerpt(words string, limit int) string {
	return pickLines(words, limit, func(lines []string) []weight {
		const trouble phrases = "error|fail|panic|exception|fatal|cannot|expected|denied"
		weights := make([]weight, len(lines))
		inCode, errors := false, 0
		for i, line := range lines {
			fence := isFence(line)
			pasted := inCode || fence || isPasted(line)
			inCode = inCode != fence
			lower := strings.ToLower(line)
			switch {
			case i == 0 || (!pasted && (i == 1 || i == len(lines)-1)):
				weights[i] = central
			case errors < 4 && trouble.some(func(word string) bool { return strings.Contains(lower, word) }):
				weights[i] = telling
				errors++
			case !pasted && (isItem(line) || isQuestion(line)):
				weights[i] = telling
			case !pasted:
				weights[i] = plain
			}
		}
		return weights
	})
}

// Answered cuts an agent's message to the part that the prompt replies to: the
// items that it picks by number or letter, the closing question, and then the outline.
func (p Prompt) Answered(message string, limit int) string {
	var choices []string
	for _, word := range strings.FieldsFunc(strings.Join(first(p.opening, 20), " "), isNoLabel) {
		if isChoice(word) || (word == "a" && len(p.opening) <= 3) {
			choices = append(choices, word)
		}
	}
	return pickLines(message, limit, func(lines []string) []weight {
		weights := make([]weight, len(lines))
		inCode, chosen := false, false
		for i, line := range lines {
			fence := isFence(line)
			inCode = inCode != fence
			label := labelOf(line)
			if label != "" || strings.HasPrefix(line, "#") {
				chosen = slices.Contains(choices, label)
			}
			switch {
			case inCode || fence:
			case i == len(lines)-1 || (chosen && label != ""):
				weights[i] = central
			case chosen || i == 0 || i >= len(lines)-4 || (len(choices) == 0 && (label != "" || isItem(line))):
				weights[i] = telling
			default:
				weights[i] = plain
			}
		}
		return weights
	})
}

// Outline cuts an agent's message to its opening, its headings and its close.
func Outline(message string, limit int) string { return Prompt{}.Answered(message, limit) }

func isNoLabel(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'z') && r != '\'' }

// labelOf is the number or letter of a listed item, as in "2.", "**Option B:**" or "| 3 |".
func labelOf(line string) string {
	if strings.HasPrefix(line, "  ") {
		return ""
	}
	start := strings.TrimLeft(strings.ToLower(line[:min(len(line), 32)]), "#*|-( ")
	rest := start
	for _, noun := range [...]string{"option", "approach", "issue", "step", "方案"} {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, noun), " #")
	}
	end := strings.IndexFunc(rest+" ", isNoLabel)
	label := rest[:end]
	isMarked := rest != start || hasPrefix(rest[end:], ". ", ".*", ")", ":", " |", "*", "、")
	if !isMarked || (label != "a" && !isChoice(label)) {
		return ""
	}
	return label
}

// isItem recognises a heading, or a numbered step that is not nested.
func isItem(line string) bool {
	return hasPrefix(line, "# ", "## ", "### ", "**") || labelOf(line) != ""
}

// pickLines keeps the heaviest lines that fit, in their order, and marks the gaps.
func pickLines(whole string, limit int, weigh func(lines []string) []weight) string {
	if utf8.RuneCountInString(whole) <= limit {
		return whole
	}
	lines := distinctLines(whole)
	weights, order := weigh(lines), make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	// Among equals those near either end come first.
	depth := func(i int) int { return min(i, len(lines)-1-i) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(int(weights[b]-weights[a]), depth(a)-depth(b)) })

	kept, room := make([]string, len(lines)), limit-len(gap)
	for _, share := range []int{max(limit/3, 140), limit + 1} { // at first no one line may crowd out the rest
		for _, i := range order {
			had := cost(kept[i])
			allowed := min(share, room+had-cost("."))
			length := utf8.RuneCountInString(lines[i])
			fits := length <= allowed || (allowed >= max(had, 60) && weights[i] > filler)
			if !fits || isFence(lines[i]) || (weights[i] == filler && share <= limit) { // half a fence would swallow what follows
				continue
			}
			kept[i] = clipLine(lines[i], allowed, i == len(lines)-1 || length > 2*limit)
			room -= cost(kept[i]) - had
		}
	}
	var out []string
	for i, line := range kept {
		if !isFence(lines[i]) {
			out = append(out, cmp.Or(line, gap))
		}
	}
	return text.ClipMiddle(strings.Join(slices.Compact(out), "\n"), limit)
}

// clipLine keeps a line's start, or both ends of one that may close with a question or a condition.
func clipLine(line string, limit int, bothEnds bool) string {
	if bothEnds {
		return text.ClipMiddle(line, limit)
	}
	return text.ClipWords(line, limit)
}

// cost allows for the line's end, and for half a mark of a gap: most lines are kept in runs.
func cost(line string) int {
	if line == "" {
		return 0
	}
	return utf8.RuneCountInString(line) + 3
}

// distinctLines leaves out blank lines, and the repeats of which logs are made.
func distinctLines(whole string) []string {
	whole = text.ClipMiddle(whole, excerptSource)
	if strings.Contains(whole, "PRIVATE KEY") {
		whole = secret.Mask(whole) // its lines could not be recognised without its first
	}
	var lines []string
	seen := map[string]bool{}
	for line := range strings.Lines(whole) {
		line = strings.TrimRight(line, " \t\r\n")
		if strings.Trim(line, " \t-=─|:") != "" && (!seen[line] || isFence(line)) {
			lines = append(lines, line)
			seen[line] = true
		}
	}
	return lines
}
