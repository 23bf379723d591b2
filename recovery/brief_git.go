package recovery

import (
	"maps"
	"slices"
	"strings"

	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

// addGit adds the changed files, the branch, the snapshot, and what has happened since.
func (s Site) addGit(l *layout, edited []string, saved *record) {
	repo := s.git()
	status, statusErr := repo.Status()
	l.addFiles(s.counted(status), edited)
	l.section("Git")
	head, err := repo.Head()
	if err != nil {
		return
	}
	line := "On " + describeHead(head)
	if operation := repo.InProgress(); operation != "" {
		line += ", in the middle of a " + operation
	}
	if statusErr == nil && len(s.counted(status)) == 0 {
		line += ", with nothing uncommitted"
	}
	l.add(essential, "- ", line+".", 200)
	switch {
	case saved != nil:
		s.addSince(l, head, saved)
	case s.Session != nil:
		s.addCommits(l, "Committed in this session: ", s.Session.StartHead, head)
	}
}

// addFiles lists the uncommitted files, those that the agent wrote last first,
// and then those that it wrote and that have since been committed or reverted.
func (l *layout) addFiles(changes []git.Change, edited []string) {
	const offered = 30
	l.section("Files changed and not committed")
	slices.SortStableFunc(changes, func(a, b git.Change) int { return slices.Index(edited, b.Path) - slices.Index(edited, a.Path) })
	l.omit(max(len(changes)-offered, 0))
	for i, change := range changes[:min(len(changes), offered)] {
		itemRank := background
		if i < 8 {
			itemRank = important
		} else if i < 15 {
			itemRank = useful
		}
		l.add(itemRank, "- ", text.Path(change.Path)+" ("+describeChange(change)+")", 160)
	}
	uncommitted := pathsOf(changes)
	others := slices.DeleteFunc(slices.Clone(edited), func(path string) bool {
		_, listed := slices.BinarySearch(uncommitted, path)
		return listed || workspace.IsBookkeeping(path)
	})
	slices.Reverse(others)
	l.section("Other files that the agent edited")
	l.add(useful, "", text.Paths(others, 15), 400)
}

func describeChange(change git.Change) string {
	switch {
	case change.Conflicted:
		return "conflicted"
	case change.Staged == 'D' || change.Unstaged == 'D':
		return "deleted"
	case change.IsNew():
		return "new"
	default:
		return "modified"
	}
}

func (s Site) addSince(l *layout, head git.Head, saved *record) {
	if saved.Branch != head.Branch {
		l.add(vital, "- ", "The task was saved on "+describeHead(git.Head{Branch: saved.Branch, Commit: saved.Head})+".", 200)
	}
	var snapshot *Snapshot
	if saved.Snapshot != "" {
		snapshot, _ = s.findSnapshot(saved.Snapshot)
	}
	if snapshot != nil {
		l.add(essential, "- ", "Snapshot "+snapshot.ID+", made "+text.Ago(snapshot.Time, s.Now)+", holds the files as they were then.", 200)
	}
	// The commits that led up to the save are part of the story too.
	if s.Session != nil && s.Session.ID == saved.Session {
		s.addCommits(l, "Committed before the save: ", s.Session.StartHead, git.Head{Commit: saved.Head})
	}
	s.addCommits(l, "Committed since: ", saved.Head, head)
	if snapshot == nil {
		return
	}
	if changed, err := s.changedSince(snapshot); err == nil && len(changed) > 0 {
		l.add(important, "- ", "Different now from that snapshot: "+text.Paths(changed, 12)+".", 400)
	} else if err == nil {
		l.add(important, "- ", "No file has changed since that snapshot.", 100)
	}
}

func (s Site) addCommits(l *layout, label, from string, head git.Head) {
	const shown = 5
	if head.Commit == "" || head.Commit == from || strings.HasPrefix(from, "-") {
		return
	}
	commits, err := s.git().Recent(head.Commit, shown+1)
	if from != "" {
		commits, err = s.git().Between(from, head.Commit, shown+1)
	}
	if err == nil && len(commits) == 0 {
		l.add(important, "- ", "HEAD has moved back from "+git.Short(from)+".", 100)
	}
	for i, commit := range commits {
		switch entry := label + git.Short(commit.ID) + " " + text.Line(commit.Subject); i {
		case 0:
			l.add(important, "- ", entry, 130)
		case shown:
			l.add(useful, "- ", label+"more before these.", 100)
		default:
			l.add(useful, "- ", entry, 130)
		}
	}
}

// changedSince compares the work tree with a snapshot, and writes nothing.
func (s Site) changedSince(snapshot *Snapshot) ([]string, error) {
	then, err := s.git().Tree(snapshot.Commit)
	if err != nil {
		return nil, err
	}
	now, err := s.survey(s.git().Unobserved(), nil, false)
	if err != nil {
		return nil, err
	}
	changed, unheld := differences(then, now.work), skippedSet(now.skipped)
	maps.DeleteFunc(changed, func(path string, _ git.Entry) bool { return unheld[path] || workspace.IsBookkeeping(path) })
	return sortedKeys(changed), nil
}
