package session

import "slices"

// visitsSection lists the work trees that the session has been in, latest last.
const visitsSection Section[[]visit] = "visits"

const maxVisits = 20

type visit struct {
	Tree string `json:"tree"`
	Head string `json:"head,omitempty"` // the commit that HEAD was at when the session first came
}

// Enter notes that the main agent is in the store's work tree. StartHead follows
// it from one to another, since each has a HEAD of its own; head gives this one's.
func (s Store) Enter(record *Record, head func() string) {
	if record.isIn(s.key) {
		return
	}
	visits, tree := visitsSection.Of(record), s.key.Name()
	at := slices.IndexFunc(*visits, func(earlier visit) bool { return earlier.Tree == tree })
	switch {
	case at >= 0:
		record.StartHead = (*visits)[at].Head
		return
	case len(*visits) > 0 || record.StartHead == "": // version 1 kept the head, but no visits
		record.StartHead = head()
	}
	*visits = Latest(append(*visits, visit{tree, record.StartHead}), maxVisits)
}
