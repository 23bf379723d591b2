package recovery

import (
	"cmp"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// skipped lists all that the capture leaves out.
func (c *capture) skipped() []Skipped {
	return sortedSkips(append(c.oddFiles(), stillUnsaved(c.verdict, c.Changes)...))
}

// withheld returns the paths whose staged content must stay out of a snapshot.
func (c *capture) withheld() map[string]bool {
	secrets, withheld := map[string]bool{}, map[string]bool{}
	for _, skip := range c.verdict {
		secrets[skip.Path] = skip.secret
	}
	for _, change := range c.Changes {
		isPrivate := change.IsNew() && workspace.IsPrivate(change.Path)
		if change.Staged != '.' && change.InIndex[0].Mode != "" && (secrets[change.Path] || isPrivate) {
			withheld[change.Path] = true
		}
	}
	return withheld
}

// state is all that the capture knows.
func (c *capture) state() *state {
	st := &state{head: c.Head, inProgress: c.InProgress, held: c.held, skipped: c.skipped(), withheld: c.withheld(), unusual: map[string]snapshot.Staging{}}
	for path, staging := range c.Staging {
		if staging != snapshot.Staged(staging.Stages[0]) && !st.withheld[path] {
			st.unusual[path] = staging
		}
	}
	unstorable := sortedKeys(st.withheld) // a tree cannot hold a conflict or an intent to add
	for path, staging := range st.unusual {
		if staging.Stages[0].Mode == "" {
			unstorable = append(unstorable, path)
		}
	}
	var committed []git.IndexEntry // in place of a withheld change
	for _, change := range c.Changes {
		if st.withheld[change.Path] {
			committed = append(committed, snapshot.Staged(change.InHead).Entries(change.Path)...)
		}
	}
	st.staged = splice(c.Index, unstorable, committed)
	st.work = workEntries(st.staged, c.held)
	return st
}

// wholeIndex is the staging of each path, withheld or not.
func (w *workTree) wholeIndex() map[string]snapshot.Staging {
	index := make(map[string]snapshot.Staging, len(w.Index))
	for _, entry := range w.Index {
		index[entry.Path] = snapshot.Staged(entry.Entry)
	}
	for path, staging := range w.Staging {
		if staging != (snapshot.Staging{}) {
			index[path] = staging
		}
	}
	return index
}

// workEntries lays the files that git is to hold over the staged ones.
func workEntries(staged []git.IndexEntry, held map[string]heldFile) []git.IndexEntry {
	var removed []string
	var added []git.IndexEntry
	for path, file := range held {
		if file.place != inGit && file.cleaned == "" {
			continue
		}
		removed = append(removed, path)
		if !file.Exists() {
			continue
		}
		added = append(added, git.IndexEntry{Entry: git.Entry{Mode: file.Mode, ID: cmp.Or(file.cleaned, file.ID)}, Path: path})
		// An entry that was not read, as outside a sparse checkout, gives way to what is on the disk.
		removed = append(removed, snapshot.Parents(path)...)
		for _, inside := range staged[position(staged, path+"/"):position(staged, path+"0")] {
			removed = append(removed, inside.Path)
		}
	}
	return splice(staged, removed, added)
}

// splice returns sorted entries without some paths, and with others. It looks
// at no entry in between, as nearly all stay.
func splice(entries []git.IndexEntry, removed []string, added []git.IndexEntry) []git.IndexEntry {
	if len(removed)+len(added) == 0 {
		return entries
	}
	replacements := make(map[string]git.IndexEntry, len(added))
	for _, entry := range added {
		replacements[entry.Path] = entry
		removed = append(removed, entry.Path)
	}
	spliced := make([]git.IndexEntry, 0, len(entries)+len(added))
	for _, path := range distinct(removed) {
		spliced = append(spliced, entries[:position(entries, path)]...)
		entries = entries[position(entries, path+"\x00"):]
		if entry, isAdded := replacements[path]; isAdded {
			spliced = append(spliced, entry)
		}
	}
	return append(spliced, entries...)
}

// position is the number of entries that sort before a path.
func position(entries []git.IndexEntry, path string) int {
	at, _ := slices.BinarySearchFunc(entries, path, func(entry git.IndexEntry, path string) int { return strings.Compare(entry.Path, path) })
	return at
}
