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
	// pickedFrom is the most of a text that lines are picked from.
	pickedFrom = 40000
	// shortestLine is the least that is worth keeping of a line, and pastedLine the most of one that was pasted.
	shortestLine = 60
	pastedLine   = 160
)

// weight orders the lines of a text; the heaviest are kept first.
type weight int

const (
	needless weight = iota // code and drawings, of which a few lines say nothing
	sample                 // pasted
	plain
	telling
	heading
	central
)

// picker fills the room with the lines of a text.
type picker struct {
	lines, kept []string
	room        int
}

// pickLines keeps the heaviest lines that fit, in their order, and marks the gaps.
func pickLines(whole string, limit int, weigh func(lines []string) []weight) string {
	if utf8.RuneCountInString(whole) <= limit {
		return whole
	}
	lines := distinctLines(whole)
	weights := weigh(lines)
	var order []int
	for i, line := range lines {
		if weights[i] != needless && line != gap && !isFence(line) {
			order = append(order, i)
		}
	}
	if len(order) == 0 {
		return text.ClipMiddle(whole, limit)
	}
	// Among equals those near either end come first.
	depth := func(i int) int { return min(i, len(lines)-1-i) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(int(weights[b]-weights[a]), depth(a)-depth(b)) })
	written := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return weights[i] == sample })

	p := picker{lines: lines, kept: make([]string, len(lines)), room: limit - len(gap)}
	p.take(written, max(limit/3, 140)) // at first no one line may crowd out the rest
	p.take(written, limit)
	p.room = min(p.room, limit/4) // a sample shows what kind of paste it was
	p.take(order[len(written):], pastedLine)
	return text.ClipMiddle(p.join(), limit)
}

// take keeps or lengthens some lines, each up to so many characters.
func (p *picker) take(order []int, share int) {
	for _, i := range order {
		line, had := p.lines[i], cost(p.kept[i])
		allowed, length := min(share, p.room+had-cost(".")), utf8.RuneCountInString(line)
		switch {
		case length > allowed && allowed < max(had, shortestLine):
			continue
		case i == len(p.lines)-1 || length > 3*allowed: // it may close with a question or a condition
			p.kept[i] = text.ClipMiddle(line, allowed)
		default:
			p.kept[i] = text.ClipWords(line, allowed)
		}
		p.room -= cost(p.kept[i]) - had
	}
}

// join leaves out the fences of code, as half a pair would swallow what follows.
func (p *picker) join() string {
	var out []string
	for i, line := range p.kept {
		if !isFence(p.lines[i]) {
			out = append(out, cmp.Or(line, gap))
		}
	}
	out = slices.Compact(out)
	// An outline needs no mark between its headings.
	for at := len(out) - 2; at > 0; at-- {
		if out[at] == gap && isHeading(out[at-1]) && isHeading(out[at+1]) {
			out = slices.Delete(out, at, at+1)
		}
	}
	return strings.Join(out, "\n")
}

// cost allows for the line's end, and for most of a mark of a gap.
func cost(line string) int {
	if line == "" {
		return 0
	}
	return utf8.RuneCountInString(line) + 4
}

// distinctLines leaves out blank lines, padding, and the repeats of which logs are made.
func distinctLines(whole string) []string {
	whole = text.ClipMiddle(whole, pickedFrom)
	if strings.Contains(whole, "PRIVATE KEY") {
		whole = secret.Mask(whole) // its lines could not be recognised without its first
	}
	var lines []string
	seen := map[string]bool{}
	for line := range strings.Lines(whole) {
		line = withoutPadding(line)
		if strings.Trim(line, " \t-=─|:") != "" && (!seen[line] || isFence(line) || line == gap) {
			lines = append(lines, line)
			seen[line] = true
		}
	}
	return lines
}

// withoutPadding keeps a line's indent, and drops the runs of spaces that a copy from a terminal brings.
func withoutPadding(line string) string {
	content := strings.TrimSpace(line)
	indent := text.Margin(line)
	if strings.Contains(content, "    ") {
		content = strings.Join(strings.Fields(content), " ")
	}
	return indent[:min(len(indent), 8)] + content
}
