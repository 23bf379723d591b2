package recall

import (
	"slices"
	"strings"
	"unicode/utf8"

	"coco/internal/secret"
	"coco/internal/text"
)

const (
	// passageBytes is about 200 tokens, in any script.
	passageBytes = 750
	leadChars    = 160
)

// matches words the best candidates. One that is far behind the first is noise, and is left out.
func (l *shortlist) matches(limit int) (found []Match) {
	const leastShare = 0.3
	l.rank()
	l.mixAuthors()
	weights, shown, best := l.weights(), map[string]bool{}, 0.0
	for _, c := range l.candidates {
		if len(found) == limit || c.score < leastShare*best {
			break
		}
		passage := l.passageOf(c, weights)
		if passage == "" || shown[text.Line(passage)] || c.overlaps(passage, found) {
			continue
		}
		shown[text.Line(passage)], best = true, max(best, c.score)
		if c.lead != "" {
			lead := text.Clip(text.Line(secret.Shown(c.lead)), leadChars)
			shown[lead], passage = true, lead+"\n"+passage // a command that stands above its error needs no place of its own
		}
		found = append(found, Match{Session: c.source.id, Agent: c.source.agent, Folder: c.source.folder, Time: c.time, Turn: c.turn, Who: c.who, Text: passage})
	}
	return found
}

// overlaps reports whether most of a passage has been shown from the neighbouring piece of its message.
func (c *candidate) overlaps(passage string, shown []Match) bool {
	if !c.cutBefore && !c.cutAfter {
		return false
	}
	middle := passage[len(passage)/3 : len(passage)*2/3]
	return slices.ContainsFunc(shown, func(m Match) bool {
		return m.Session == c.source.id && m.Turn == c.turn && strings.Contains(m.Text, middle)
	})
}

// passageOf masks before it cuts, as half a credential could not be recognised.
// It is "" if all that matched was part of one.
func (l *shortlist) passageOf(c *candidate, weights weights) string {
	safe := withoutPadding(strings.ToValidUTF8(secret.Shown(c.text), ""))
	if c.cutBefore {
		safe = "…" + safe
	}
	if c.cutAfter {
		safe += "…"
	}
	hits := l.terms.hits(safe)
	if len(hits) == 0 && len(c.hits) > 0 {
		return ""
	}
	return around(safe, weights.densest(hits))
}

// withoutPadding drops blank lines, rules and runs of spaces, which cost a model as much as words do.
func withoutPadding(s string) string {
	var lines []string
	for line := range strings.Lines(strings.NewReplacer("\u2028", "\n", "\u2029", "\n").Replace(s)) {
		if strings.ContainsFunc(line, text.IsWordPart) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return strings.Join(lines, "\n")
}

// around cuts a passage that holds some hits. Most of the spare room goes after them, where an answer follows its subject.
func around(s string, hits []hit) string {
	if len(s) <= passageBytes {
		return s
	}
	from := 0
	if len(hits) > 0 {
		first, last := int(hits[0].at), int(hits[len(hits)-1].at)
		spare := passageBytes - (last - first)
		from = max(min(first-spare/3, len(s)-passageBytes), 0)
	}
	start, end := breakBefore(s, from), breakBefore(s, from+passageBytes)
	passage := strings.TrimSpace(s[start:end])
	if start > 0 {
		passage = "…" + passage
	}
	if end < len(s) {
		passage += "…"
	}
	return passage
}

// breakBefore moves an offset back a little: to the start of a line, else of a word, else of a character.
func breakBefore(s string, at int) int {
	const reach = 60
	if at >= len(s) {
		return len(s)
	}
	if at <= reach {
		return 0
	}
	for _, gap := range []byte{'\n', ' '} {
		if found := strings.LastIndexByte(s[at-reach:at], gap); found >= 0 {
			return at - reach + found + 1
		}
	}
	for !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}
