package snapshot

import (
	"cmp"

	"coco/internal/git"
)

// Staging is what the index holds at one path. The zero Staging is nothing.
type Staging struct {
	// Stages holds the staged entry at 0, or the sides of a conflict at 1 to 3.
	Stages [4]git.Entry `json:"stages"`
	// Intent is the mode of a path added with `git add -N`, which has no content.
	Intent git.Mode `json:"intent,omitempty"`
	// With either flag set, `git status` does not look at the file.
	AssumeUnchanged bool `json:"assume_unchanged,omitempty"`
	SkipWorktree    bool `json:"skip_worktree,omitempty"`
}

// Staged is the plain staging of an entry.
func Staged(entry git.Entry) Staging { return Staging{Stages: [4]git.Entry{entry}} }

// StagingOf is the staging that one line of the index makes.
func StagingOf(entry git.IndexEntry) Staging {
	staging := Staging{AssumeUnchanged: entry.AssumeUnchanged, SkipWorktree: entry.SkipWorktree}
	staging.Stages[entry.Stage] = entry.Entry
	return staging
}

// Unflagged is the staging without its flags.
func (s Staging) Unflagged() Staging { return Staging{Stages: s.Stages, Intent: s.Intent} }

// WithFlagsOf adds another staging's flags. They are the user's settings, which coco never clears.
func (s Staging) WithFlagsOf(other Staging) Staging {
	if s.Stages[0].Mode != "" || s.Intent != "" {
		s.AssumeUnchanged = s.AssumeUnchanged || other.AssumeUnchanged
		s.SkipWorktree = s.SkipWorktree || other.SkipWorktree
	}
	return s
}

// Entries lists the staging as lines of the index.
func (s Staging) Entries(path string) []git.IndexEntry {
	var entries []git.IndexEntry
	for stage, entry := range s.Stages {
		if entry.Mode != "" {
			entries = append(entries, git.IndexEntry{Entry: entry, Path: path, Stage: stage})
		}
	}
	return entries
}

func (r *Reading) readStaging() error {
	// Status shows a path added with `git add -N` like an empty file, or not at
	// all, once the file is deleted or the path has a flag.
	mayBeIntents := map[string]git.Mode{}
	for _, change := range r.Changes {
		switch {
		case change.Untracked:
		case change.Unstaged == 'A' && !change.Conflicted:
			r.Staging[change.Path] = Staging{Intent: cmp.Or(r.Indexed(change.Path).Mode, change.OnDisk)}
		case change.Staged != '.':
			r.Staging[change.Path] = Staging{Stages: change.InIndex}
		}
		if change.Unstaged == 'D' && git.IsEmptyBlob(change.InIndex[0].ID) {
			mayBeIntents[change.Path] = change.InIndex[0].Mode
		}
	}
	for _, entry := range r.flagged {
		staging := cmp.Or(r.Staging[entry.Path], StagingOf(entry))
		staging.AssumeUnchanged, staging.SkipWorktree = entry.AssumeUnchanged, entry.SkipWorktree
		r.Staging[entry.Path] = staging
		if git.IsEmptyBlob(entry.ID) {
			mayBeIntents[entry.Path] = entry.Mode
		}
	}
	return r.findIntents(mayBeIntents)
}

func (r *Reading) findIntents(candidates map[string]git.Mode) error {
	if len(candidates) == 0 {
		return nil
	}
	intents, err := r.repo.Intents()
	for path, mode := range candidates {
		if intents[path] {
			staging := r.Staging[path]
			staging.Stages, staging.Intent = [4]git.Entry{}, mode
			r.Staging[path] = staging
		}
	}
	for i, change := range r.Changes {
		if intents[change.Path] && change.Staged == '.' {
			r.Changes[i].InHead = git.Entry{}
		}
	}
	return err
}
