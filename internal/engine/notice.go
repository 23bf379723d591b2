package engine

import (
	"cmp"
	"slices"
	"strconv"

	"coco/internal/session"
)

// Text is a notice in words for each audience. It states facts, and never
// orders the agent to stop.
type Text struct {
	User  string // "" keeps it from the user
	Model string // "" keeps it from the model
}

// Audience is who must be able to hear a notice before it is given.
type Audience int

// The audiences.
const (
	// Anyone is for work that has to be done now, whoever hears of it.
	Anyone Audience = iota
	Model
	User
	// Summariser is the model that sums up the context, which gets the notice's Model text.
	Summariser
)

// Rearm is what lets a notice be given again.
type Rearm int

// The ways to re-arm.
const (
	Never Rearm = iota
	AtCompaction
)

// Notice is something that a rule has to say.
type Notice struct {
	// Kind names it in `coco report`; one without a kind is not listed there.
	Kind string
	// Key names its condition, which is said once. "" leaves that to Given.
	Key string
	// Covers are the keys of lesser conditions that it speaks for too.
	Covers   []string
	Rearm    Rearm
	Audience Audience
	// Given, if set, notes in the Record that the notice is on its way.
	Given func()
	// Words runs after the session's lock is released, and so may start git. Its
	// text is used even if it also returns an error.
	Words func() (Text, error)
}

// Say returns Words for a text that is ready.
func Say(text Text) func() (Text, error) { return func() (Text, error) { return text, nil } }

// Reaches reports whether a reply to the step's event would be heard.
func (s *Step) Reaches(audience Audience) bool {
	reach := s.Event.Reach
	return audience == Anyone || (!s.Event.SubAgent && ((audience == Model && reach.Model) || (audience == User && (reach.User || reach.UserLater)) ||
		(audience == Summariser && reach.Summariser)))
}

// IsDue reports whether the engine would deliver a notice at this step.
func (s *Step) IsDue(notice Notice) bool {
	return s.Reaches(notice.Audience) && (notice.Key == "" || !s.Record.HasSaid(s.storedKey(notice.Key, notice.Rearm)))
}

// HasGiven reports whether an earlier rule has given a notice of this kind at this step.
func (s *Step) HasGiven(kind string) bool {
	return slices.ContainsFunc(s.due, func(delivery Delivery) bool { return delivery.entry.Kind == kind })
}

// Rearm lets the notices with these keys be given again.
func (s *Step) Rearm(rearm Rearm, keys ...string) {
	for _, key := range keys {
		s.Record.Unsay(s.storedKey(key, rearm))
	}
}

func (s *Step) storedKey(key string, rearm Rearm) string {
	if rearm == AtCompaction {
		return key + "/" + strconv.Itoa(s.Record.Meter.Compactions)
	}
	return key
}

func (s *Step) deliver(notice Notice) Delivery {
	for _, key := range append([]string{notice.Key}, notice.Covers...) {
		if key != "" {
			s.Record.Once(s.storedKey(key, notice.Rearm))
		}
	}
	if notice.Given != nil {
		notice.Given()
	}
	return Delivery{notice.Audience, notice.Words, session.Notice{Kind: notice.Kind, Call: s.Record.Calls, Turn: s.Record.Turns, Time: s.World.Now()}}
}

// Delivery is a notice that is marked as said, and has yet to be put into words.
type Delivery struct {
	Audience Audience
	words    func() (Text, error)
	entry    session.Notice
}

// Words returns the notice's text, and its entry for the Record's log if it has one.
func (d Delivery) Words() (text Text, entry *session.Notice, err error) {
	text, err = d.words()
	if d.entry.Kind != "" && text != (Text{}) {
		entry = &d.entry
		entry.Text = cmp.Or(text.User, text.Model)
	}
	return text, entry, err
}
