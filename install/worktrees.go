package install

import (
	"fmt"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/workspace"
)

// workTrees returns the main checkout, and then this work tree if it is another.
func workTrees(ws *workspace.Workspace) []*workspace.Workspace {
	return slices.Compact([]*workspace.Workspace{ws.Main(), ws})
}

// otherWorkTrees returns the linked worktrees, without this one.
func otherWorkTrees(ws *workspace.Workspace) []*workspace.Workspace {
	if ws == nil {
		return nil
	}
	return slices.DeleteFunc(ws.WorkTrees(), func(tree *workspace.Workspace) bool { return !tree.Linked() || tree.Root == ws.Root })
}

// checkSharedIn refuses a shared install in a linked worktree over a local one. All
// work trees have one exclude file, so the main checkout's private files would show.
func (p *planner) checkSharedIn(tree *workspace.Workspace) {
	if tree.Linked() && slices.ContainsFunc(p.Agents, func(setup agent.Setup) bool { return p.isHidden(tree, tree.Abs(setup.Files()[0])) }) {
		p.fail(fmt.Errorf("this worktree uses the local install in %s; run `coco install --shared` there, or `coco uninstall` first", tree.MainRoot))
	}
}

// planSameCommand keeps an event from counting twice in a linked worktree whose
// branch has shared entries: the client also reads the main checkout's local ones.
func (p *planner) planSameCommand(setup agent.Setup) {
	hasShared := func(tree *workspace.Workspace) bool {
		return tree.Linked() && strings.Contains(p.text(resolved(tree.Abs(setup.SharedFile))), " hook "+setup.Name+commandEnd)
	}
	if !setup.MergesSameCommands || !slices.ContainsFunc(p.ws.WorkTrees(), hasShared) {
		return
	}
	local := p.openSettings(p.ws.Main().Abs(setup.LocalFile))
	for _, event := range setup.Events {
		e, _ := local.entryFor(setup.Name, event.Name)
		if isGenerated(e.command) {
			local.renewCommand(setup.Name, event.Name, entryCommand(setup, "", "hook "+setup.Name))
		}
	}
	if local.Text != local.before {
		p.write(local.path, local.save(local.Text), setup.Title+" hooks")
	}
}

// planCopies gives another linked worktree the files that git hides and so does
// not bring along. What that worktree's branch has checked out is never touched.
func (p *planner) planCopies(tree *workspace.Workspace, agents []agent.Setup) {
	trial := &planner{ws: tree, binary: p.binary, record: p.record, hidden: slices.Clone(p.hidden)}
	for _, setup := range agents {
		trial.planAgent(tree, setup)
	}
	for _, hook := range gitHookNames() {
		if strings.Contains(p.text(lefthookLocalFile(tree.Main())), gitHookCall(hook)) {
			trial.planLefthook(tree, hook)
		}
	}
	ignored := p.hiddenFilesIn(tree)
	for _, e := range trial.changes() {
		if theirs, err := p.record.without(e.path, e.before); err == nil && !theirs.exists() && slices.Contains(ignored, e.path) {
			p.write(e.path, e.after, e.purpose)
		}
	}
}
