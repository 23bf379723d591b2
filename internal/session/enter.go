package session

import "slices"

// visitsSection lists the work trees that the session has been in, the present one last.
const visitsSection Section[[]visit] = "visits"

const maxVisits = 8

// visit is what holds for a session in one work tree only.
type visit struct {
	Tree string `json:"tree"`
	Head string `json:"head,omitempty"` // the commit that HEAD was at when the session first came
	// Edited are the files that it changed there, kept while it is elsewhere.
	Edited []string `json:"edited,omitempty"`
}

// Enter notes that the main agent is in the store's work tree. Each has its own
// HEAD and files, so StartHead and the ledger follow; head gives this one's HEAD.
func (s Store) Enter(record *Record, head func() string) {
	record.Root = s.ws.Root
	if record.isIn(s.key) {
		return
	}
	visits, here := visitsSection.Of(record), visit{Tree: s.key.Name()}
	if len(*visits) == 0 {
		if record.StartHead == "" { // version 1 kept the head, but no visits
			record.StartHead = head()
		}
		here.Head = record.StartHead
		*visits = []visit{here}
		return
	}
	left := &(*visits)[len(*visits)-1]
	if left.Tree == here.Tree {
		return
	}
	left.Edited = Latest(record.Ledger().EditedHere(), maxEdits/3)
	if at := slices.IndexFunc(*visits, func(earlier visit) bool { return earlier.Tree == here.Tree }); at >= 0 {
		here = (*visits)[at]
		*visits = slices.Delete(*visits, at, at+1)
	} else {
		here.Head = head()
	}
	record.Ledger().changeTree(here.Edited)
	record.StartHead, here.Edited = here.Head, nil
	*visits = Latest(append(*visits, here), maxVisits)
}

// changeTree forgets the files' contents. The same names are other files in the
// new work tree, and would all seem to have been changed by someone else.
func (l Ledger) changeTree(editedThere []string) {
	*filesSection.Of(l.record), *trackingSection.Of(l.record) = fileTable{}, tracking{}
	edited := editsSection.Of(l.record)
	edited.Versions = nil
	for i, edit := range edited.Files {
		edited.Files[i].Elsewhere = !slices.Contains(editedThere, edit.Name)
	}
}

// EditedHere is Edited, less the files that were changed only in other work trees.
func (l Ledger) EditedHere() []string {
	var names []string
	for _, edit := range l.Edits() {
		if !edit.Elsewhere {
			names = append(names, edit.Name)
		}
	}
	return names
}
