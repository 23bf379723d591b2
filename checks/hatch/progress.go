package hatch

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"coco/internal/config"
	"coco/internal/git"
	"coco/internal/hatch3r"
	"coco/internal/notes"
	"coco/internal/secret"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Progress is where the work stands, for a handoff or a comment. Credentials
// are masked in all of it.
type Progress struct {
	Assessment
	subject Subject
	issue   int
	head    git.Head
	board   hatch3r.Board
	// boardFault is why hatch.json could not be read.
	boardFault error

	task                                           string // one line
	prompts                                        []string
	decisions, done, remaining, blockers, ruledOut []string
	nextAction                                     string
	failing, files                                 [][3]string
}

// Progress gathers it from the session, the session files and git.
func (s Subject) Progress(answers Answers, withPrompts bool) (*Progress, error) {
	repo := git.Open(s.Workspace)
	head, err := repo.Head()
	if err != nil {
		return nil, err
	}
	changes, err := repo.Status()
	if err != nil {
		return nil, err
	}
	recorded, work := notes.ReadSessionState(s.Workspace.Root), s.Session.Work()
	p := &Progress{
		Assessment: s.Assess(answers), subject: s, issue: answers.Issue, head: head,
		task:      cmp.Or(firstLine(s.task(recorded, answers.Task)), "No task is on record."),
		decisions: masked(recorded.Decisions), done: masked(work.Closed), ruledOut: masked(recorded.FailedHypotheses),
		blockers:   slices.Concat(masked(recorded.Blockers), prefixed("Open question: ", masked(recorded.OpenQuestions))),
		nextAction: excerpt(recorded.NextAction, 1000), files: s.manifest(changes),
	}
	p.board, p.boardFault = hatch3r.ReadBoard(s.Workspace.SettingsRoot(), config.HatchFiles())
	for _, todo := range work.Todos {
		p.remaining = append(p.remaining, secret.Mask(todo.Text))
	}
	for _, failure := range work.Failing {
		cause := excerpt(failure.Output, 200)
		if failure.Edited {
			cause += " (files were edited since)"
		}
		p.failing = append(p.failing, [3]string{excerpt(failure.Command, 200), "fail", cause})
	}
	if withPrompts {
		for _, prompt := range s.Session.Talk().Turns {
			p.prompts = append(p.prompts, text.Line(secret.Mask(text.Clean(prompt.Words))))
		}
	}
	return p, nil
}

// firstLine masks the whole task first, as a credential can span lines.
func firstLine(task string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(secret.Mask(text.Clean(task))), "\n")
	return text.Clip(text.Line(line), taskChars)
}

func masked(texts []string) []string {
	var safe []string
	for _, s := range texts {
		safe = append(safe, secret.Mask(text.Line(s)))
	}
	return safe
}

func prefixed(prefix string, texts []string) []string {
	var joined []string
	for _, s := range texts {
		joined = append(joined, prefix+s)
	}
	return joined
}

// manifest lists the files as path, status and last action, the agent's own first.
func (s Subject) manifest(changes []git.Change) [][3]string {
	edited, asInstalled := s.edited(), s.Workspace.AsInstalled()
	var own, others [][3]string
	for _, change := range changes {
		switch at := slices.Index(edited, change.Path); {
		case workspace.IsBookkeeping(change.Path) || asInstalled(change.Path):
		case at >= 0:
			own = append(own, [3]string{text.Path(change.Path), manifestStatus(change), "edited by the agent, not committed"})
			edited = slices.Delete(edited, at, at+1)
		default:
			others = append(others, [3]string{text.Path(change.Path), manifestStatus(change), "not committed"})
		}
	}
	for _, name := range edited {
		status := "modified"
		if _, err := os.Stat(s.Workspace.Abs(name)); err != nil {
			status = "deleted"
		}
		own = append(own, [3]string{text.Path(name), status, "edited by the agent, nothing to commit"})
	}
	return append(own, others...)
}

func manifestStatus(change git.Change) string {
	switch {
	case change.Untracked:
		return "untracked"
	case change.Staged == 'D' || change.Unstaged == 'D':
		return "deleted"
	case change.IsNew():
		return "created"
	default:
		return "modified"
	}
}

// healthLine is the level and the checks behind it, without their evidence.
func (p *Progress) healthLine() string {
	line := "Context health: " + p.Level.Title()
	if degraded := p.Degraded(); len(degraded) > 0 {
		line += fmt.Sprintf(" (degraded: %s)", strings.Join(degraded, ", "))
	}
	return line
}
