package watch

import (
	"slices"
	"strconv"
	"strings"

	"coco/internal/session"
	"coco/internal/workspace"
)

// output is a file that the agent has written and the person has not changed since.
type output struct {
	Name string `json:"name"`
	// Unjudged is set from a write with no prompt until the person has had their turn.
	Unjudged bool `json:"unjudged,omitempty"`
	Kept     bool `json:"kept,omitempty"` // it is counted as left alone
}

const (
	outputsSection session.Section[[]output] = "watch-outputs"

	maxOutputs = 64
)

// outputs also takes over format 1's list, whose rows hold four numbers, a flag and a name.
func (o *observer) outputs() *[]output {
	outputs := outputsSection.Of(o.Session)
	for row := range strings.SplitSeq(o.Session.Take("watch-files"), "\t") {
		words := strings.SplitN(row, " ", 6)
		if len(words) == 6 {
			flags, _ := strconv.ParseUint(words[3], 16, 8)
			*outputs = append(*outputs, output{Name: words[5], Unjudged: flags&1 != 0, Kept: flags&2 != 0})
		}
	}
	return outputs
}

// noteChanges takes in the changes that the ledger found. reviewed says that the
// person was asked about the call that made the agent's.
func (o *observer) noteChanges(changes []session.Change, reviewed bool) {
	for _, change := range changes {
		outputs := o.outputs()
		at := slices.IndexFunc(*outputs, func(file output) bool { return file.Name == change.Name })
		switch {
		case workspace.IsBookkeeping(change.Name), change.By == session.ByFormatter:
		case change.By == session.ByAgent:
			*outputs = slices.DeleteFunc(*outputs, func(file output) bool { return file.Name == change.Name })
			if !change.Gone {
				*outputs = session.Latest(append(*outputs, output{Name: change.Name, Unjudged: !reviewed}), maxOutputs)
			}
		case at < 0:
		case change.By == session.ByPerson: // the file is theirs from now on
			o.add(Observation{Type: typeEdit, Modified: true})
			if (*outputs)[at].Kept {
				tallySection.Of(o.Session).Kept--
			}
			*outputs = slices.Delete(*outputs, at, at+1)
		default: // nobody can tell what the person made of it
			(*outputs)[at].Unjudged = false
		}
	}
}

func (o *observer) forgetFiles() { *o.outputs() = nil }

// judgeFiles counts what the person has left alone, now that they have had their turn.
func (o *observer) judgeFiles() {
	outputs := *o.outputs()
	for i := range outputs {
		if outputs[i].Unjudged {
			outputs[i].Unjudged, outputs[i].Kept = false, true
			tallySection.Of(o.Session).Kept++
		}
	}
}
