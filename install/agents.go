package install

import (
	"fmt"
	"os"
	"slices"

	"coco/internal/agent"
	"coco/internal/jsonedit"
	"coco/internal/program"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// settingsFile is one agent's settings, open for editing.
type settingsFile struct {
	*document
	path string
	save func(string) file
}

func (d *draft) openSettings(path string) settingsFile {
	path = resolved(path)
	if d.read(path).isLink() {
		d.fail(fmt.Errorf("%s is a symlink to nothing; mend it or remove it", path))
	}
	content, save := d.read(path).text()
	doc, err := parseDocument(path, content)
	if err != nil {
		d.fail(err)
		doc, _ = parseDocument(path, "")
	}
	return settingsFile{doc, path, save}
}

func (s settingsFile) hasGenerated(setup agent.Setup) bool {
	return slices.ContainsFunc(s.entries(setup.Name), func(e entry) bool { return isGenerated(e.command) })
}

func (p *planner) planAgent(tree *workspace.Workspace, setup agent.Setup) {
	if tree.Linked() && setup.FollowsMainCheckout && !p.options.Shared {
		p.planSkills(tree, setup, true)
		return
	}
	// One file holds the entries, or each event would count twice. A shared install stays shared.
	target := p.openSettings(tree.Abs(setup.SharedFile))
	other, local := settingsFile{document: &document{}}, false
	if setup.LocalFile != "" {
		other = p.openSettings(tree.Abs(setup.LocalFile))
		if local = !p.options.Shared && !target.hasGenerated(setup); local {
			target, other = other, target
		}
	}
	private := !p.options.Shared && (local || setup.LocalFile == "") && p.canHide(tree, target.path, local)
	shared := p.options.Shared || (!private && target.hasGenerated(setup))
	binary := ""
	if private {
		binary = p.binary
	}
	before := target.Text
	p.registerEvents(target, other, setup, entryCommand(setup, binary, "hook "+setup.Name), private)
	if other.hasOwnStatusLine() || target.hasOwnStatusLine() || p.mayAddStatusLine(tree, setup) {
		target.setStatusLine(entryCommand(setup, binary, "statusline").Native)
	}
	if target.Text != before {
		p.write(target.path, target.save(target.Text), setup.Title+" hooks")
		if setup.TrustStep != "" {
			p.step(Step{Text: setup.Title + ": " + setup.TrustStep + "."})
		}
		if !private && program.Find("coco") == "" {
			p.step(Step{Text: "Put coco on PATH: entries in a file that may be committed cannot name its path."})
		}
	}
	if syntax := rejectedSyntax(setup, p.read(target.path)); syntax != "" {
		p.step(Step{Text: fmt.Sprintf("%s does not load a file with %s. Save %s as plain JSON.", setup.Title, syntax, shown(p.ws, target.path))})
	}
	if other.hasGenerated(setup) {
		p.planRemoval(other.path)
		p.setHidden(tree, other.path, p.read(other.path).exists() && p.isHidden(tree, other.path))
	}
	p.setHidden(tree, target.path, private)
	p.planSkills(tree, setup, !shared)
}

func (p *planner) registerEvents(target, other settingsFile, setup agent.Setup, command agent.Command, private bool) {
	version := clientVersion(setup)
	for _, event := range setup.Events {
		elsewhere, found := other.entryFor(setup.Name, event.Name)
		_, present := target.entryFor(setup.Name, event.Name)
		switch {
		case found && !isGenerated(elsewhere.command): // the user's own entry serves
		case private && version != "" && !event.KnownTo(version):
			target.unregister(func(name string) bool { return name == event.Name })
		// A teammate's client may be older than this one.
		case present || (event.KnownTo(version) && (private || event.KnownTo(""))):
			p.fail(target.register(target.path, setup, event, command))
		}
	}
}

func (p *planner) mayAddStatusLine(tree *workspace.Workspace, setup agent.Setup) bool {
	if !p.options.StatusLine {
		return false
	}
	if setup.StatusLineFiles == nil {
		if len(p.Agents) == 1 {
			p.notef("%s takes no status line from a project.", setup.Title)
		}
		return false
	}
	for _, path := range setup.StatusLineFiles(tree.Root, os.Getenv) {
		content, _ := userfile.ReadJSON(path)
		if doc, err := parseDocument(path, content); err == nil && jsonedit.Member(doc.Root, statusLineKey) != nil {
			p.notef("%s already sets a status line, which stays. To show coco in it, pass its input to `coco statusline`.", shown(p.ws, path))
			return false
		}
	}
	return true
}
