package history

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/secret"
	"coco/internal/text"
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

// Describe is the start of the step's summary, fit to be shown.
func (s *Step) Describe(limit int) string { return describe(s.DiscreetSummary(), limit) }

// Describe is the start of the call's summary, fit to be shown.
func (c *call) Describe(limit int) string {
	return describe(secret.Command(c.Summary, c.shell.Writes, nil), limit)
}

func describe(summary string, limit int) string {
	return text.Clip(text.Line(secret.Mask(summary)), limit)
}

// DiscreetSummary is the summary, cut short if it may spell out a file that a diff withholds. It is not yet masked.
func (s *Step) DiscreetSummary() string {
	if s.By != ByAgent {
		return s.Summary
	}
	var written, withheld []string
	for _, change := range s.Files {
		name := string(change.Path)
		if change.IsDeletion() {
			continue
		}
		written = append(written, name)
		if !change.IsIgnored() && !IsOutside(name) {
			continue
		}
		// Most of these are the output of a build, which no command spells out.
		if _, isUnnamed := slices.BinarySearch(s.Unnamed, change.Path); !isUnnamed && !change.Incidental {
			withheld = append(withheld, name)
		}
	}
	return secret.Command(s.Summary, written, withheld)
}
