package session

import "slices"

// Collision is word that another session has changed files that this one has.
type Collision struct {
	With  string   `json:"with"`
	Name  string   `json:"name"` // the other's, as it was then
	Files []string `json:"files"`
}

const (
	// The two are apart because every call looks for word that is waiting.
	waitingSection    Section[[]Collision] = "collisions.waiting"
	collisionsSection Section[[]Collision] = "collisions"

	// mostWithOne ends the notices about one session: by then both know that they overlap.
	mostWithOne      = 3
	maxCollisions    = 30
	maxCollidedFiles = 20
)

// IsNewCollision reports whether the session has yet to hear that another changed a file too.
func (r *Record) IsNewCollision(otherID, name string) bool {
	told := 0
	for _, collision := range *collisionsSection.Of(r) {
		if collision.With != otherID {
			continue
		}
		told++
		if told == mostWithOne || slices.Contains(collision.Files, name) {
			return false
		}
	}
	return true
}

// Collide notes that another session changed these files too. What is news waits for TakeCollisions.
func (r *Record) Collide(other *Record, names []string) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !r.IsNewCollision(other.ID, name) })
	if len(names) == 0 {
		return
	}
	known, waiting := collisionsSection.Of(r), waitingSection.Of(r)
	*known = Latest(append(*known, Collision{With: other.ID, Files: Latest(names, maxCollidedFiles)}), maxCollisions)
	at := slices.IndexFunc(*waiting, func(earlier Collision) bool { return earlier.With == other.ID })
	if at >= 0 {
		(*waiting)[at].Files = append((*waiting)[at].Files, names...)
		return
	}
	*waiting = Latest(append(*waiting, Collision{other.ID, other.Name(), names}), maxCollisions)
}

// TakeCollisions returns those that the session has not been told of, and counts them as told.
func (r *Record) TakeCollisions() []Collision {
	if waitingSection.IsEmpty(r) {
		return nil
	}
	waiting := *waitingSection.Of(r)
	*waitingSection.Of(r) = nil
	return waiting
}

// SameContent reports whether two sessions last saw a file with one content.
func (l Ledger) SameContent(other Ledger, name string) bool {
	ours, theirs := filesSection.Of(l.record), filesSection.Of(other.record)
	ourAt, theirAt := ours.find(name), theirs.find(name)
	return ourAt >= 0 && theirAt >= 0 && ours.get(ourAt).Sum == theirs.get(theirAt).Sum
}
