package brief

import (
	"strings"

	"coco/internal/prompt"
	"coco/internal/text"
)

const (
	// Limit leaves room under hardLimit for the lines that count what was left out.
	Limit = 5700
	// hardLimit leaves room under 6,000 characters for the line that names the session.
	hardLimit = 5920
	// neighbours is the room that other notices in the same reply may need.
	neighbours = 1000
	// summariserLimit is small, as the client shows that text to the person too.
	summariserLimit = 1500
)

// GivenVariable is set for a client that coco starts with a brief, which then needs no hint of it.
const GivenVariable = "COCO_GAVE_BRIEF"

// Occasion is why a brief is being given.
type Occasion int

// The occasions.
const (
	OnRequest Occasion = iota
	AfterCompaction
	AfterClear
	// PickingUp is a new session in which the person asked to go on.
	PickingUp
)

func (o Occasion) heading() string {
	const source = " It is built from observed events. Requests and rules are the user's own words, and the agent's words are marked."
	switch o {
	case AfterCompaction:
		return prompt.BriefHeading + "\nThe context was just compacted. This is where the work stands." + source
	case AfterClear:
		return prompt.BriefHeading + "\nThis is background from before /clear. The user may have moved on, and what they ask next comes first." + source
	case PickingUp:
		return prompt.BriefHeading + "\nThe user wants to carry on with this work from an earlier session." + source
	default:
		return prompt.BriefHeading + "\nThis is where the work stands." + source
	}
}

// Text is the brief for an agent. fits, if given, says whether its client passes so much on whole.
func (b *Brief) Text(occasion Occasion, fits func(context string) bool) string {
	var l layout
	// The client's summary is there already. What summaries lose comes first.
	if occasion == AfterCompaction {
		b.addRules(&l)
		b.addTask(&l)
		b.addAgreed(&l)
		b.addStanding(&l)
	} else {
		b.addTask(&l)
		b.addStanding(&l)
		b.addRules(&l)
		b.addAgreed(&l)
	}
	b.addSavedNote(&l)
	b.addTodos(&l)
	b.addAttempts(&l)
	b.addRuns(&l)
	b.addNotes(&l)
	b.addTree(&l)
	b.addEarlier(&l)
	heading := occasion.heading()
	if b.canRecall {
		heading += "\nFor anything further back, `coco recall WORDS` searches this session and earlier ones."
	}
	for limit := Limit; ; limit -= limit / 8 {
		brief := l.render(heading, limit)
		isWhole := size(brief) < hardLimit && (fits == nil || fits(brief+strings.Repeat(" ", neighbours)))
		if isWhole || limit < neighbours {
			return brief
		}
	}
}

// ForSummariser asks whoever sums up the context to keep what summaries lose. It is "" if there is nothing to keep.
func (b *Brief) ForSummariser() string {
	if b.task.Request == "" && len(b.story.Talk.Rules) == 0 {
		return ""
	}
	var l layout
	l.section("The request under way")
	l.add(item{rank: essential, words: b.task.Request, short: 300, long: 300, cut: prompt.Excerpt})
	b.addRules(&l)
	l.section("The approved plan")
	if plan, earlier := b.plan(); !earlier {
		l.line(vital, plan.Path, 200)
	}
	return l.render("Keep in the summary, word for word: the user's request under way with its follow-ups, their standing rules, "+
		"their answers to questions, and the approved plan with its path. Mark earlier requests as earlier.", summariserLimit)
}

func (b *Brief) addSavedNote(l *layout) {
	if b.saved != nil {
		l.section("Note left with the checkpoint, " + text.Ago(b.saved.Noted, b.now))
		l.add(item{rank: vital, words: b.saved.Note, short: 400})
	}
}

func (b *Brief) addNotes(l *layout) {
	l.list("Failed hypotheses", b.notes.FailedHypotheses, 5, important)
	l.list("Decisions", b.notes.Decisions, 5, useful)
	l.list("Blockers", b.notes.Blockers, 3, important)
	l.list("Open questions", b.notes.OpenQuestions, 3, useful)
	l.list("Session notes are in", b.withheld, 2, important)
}
