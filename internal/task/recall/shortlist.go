package recall

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"coco/internal/text"
)

// origin is where in its session a message stands.
type origin struct {
	turn int
	// promptID is that of the prompt with which the message goes, if it is withdrawn.
	promptID int
}

// message is one thing that was said, run or printed.
type message struct {
	source *source
	origin
	time time.Time
	who  Who
	// lead says what the text answers, where that is not plain.
	lead, text string
	// labels are the terms in what describes the text: its lead, or the agent's name for a command. It can match by those alone.
	labels termSet
	// context are the terms in what came just before. A reply can match by those alone.
	context termSet
	isReply bool
}

// isPointedAt reports whether the message is a match even if it holds no term itself.
func (m message) isPointedAt() bool { return m.labels != 0 || (m.isReply && m.context != 0) }

// candidate is a message, or a piece of a long one, that may be among the best.
type candidate struct {
	message
	hits []hit
	// cutBefore and cutAfter are set at an edge where the message goes on.
	cutBefore, cutAfter bool
	score               float64
}

// shortlist holds the best candidates so far, in bounded memory.
type shortlist struct {
	terms      *finder
	candidates []*candidate
	// named are the terms that name each author, so that "migration error" puts errors first.
	named map[Who]termSet
	// seen counts the pieces offered, and holding those that held each term.
	seen    int
	holding [maxTerms]int
}

// At mostCandidates the list is cut to keptCandidates, by what is known of the terms' rarity so far.
const mostCandidates, keptCandidates = 1200, 300

func newShortlist(wanted *terms) *shortlist {
	find := &finder{terms: wanted}
	return &shortlist{terms: find, named: map[Who]termSet{
		User:    find.in("user asked wanted"),
		Command: find.in("command run ran"),
		Error:   find.in("error failed failure"),
	}}
}

// offer returns the terms that the message holds.
func (l *shortlist) offer(m message) (found termSet) {
	if !m.isPointedAt() && l.terms.in(m.text) == 0 {
		l.seen += 1 + len(m.text)/pieceBytes
		return 0
	}
	for part := range piecesOf(m.text) {
		held := l.terms.in(part.own)
		l.count(held)
		found |= held
		if held == 0 && (part.cutBefore || !m.isPointedAt()) {
			continue
		}
		c := &candidate{message: m, hits: l.terms.hits(part.text), cutBefore: part.cutBefore, cutAfter: part.cutAfter}
		c.text, c.lead = strings.Clone(part.text), strings.Clone(text.ClipWords(m.lead, pieceBytes/4))
		c.labels |= l.named[m.who]
		l.add(c)
	}
	return found
}

func (l *shortlist) count(held termSet) {
	l.seen++
	for index := range l.terms.list {
		if held.has(index) {
			l.holding[index]++
		}
	}
}

func (l *shortlist) add(candidates ...*candidate) {
	l.candidates = append(l.candidates, candidates...)
	if len(l.candidates) >= mostCandidates {
		l.rank()
		l.candidates = slices.Delete(l.candidates, min(keptCandidates, len(l.candidates)), len(l.candidates))
	}
}

// drop is for the list of one session.
func (l *shortlist) drop(promptID int) {
	l.candidates = slices.DeleteFunc(l.candidates, func(c *candidate) bool { return c.promptID == promptID })
}

func (l *shortlist) merge(other *shortlist) {
	l.seen += other.seen
	for index, count := range other.holding {
		l.holding[index] += count
	}
	l.add(other.candidates...)
}

// rank puts the best first, and of equals the latest. Of those with one text it keeps one.
func (l *shortlist) rank() {
	weights := l.weights()
	for _, c := range l.candidates {
		c.score = weights.score(c)
	}
	slices.SortStableFunc(l.candidates, betterFirst)
	seen := map[string]bool{}
	l.candidates = slices.DeleteFunc(l.candidates, func(c *candidate) bool {
		isRepeat := seen[c.text]
		seen[c.text] = true
		return isRepeat
	})
}

func betterFirst(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.time.Compare(a.time), cmp.Compare(a.source.id, b.source.id), b.turn-a.turn)
}

// mixAuthors moves each further candidate of one author down a little, or the agent's many messages would take every place.
func (l *shortlist) mixAuthors() {
	const perRepeat, mostRepeats = 0.94, 6
	before := map[Who]float64{}
	for _, c := range l.candidates {
		c.score *= math.Pow(perRepeat, min(before[c.who], mostRepeats))
		before[c.who]++
	}
	slices.SortStableFunc(l.candidates, betterFirst)
}

// weights has the worth of each term.
type weights []float64

// weights gives a term more the rarer it is, by BM25's formula.
func (l *shortlist) weights() weights {
	found := make(weights, len(l.terms.list))
	for index, wanted := range l.terms.list {
		holding := float64(l.holding[index])
		found[index] = wanted.share * math.Log(1+(float64(l.seen)-holding+0.5)/(holding+0.5))
	}
	return found
}

func (w weights) of(set termSet) (sum float64) {
	for index, weight := range w {
		if set.has(index) {
			sum += weight
		}
	}
	return sum
}

// score counts in full the terms that one passage can show, and less those that are only near it.
func (w weights) score(c *candidate) float64 {
	const (
		nearby, answered, labelled = 0.2, 0.45, 0.8
		commandShare               = 0.85 // its paths are full of words that it is not about
		userShare                  = 1.25 // the agent repeats a request many times, and only the user gives the reason
		perDoubling                = 0.06 // a long text holds more words by chance
	)
	counted := setIn(w.densest(c.hits))
	score := w.of(counted)
	add := func(share float64, set termSet) {
		score += share * w.of(set&^counted)
		counted |= set
	}
	add(labelled, c.labels)
	if c.isReply {
		add(answered, c.context)
	}
	add(nearby, c.context|setIn(c.hits))
	switch c.who {
	case Command:
		score *= commandShare
	case User:
		score *= userShare
	default:
	}
	return score / (1 + perDoubling*math.Log2(1+float64(len(c.text))/passageBytes))
}

// densest returns the first of the heaviest runs of hits that fit in a passage, with room for some words round them.
func (w weights) densest(hits []hit) (best []hit) {
	const span = passageBytes * 2 / 3
	most := 0.0
	for first, end := 0, 0; end < len(hits); first++ {
		for end < len(hits) && hits[end].at-hits[first].at <= span {
			end++
		}
		if weight := w.of(setIn(hits[first:end])); weight > most {
			best, most = hits[first:end], weight
		}
	}
	return best
}

func setIn(hits []hit) (set termSet) {
	for _, found := range hits {
		set |= 1 << found.term
	}
	return set
}
