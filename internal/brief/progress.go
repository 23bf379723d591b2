package brief

import (
	"os"
	"slices"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// Progress is the brief as lists of one-line entries, for a handoff or a comment.
// Others will read those, so of the conversation it has only the task's headline
// unless the prompts are asked for.
type Progress struct {
	Task    string
	Prompts []string

	Decisions, RuledOut, Blockers []string
	Done, Remaining               []string
	NextAction                    string

	Runs  []Run
	Files []File // the agent's own first
	// Head is zero without a repository.
	Head git.Head
}

// Run is the last run of a test, a build, or another command that failed.
type Run struct {
	Command, Remark string
	Verdict         session.Verdict
}

// File is a changed file. Status is "created", "modified", "deleted" or "untracked".
type File struct {
	Path, Status, Remark string
}

// Progress lists where the work stands.
func (b *Brief) Progress(withPrompts bool) Progress {
	work := b.story.Work
	p := Progress{
		Task: Headline(b.Task()), Decisions: entries("", b.notes.Decisions), RuledOut: entries("", b.notes.FailedHypotheses),
		Blockers: slices.Concat(entries("", b.notes.Blockers), entries("Open question: ", b.notes.OpenQuestions)),
		Done:     entries("", work.Closed), NextAction: entry(b.notes.NextAction, 1000), Runs: b.runs(), Files: b.files(),
	}
	p.RuledOut = append(p.RuledOut, work.Stuck.Lines()...)
	for _, todo := range work.Todos {
		p.Remaining = append(p.Remaining, entry(todo.Text, 1000))
	}
	for _, turn := range b.story.Talk.Turns {
		if withPrompts && turn.Words != "" {
			p.Prompts = append(p.Prompts, text.Line(secret.Shown(turn.Words)))
		}
	}
	if b.tree != nil {
		p.Head = b.tree.head
	}
	return p
}

func entry(words string, limit int) string { return text.Clip(text.Line(secret.Shown(words)), limit) }

func entries(label string, list []string) []string {
	var safe []string
	for _, words := range list {
		safe = append(safe, label+text.Line(secret.Shown(words)))
	}
	return safe
}

func (b *Brief) runs() []Run {
	var runs []Run
	for _, check := range b.checks() {
		run := Run{Command: entry(check.Command, 200), Verdict: check.Verdict(), Remark: sinceRun(check)}
		if check.Failed {
			run.Remark = entry(check.Gist, 200)
		}
		if check.Failed && check.Edited {
			run.Remark += " (" + sinceRun(check) + ")"
		}
		runs = append(runs, run)
	}
	for _, failure := range b.failures() {
		runs = append(runs, Run{Command: entry(failure.Command, 200), Verdict: session.Failed, Remark: entry(failure.Output, 200)})
	}
	return runs
}

func (b *Brief) files() []File {
	var own, others []File
	edited := slices.DeleteFunc(slices.Clone(b.story.Work.Edited), workspace.IsBookkeeping)
	if b.tree == nil {
		for _, name := range edited {
			own = append(own, File{text.Path(name), "modified", "edited by the agent"})
		}
		return own
	}
	for _, change := range b.tree.changes {
		if slices.Contains(edited, change.Path) {
			own = append(own, File{text.Path(change.Path), fileStatus(change), "edited by the agent, not committed"})
		} else {
			others = append(others, File{text.Path(change.Path), fileStatus(change), "not committed"})
		}
	}
	for _, name := range slices.DeleteFunc(edited, b.tree.isUncommitted) {
		if session.IsOutside(name) {
			own = append(own, File{text.Path(name), "modified", "edited by the agent, in another folder"})
			continue
		}
		status := "modified"
		if _, err := os.Stat(b.tree.ws.Abs(name)); err != nil {
			status = "deleted"
		}
		own = append(own, File{text.Path(name), status, "edited by the agent, nothing to commit"})
	}
	return append(own, others...)
}

func fileStatus(change git.Change) string {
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
