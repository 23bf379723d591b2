package hatch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"coco/internal/brief"
	"coco/internal/forge"
	"coco/internal/git"
	"coco/internal/hatch3r"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// WriteHandoff writes a hatch3r handoff for the target agent, and returns its
// work-tree name. Unless forced, a work item gets one in 24 hours.
func (p *Progress) WriteHandoff(target string, force bool) (string, error) {
	switch {
	case !p.subject.Workspace.InGit():
		p.work.Head = git.Head{Branch: "unknown", Commit: "unknown"}
	case p.work.Head.Branch == "":
		return "", errors.New("a handoff names a branch, and HEAD is detached; run `git switch -c NAME` first, or save the work with `coco checkpoint`")
	case p.work.Head.Commit == "":
		return "", errors.New("a handoff names a commit, and this branch has none; commit first, or save the work with `coco checkpoint`")
	}
	ws, folder := p.subject.Workspace, p.board.Folder+"/handoffs/active"
	handoff := p.handoff(target)
	if handoff.WorkItem != "" && !force {
		earlier := hatch3r.RecentHandoff(ws.Abs(folder), handoff.WorkItem, p.subject.Now.Add(-24*time.Hour))
		if earlier != "" {
			return "", fmt.Errorf("%s has a handoff from the last 24 hours, %s/%s; use that one, or pass --force", handoff.WorkItem, folder, earlier)
		}
	}
	id := handoff.NewID()
	name := folder + "/" + id + ".md"
	return name, workspace.ReplaceFile(ws.Abs(name), handoff.Render(id), 0o644)
}

func (p *Progress) handoff(target string) hatch3r.Handoff {
	state := p.subject.Session
	h := hatch3r.Handoff{
		Created: p.subject.Now, Source: cmp.Or(state.Agent, "coco"), Target: target, Summary: p.work.Task,
		Branch: p.work.Head.Branch, Commit: git.Short(p.work.Head.Commit), WorkItem: p.workItem(), Compactions: state.Meter.Compactions,
		Problem:   slices.Concat([]string{"Task: " + p.work.Task, p.healthLine()}, prefixed("The user wrote: ", p.work.Prompts)),
		Decisions: slices.Concat(p.work.Decisions, prefixed("Ruled out: ", p.work.RuledOut)),
		Done:      p.work.Done, Remaining: p.work.Remaining, Blockers: p.work.Blockers, NextSteps: p.nextSteps(),
	}
	for _, run := range p.work.Runs {
		h.Tests = append(h.Tests, testRow(run))
	}
	for _, file := range p.work.Files {
		h.Files = append(h.Files, [3]string{file.Path, file.Status, file.Remark})
	}
	for _, check := range p.Checks {
		if check.Status == Healthy {
			h.Confidence += 1 / float64(len(p.Checks))
		}
	}
	if p.issue > 0 {
		h.Problem = slices.Insert(h.Problem, 1, fmt.Sprintf("Issue: %d", p.issue))
	}
	if len(p.work.Done) > 0 {
		h.Completeness = float64(len(p.work.Done)) / float64(len(p.work.Done)+len(p.work.Remaining))
	}
	edited := p.subject.edited()
	if len(edited) > 0 {
		h.Done = append(slices.Clone(h.Done), "Edited "+text.Paths(edited, namesInAction)+".")
	}
	if len(h.Tests) == 0 {
		h.Tests = [][3]string{{"Build and tests", "skipped", "Not run for this handoff. No command is known to be failing."}}
	}
	return h
}

// testRow is a run in hatch3r's table, which knows only pass, fail and skipped.
func testRow(run brief.Run) [3]string {
	switch run.Verdict {
	case session.Passed:
		return [3]string{run.Command, "pass", run.Remark}
	case session.Failed:
		return [3]string{run.Command, "fail", run.Remark}
	default:
		return [3]string{run.Command, "skipped", "It ran and " + string(run.Verdict) + ", but proved no pass."}
	}
}

func (p *Progress) nextSteps() []string {
	var steps []string
	if len(p.work.Files) > 0 {
		steps = append(steps, "Read the files in the manifest as they are now.")
	}
	if p.work.NextAction != "" {
		steps = append(steps, p.work.NextAction)
	}
	for _, run := range p.work.Runs {
		if run.Verdict == session.Failed {
			steps = append(steps, "Find out why `"+run.Command+"` fails.")
		}
	}
	if len(p.work.Remaining) > 0 {
		return append(steps, "Go on with: "+p.work.Remaining[0])
	}
	return append(steps, "Compare the work with the task, and plan what remains.")
}

// workItem is the issue in hatch3r's notation, or "" if its repository is unknown.
func (p *Progress) workItem() string {
	issue := p.forgeIssue()
	if issue.Number > 0 && issue.Repository == "" {
		address, _ := git.Open(p.subject.Workspace).Run("config", "--get", "remote.origin.url")
		issue.Repository = forge.RepositoryAt(address)
	}
	return hatch3r.WorkItem(issue)
}
