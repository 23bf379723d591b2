package hatch

import (
	"slices"

	"coco/internal/prompt"
	"coco/internal/session"
)

// The person's words and the agent's are weighed together, over the last five
// exchanges. A stretch begins when they come to stuckWeight, and ends below easedWeight:
//
//	turn  the person                the agent                weight  sum
//	1     "Open the menu on hover"  "Done."                  0       0
//	2     "It does not open"        "Found it: the z-index"  3       3
//	3     "Which file is that?"     "menu.css"               0       3
//	4     "Hm, look at this"        "The real problem is…"   2       5
//	5     "Still closed"                                     3       8  stuck
const (
	weighedExchanges = 5
	weighedTurns     = 10 // leaves room for questions between the attempts
	easedWeight      = 4
)

// conversation is the turns that are being weighed.
type conversation struct {
	// Exchanges are the troubled turns, those that edited files, and the present one.
	Exchanges []exchange `json:"exchanges,omitempty"`
	// Older holds the attempts of the stretch under way whose turns are no longer weighed.
	Older session.Stretch `json:"older,omitzero"`
}

const wordsSection session.Section[conversation] = "hatch.words"

func (c *conversation) last() *exchange { return &c.Exchanges[len(c.Exchanges)-1] }

func (c *conversation) pop() exchange {
	last := *c.last()
	c.Exchanges = c.Exchanges[:len(c.Exchanges)-1]
	return last
}

// isOverlong reports whether its first exchange lies too far back to be weighed in this turn.
func (c *conversation) isOverlong(turn int) bool {
	if len(c.Exchanges) > weighedExchanges {
		return true
	}
	return len(c.Exchanges) > 1 && turn-c.Exchanges[0].Began.Turn >= weighedTurns
}

// conversation takes up a stretch that was stored without its turns, as by an earlier coco.
func (f follower) conversation() *conversation {
	talk := wordsSection.Of(f.Record)
	if len(talk.Exchanges) > 0 {
		return talk
	}
	if stored, found := f.find(isInWords); found {
		talk.Older = stored
		talk.Exchanges = []exchange{{Began: stored.Last, Reports: true, Again: true}}
	}
	return talk
}

// beginExchange takes in a prompt, once its turn has begun.
func (f follower) beginExchange(complaint prompt.Complaint, words string) {
	talk, turns := f.conversation(), f.Talk().Own()
	this := exchange{Began: f.Moment(), Reports: complaint.Reports, Again: complaint.Persists, Errors: complaint.Errors}
	previous := numbered(turns, f.Turns-1)
	if len(talk.Exchanges) > 0 && !f.hasTried(talk.last(), previous, this) {
		this = talk.pop().continuedBy(this)
	} else if len(talk.Exchanges) > 0 {
		f.closeExchange(talk, previous)
	}
	for _, earlier := range talk.Exchanges {
		if this.sharesErrorWith(earlier) || repeatsReport(this, words, earlier, numbered(turns, earlier.Began.Turn).Words) {
			this.Reports, this.Again = true, true
		}
	}
	if previous.Did.Commits > 0 && previous.Did.Edits == 0 && !this.Again {
		f.forgetWords(talk) // to ask for a commit is to accept the work
	}
	this.Prompted = f.Calls
	talk.Exchanges = append(talk.Exchanges, this)
	f.weigh(talk)
}

// hasTried reports whether an exchange was an attempt at anything. Advice and
// commands are one only if the person comes back to say that they did not help.
func (f follower) hasTried(last *exchange, turn session.Turn, next exchange) bool {
	switch {
	case turn.Did.Edits > 0, f.Edits > last.Began.Edits:
		return true
	case turn.Ending != session.Answered:
		return false
	case last.isTroubled():
		return next.Reports
	default:
		return next.Again && turn.Did.Calls > 0
	}
}

func (f follower) forgetWords(talk *conversation) {
	*talk = conversation{}
	f.end(isInWords)
}

// repeatsReport recognises a report in the words of an earlier one, and a log that is pasted again.
func repeatsReport(this exchange, words string, earlier exchange, earlierWords string) bool {
	if !earlier.Reports {
		return false
	}
	words, earlierWords = session.KeepLine(words), session.KeepLine(earlierWords)
	return prompt.Echoes(words, earlierWords) || this.Reports && prompt.Resembles(words, earlierWords)
}

func numbered(turns []session.Turn, number int) session.Turn {
	if at := slices.IndexFunc(turns, func(turn session.Turn) bool { return turn.Number == number }); at >= 0 {
		return turns[at]
	}
	return session.Turn{}
}

// closeExchange notes what was tried in the last exchange.
func (f follower) closeExchange(talk *conversation, turn session.Turn) {
	const maxFiles = 20
	last := talk.pop()
	last.Files, last.Idea = session.Latest(f.EditedSince(last.Began.Revision), maxFiles), session.KeepLine(turn.Said)
	if len(last.Guesses) > 0 {
		last.Idea = last.Guesses[len(last.Guesses)-1].Words
	}
	if isOtherTrouble(last, talk.Exchanges) {
		f.forgetWords(talk)
	}
	talk.Exchanges = append(talk.Exchanges, last)
}

// isOtherTrouble reports whether nothing ties a turn to the fixes before it: nobody
// said that they had failed, and its own lay in other files.
func isOtherTrouble(last exchange, before []exchange) bool {
	if last.Again || last.Retries || len(last.Files) == 0 {
		return false
	}
	fixes := slices.DeleteFunc(slices.Clone(before), func(earlier exchange) bool { return !earlier.isTroubled() || len(earlier.Files) == 0 })
	return len(fixes) > 0 && !slices.ContainsFunc(before, last.sharesFileWith)
}

// followRemark takes in a message of the agent's.
func (f follower) followRemark(message string) {
	remark := prompt.ReadRemark(message)
	if remark == (prompt.Remark{}) {
		return
	}
	talk := f.conversation()
	if len(talk.Exchanges) == 0 {
		talk.Exchanges = []exchange{{Began: f.Moment(), Prompted: f.Calls}} // coco was installed in mid-turn
	}
	this := talk.last()
	isAnswer := f.Calls-this.Prompted <= answerCalls
	if isAnswer {
		this.Concedes = this.Concedes || remark.Concedes
		this.Retries = this.Retries || remark.Retries && len(talk.Exchanges) > 1
	}
	if remark.Diagnoses && (isAnswer || this.Reports) {
		this.Explains = true
	}
	// A cause is often named twice: as it is found, and again in the summary.
	isRepeat := remark.SumsUp && len(this.Guesses) > 0
	if (remark.Diagnoses || remark.Retries) && !isRepeat {
		this.addGuess(guess{Call: f.Calls, Edits: f.Edits, Words: session.KeepLine(message)})
	}
	f.weigh(talk)
}

// dropGuessesSince forgets the guesses at a failure that a passing run has shown to be mended.
func (f follower) dropGuessesSince(call int) {
	if wordsSection.IsEmpty(f.Record) {
		return
	}
	talk := f.conversation()
	if len(talk.Exchanges) == 0 {
		return
	}
	this := talk.last()
	this.Guesses = slices.DeleteFunc(this.Guesses, func(made guess) bool { return made.Call >= call })
	if len(this.Guesses) == 0 && !this.Reports {
		this.Explains, this.Retries = false, false
	}
	f.weigh(talk)
}

// weigh begins, extends or ends the stretch, by the turns that are still recent.
func (f follower) weigh(talk *conversation) {
	_, wasStuck := f.find(isInWords)
	for talk.isOverlong(f.Turns) {
		if wasStuck {
			addAttempts(&talk.Older, talk.Exchanges[0], talk.Exchanges[1:])
		}
		talk.Exchanges = talk.Exchanges[1:]
	}
	weight := 0
	for _, recent := range talk.Exchanges {
		weight += recent.weight()
	}
	var needed int
	switch {
	case !wasStuck:
		needed, talk.Older = stuckWeight, session.Stretch{}
	case talk.Older.Count > 0: // its first turns are no longer weighed
		needed = againWeight
	default:
		needed = easedWeight
	}
	stretch := talk.stretch()
	if weight < needed || depthOf(stretch) == 0 {
		talk.Older = session.Stretch{}
		f.end(isInWords)
		return
	}
	f.keep(stretch, isInWords)
}

// stretch lists the attempts so far. Its sign is Reported only if the person answered each with a report.
func (c *conversation) stretch() session.Stretch {
	stretch := c.Older
	for at, recent := range c.Exchanges {
		addAttempts(&stretch, recent, c.Exchanges[at+1:])
		if recent.isTroubled() {
			stretch.Last = recent.Began
		}
	}
	if stretch.Sign == "" {
		stretch.Sign = session.Diagnosed
	}
	return stretch
}

// addAttempts adds those of one turn that what came later shows to have failed.
func addAttempts(stretch *session.Stretch, tried exchange, later []exchange) {
	add := func(attempt session.Attempt, sign session.Sign) {
		if stretch.Count == 0 {
			stretch.Sign, stretch.Turn, stretch.Call = sign, tried.Began.Turn, tried.Began.Call
		} else if sign == session.Diagnosed {
			stretch.Sign = sign
		}
		stretch.Add(attempt)
	}
	if len(tried.Guesses) >= stuckGuesses-1 {
		for _, superseded := range tried.Guesses[:len(tried.Guesses)-1] {
			add(session.Attempt{Idea: superseded.Words}, session.Diagnosed)
		}
	}
	at := slices.IndexFunc(later, exchange.isTroubled)
	if at < 0 {
		return
	}
	answer := later[at]
	if !tried.isTroubled() && (at > 0 || !answer.Again) {
		return // ordinary work is an attempt only if the very next word is that it did not help
	}
	sign := session.Diagnosed
	if answer.Reports {
		sign = session.Reported
	}
	add(session.Attempt{Files: tried.Files, Idea: tried.Idea, Answered: answer.Began.Turn}, sign)
}
