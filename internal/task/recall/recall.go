// Package recall searches what was said and done in past sessions.
//
// It keeps no index. Each search replays the transcripts, and holds only the
// best messages so far:
//
//	sources -> reader -> messages -> shortlist -> masked passages
package recall

import (
	"errors"
	"slices"
	"sync"
	"time"

	"coco/internal/parallel"
	"coco/internal/workspace"
)

// How many passages a search gives unless asked, and at most.
const (
	UsualLimit = 8
	MaxLimit   = 50
)

// ErrNoWords means that a query holds nothing to look for.
var ErrNoWords = errors.New("no words to look for")

// Query is one search.
type Query struct {
	Words []string
	// Here is the work tree or plain folder whose project is searched, unless Everywhere is set.
	Here       *workspace.Workspace
	Everywhere bool
	// Session, unless it is "", keeps to the sessions whose id starts so.
	Session string
	Limit   int
	Now     time.Time
}

// Who is the author of a passage.
type Who string

// The authors.
const (
	User    Who = "user"
	Agent   Who = "agent"
	Command Who = "command" // one that the agent ran, or a tool with the files that it wrote
	Error   Who = "error"   // what a failed call printed
)

// Match is a passage, with secrets masked.
type Match struct {
	Session, Agent string
	Folder         string    // where the session began; "" if unknown
	Time           time.Time // zero if unknown
	Turn           int       // 0 before the first prompt
	Who            Who
	Text           string
}

// Result is what a search found, the best first.
type Result struct {
	Matches  []Match
	Searched int // sessions
	// Faults name the transcripts that could be read only in part, or not at all.
	Faults []error
}

// Search finds the passages that best match a query.
func Search(query Query) (Result, error) {
	wanted := termsOf(query.Words)
	if len(wanted.list) == 0 {
		return Result{}, ErrNoWords
	}
	sources, faults := findSources(query)
	best, damage := newShortlist(wanted), make([][]error, len(sources))
	var merging sync.Mutex
	parallel.Each(len(sources), func(i int) {
		own := newShortlist(wanted)
		damage[i] = readSession(sources[i], own)
		merging.Lock()
		defer merging.Unlock()
		best.merge(own)
	})
	return Result{Matches: best.matches(query.Limit), Searched: len(sources), Faults: append(faults, slices.Concat(damage...)...)}, nil
}
