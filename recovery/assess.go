package recovery

import (
	"regexp"
	"slices"

	"coco/internal/git"
	"coco/internal/text"
)

const recentCommits = 5

// Assessment is the state of the work and the matrix's answer to it.
type Assessment struct {
	State
	Action Action
	// Paths are the changed files that count, by their present names.
	Paths []string

	lines  map[string]int // by path
	status []git.Change
	closed []string
}

// Assess reads the state of the work. It changes nothing.
func (s Site) Assess() (*Assessment, error) {
	repo := s.git()
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	status, closed, err := repo.FullStatus()
	if err != nil {
		return nil, err
	}
	assessment := &Assessment{lines: map[string]int{}, status: status, closed: closed}
	if err := s.measure(assessment, head, s.counted(status)); err != nil {
		return nil, err
	}
	commits, err := repo.Recent(head.Commit, recentCommits)
	if err != nil {
		return nil, err
	}
	assessment.RecentCommit = s.hasRecent(commits)
	assessment.Checkpoint = s.hasCheckpoint()
	assessment.Action = decide(assessment.State)
	return assessment, nil
}

// LinesIn counts the changed lines of some of the paths.
func (a *Assessment) LinesIn(paths []string) (lines int) {
	for _, path := range paths {
		lines += a.lines[path]
	}
	return lines
}

func (s Site) hasRecent(commits []git.Commit) bool {
	for _, commit := range commits {
		if s.Session != nil && commit.ID == s.Session.StartHead {
			break // it and its parents are older than the session, whatever their dates say
		}
		if !commit.Time.Before(s.since()) {
			return true
		}
	}
	phase := regexp.MustCompile(`^(feat\((spec|plan)\): |build: begin build phase|test: test execution and validation|` +
		`docs\(review\): quality and compliance|release: \S+ [—-] |build\(stage-[^)]+\): |build\([^)]+\): (stage complete|.* checkpoints verified))`)
	return slices.ContainsFunc(commits, func(commit git.Commit) bool { return phase.MatchString(commit.Subject) })
}

// StateLines are the three lines that go with a recommendation. They are all
// "unknown" for a nil assessment.
func (a *Assessment) StateLines() [3]string {
	changes, commits, checkpoint := "unknown", "unknown", "unknown"
	if a != nil {
		changes, commits, checkpoint = "N (0 files)", "N", "not present"
		if a.Files > 0 {
			changes = "Y (" + text.Count(a.Files, "file") + ")"
		}
		if a.RecentCommit {
			commits = "Y"
		}
		if a.Checkpoint {
			checkpoint = "exists"
		}
	}
	return [3]string{"Uncommitted changes: " + changes, "Recent phase commits: " + commits, "Checkpoint: " + checkpoint}
}
