package history

import (
	"cmp"
	"strings"
)

// Unsure lists the files that the step's author may not have changed.
func (s *Step) Unsure() (names []string) {
	for _, change := range s.Files {
		if change.Doubt != "" && !change.Incidental {
			names = append(names, string(change.Path))
		}
	}
	return names
}

// BesidesFiles says in a few words what a step changed, for one that has no Paths.
func (s *Step) BesidesFiles() string {
	switch {
	case s.By == ByCheckpoint:
		return "snapshot " + s.Snapshot
	case s.Unlinked.exist() || s.DeletedRepository:
		return "the git repository"
	case len(s.Beyond) > 0:
		return strings.Join(s.Beyond, ", ") + ", beyond the history's reach"
	case s.Discard != nil && len(s.Discard.Pushes) > 0:
		return s.Discard.Pushes[0].Branch()
	case len(s.Refs) > 0:
		return describeRef(s.Refs[0])
	case len(s.Stashed)+len(s.Unstashed) > 0:
		return "a stash"
	case s.From != s.To:
		return "HEAD, now " + s.To.Describe()
	case len(s.Staging) > 0:
		return "the staging"
	case s.Operation != nil:
		return "a " + cmp.Or(s.Operation.Before, s.Operation.After)
	case len(s.Folders) > 0:
		return Shown(string(s.Folders[0].Path)) + "/"
	default:
		return "nothing that coco saw"
	}
}

// Title is the step's command on one line, or else who made it.
func (s *Step) Title(limit int) string { return cmp.Or(s.Describe(limit), "you, or another program") }
