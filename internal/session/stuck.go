package session

import (
	"slices"
	"strings"

	"coco/internal/secret"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Sign is what shows that a session is stuck.
type Sign string

// The signs.
const (
	Reported  Sign = "reported"  // the person reports the trouble again after each fix
	StaysRed  Sign = "red"       // one command fails after each fix
	Cycles    Sign = "cycle"     // calls repeat, with the same results
	Erring    Sign = "errors"    // one command after another ends in an error
	Rereading Sign = "rereading" // the context fills again and again, and nothing is edited
)

// Stretch is a run of tries at one trouble, none of which has ended it.
type Stretch struct {
	Sign Sign `json:"sign"`
	// Trouble is the command that fails or repeats.
	Trouble string `json:"trouble,omitempty"`
	// Turn is the turn of the first try, and Call the number of calls before it.
	Turn int `json:"turn,omitempty"`
	Call int `json:"call,omitempty"`
	// Count is of attempts, of calls or of compactions, by the sign.
	Count int `json:"count,omitempty"`
	// Grace is how many of them do not count towards its depth.
	Grace    int       `json:"grace,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"` // the latest ones, oldest first
}

// Attempt is one try at a fix.
type Attempt struct {
	Files   []string `json:"files,omitempty"`
	Idea    string   `json:"idea,omitempty"` // in the agent's words
	Outcome string   `json:"outcome"`        // the person's report, or the failure's telling line
}

const (
	// earlierSection is the stretch of a session whose task this one took over.
	earlierSection Section[Stretch] = "stuck.earlier"
	// earlierTurns is how long that is worth handing on.
	earlierTurns = 5

	maxAttempts     = 6
	maxAttemptFiles = 8
	maxAttemptChars = 160
)

// limits returns the count from which a sign means stuck, and how many more make it one step worse.
func (s Sign) limits() (from, step int) {
	switch s {
	case Reported:
		return 2, 2
	case StaysRed:
		return 4, 3
	case Cycles:
		return 6, 10
	case Erring:
		return 5, 10
	default:
		return 3, 1
	}
}

// Depth is 0 for a stretch that is too short to mean anything, and rises from 1 as it goes on.
func (s Stretch) Depth() int {
	from, step := s.Sign.limits()
	from += s.Grace
	if s.Count < from {
		return 0
	}
	return 1 + (s.Count-from)/step
}

// Stretches lists those that the session is stuck in now, the worst first.
func (r *Record) Stretches() []Stretch {
	all := slices.Concat(r.reported(), r.stayingRed(), r.gettingNowhere(), r.rereading())
	stuck := slices.DeleteFunc(all, func(stretch Stretch) bool { return stretch.Depth() == 0 })
	slices.SortStableFunc(stuck, func(a, b Stretch) int { return b.Depth() - a.Depth() })
	return stuck
}

// stuck is the worst stretch that has attempts to tell of, or else the worst.
func (r *Record) stuck() Stretch {
	stretches := r.Stretches()
	if len(stretches) == 0 {
		return Stretch{}
	}
	return stretches[max(slices.IndexFunc(stretches, func(stretch Stretch) bool { return len(stretch.Attempts) > 0 }), 0)]
}

// stuckOrEarlier lets a fresh start know what has been tried.
func (r *Record) stuckOrEarlier() Stretch {
	own := r.stuck()
	if own.Sign == "" && r.Turns <= earlierTurns && r.Commits == 0 && !earlierSection.IsEmpty(r) {
		return *earlierSection.Of(r)
	}
	return own
}

// Attempts has a line for each failed attempt of the stretch under way, oldest first.
func (r *Record) Attempts() []string { return r.stuck().Lines() }

// Lines has a line for each attempt, with credentials masked.
func (s Stretch) Lines() []string {
	var lines []string
	for i, attempt := range s.Attempts {
		line := "Attempt " + text.Number(s.Count-len(s.Attempts)+i+1)
		if len(attempt.Files) > 0 {
			line += " changed " + text.Paths(attempt.Files, 3)
		}
		if attempt.Idea != "" {
			line += ` ("` + attempt.Idea + `")`
		}
		outcome := "; it failed"
		if s.Sign == Reported {
			outcome = "; the user then wrote"
		}
		if attempt.Outcome != "" {
			outcome += `: "` + attempt.Outcome + `"`
		}
		lines = append(lines, secret.Mask(text.Line(line+outcome)))
	}
	return lines
}

// Describe says in one clause what shows the stretch, with credentials masked.
func (s Stretch) Describe() string {
	trouble := text.Clip(secret.Mask(text.Line(s.Trouble)), 60)
	switch s.Sign {
	case Reported:
		return "trouble was reported again after each of " + text.Count(s.Count, "attempt")
	case StaysRed:
		return "`" + trouble + "` still fails after " + text.Count(s.Count, "attempt")
	case Cycles:
		return "the last " + text.Count(s.Count, "call") + ", such as `" + trouble + "`, repeated earlier ones and gave the same results"
	case Erring:
		return text.Count(s.Count, "command") + " in a short run, the latest `" + trouble + "`, met errors"
	default:
		return "the context was compacted " + text.Count(s.Count, "time") + " with no edit between"
	}
}

func (s *Stretch) add(attempt Attempt) {
	attempt.Idea, attempt.Outcome = keepLine(attempt.Idea), keepLine(attempt.Outcome)
	attempt.Files = Latest(attempt.Files, maxAttemptFiles)
	s.Attempts = Latest(append(s.Attempts, attempt), maxAttempts)
	s.Count++
}

// keepLine keeps the opening of a text, on one line.
func keepLine(s string) string {
	return keep(text.Line(text.ClipWords(strings.TrimSpace(s), 4*maxAttemptChars)), maxAttemptChars)
}

// editedSince names the files that the agent has changed since a revision, and from a turn on.
func (r *Record) editedSince(revision, turn int) []string {
	var names []string
	for _, edit := range r.Ledger().Edits() {
		if edit.Revision > revision && edit.Turn >= turn && !workspace.IsBookkeeping(edit.Name) {
			names = append(names, edit.Name)
		}
	}
	return names
}

// rereads follows the compactions of one request.
type rereads struct {
	Stretch
	Edits int `json:"edits,omitempty"` // Record.Edits at the first of them
	Calls int `json:"calls,omitempty"` // Record.Calls at the last
}

const rereadsSection Section[rereads] = "stuck.rereads"

// followCompaction counts a compaction that came after calls and no edit.
func (r *Record) followCompaction() {
	state := rereadsSection.Of(r)
	if state.Count == 0 || state.Edits != r.Edits {
		*state = rereads{Stretch: Stretch{Sign: Rereading, Turn: r.Turns, Call: r.Calls}, Edits: r.Edits}
	}
	if r.Calls > state.Calls {
		state.Count++
	}
	state.Calls = r.Calls
}

func (r *Record) rereading() []Stretch {
	if rereadsSection.IsEmpty(r) || rereadsSection.Of(r).Edits != r.Edits {
		return nil
	}
	return []Stretch{rereadsSection.Of(r).Stretch}
}
