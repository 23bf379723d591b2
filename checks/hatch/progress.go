package hatch

import (
	"cmp"
	"fmt"
	"strings"

	"coco/internal/brief"
	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/hatch3r"
	"coco/internal/text"
)

// Progress is where the work stands, for a handoff or a comment. Credentials
// are masked in all of it.
type Progress struct {
	Assessment
	subject Subject
	issue   int
	work    brief.Progress
	board   hatch3r.Board
	// boardFault is why hatch.json could not be read.
	boardFault error
}

// Progress puts the session's brief beside its assessment.
func (s Subject) Progress(answers Answers, withPrompts bool) (*Progress, error) {
	gathered := brief.Of(s.Session, s.Now)
	gathered.AddNotes(s.notes())
	if text.Line(answers.Task) != "" {
		gathered.SetTask(answers.Task)
	}
	if err := gathered.AddTree(s.Workspace, git.Open(s.Workspace), ""); err != nil {
		return nil, err
	}
	p := &Progress{Assessment: s.Assess(answers), subject: s, issue: answers.Issue, work: gathered.Progress(withPrompts)}
	p.work.Task = cmp.Or(p.work.Task, "No task is on record.")
	p.board, p.boardFault = hatch3r.ReadBoard(s.Workspace.SettingsRoot(), config.HatchFiles())
	return p, nil
}

func prefixed(prefix string, texts []string) []string {
	var joined []string
	for _, s := range texts {
		joined = append(joined, prefix+s)
	}
	return joined
}

// healthLine is the level and the checks behind it, without their evidence.
func (p *Progress) healthLine() string {
	line := "Context health: " + p.Level.Title()
	degraded := p.Degraded()
	if len(degraded) > 0 {
		line += fmt.Sprintf(" (degraded: %s)", strings.Join(degraded, ", "))
	}
	return line
}
