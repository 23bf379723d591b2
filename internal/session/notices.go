package session

import (
	"slices"
	"time"
)

// Notice is one that coco has given.
type Notice struct {
	Kind string    `json:"kind"`
	Call int       `json:"call"` // the calls that had ended by then
	Turn int       `json:"turn"`
	Time time.Time `json:"time"`
	Text string    `json:"text"`
}

const (
	noticesSection Section[[]Notice] = "notices"

	maxSaid        = 200
	maxNotices     = 100
	maxNoticeChars = 400
)

// Notices lists those that the session has had, oldest first.
func (r *Record) Notices() []Notice { return *noticesSection.Of(r) }

// LogNotices adds to them.
func (r *Record) LogNotices(given ...Notice) {
	notices := noticesSection.Of(r)
	for _, notice := range given {
		notice.Text = keep(notice.Text, maxNoticeChars)
		*notices = Latest(append(*notices, notice), maxNotices)
	}
}

// DropNotices takes some out of the list.
func (r *Record) DropNotices(matches func(Notice) bool) {
	*noticesSection.Of(r) = slices.DeleteFunc(r.Notices(), matches)
}

// Once reports whether the condition with this key is still unsaid, and marks it said.
func (r *Record) Once(key string) bool {
	if r.HasSaid(key) {
		return false
	}
	r.Said = Latest(append(r.Said, key), maxSaid)
	return true
}

// Unsay re-arms a notice.
func (r *Record) Unsay(key string) {
	r.Said = slices.DeleteFunc(r.Said, func(said string) bool { return said == key })
}

// HasSaid reports whether Once has been called with this key.
func (r *Record) HasSaid(key string) bool { return slices.Contains(r.Said, key) }
