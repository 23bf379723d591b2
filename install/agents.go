package install

import (
	"fmt"
	"os"
	"runtime"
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
	path   string
	before string // its text when it was opened
	save   func(string) file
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
	return settingsFile{doc, path, doc.Text, save}
}

func (s settingsFile) hasGenerated(setup agent.Setup) bool {
	return slices.ContainsFunc(s.entries(setup.Name), func(e entry) bool { return isGenerated(e.command) })
}

func (p *planner) planAgent(tree *workspace.Workspace, setup agent.Setup) {
	if tree.Linked() && setup.FollowsMainCheckout && !p.options.Shared {
		p.planSkills(tree, setup, true)
		return
	}
	if setup.Plugin != nil {
		p.planProjectPlugin(tree, setup)
		return
	}
	// One file holds the entries, or each event would count twice. A shared install stays shared.
	target := p.openSettings(tree.Abs(setup.SharedFile))
	other := settingsFile{document: &document{}}
	if setup.LocalFile != "" {
		other = p.openSettings(tree.Abs(setup.LocalFile))
	}
	local := setup.LocalFile != "" && !p.options.Shared && !target.hasGenerated(setup)
	if local {
		target, other = other, target
	}
	private := !p.options.Shared && (local || setup.LocalFile == "") && p.canHide(tree, target.path, local)
	shared := p.options.Shared || (!private && target.hasGenerated(setup))
	p.registerEvents(target, other, setup, private)
	p.registerStatusLine(target, other, setup, tree.Root, private)
	p.saveEntries(target, setup, setup.TrustStep, private)
	if other.hasGenerated(setup) {
		p.planRemoval(other.path)
		p.setHidden(tree, other.path, p.read(other.path).exists() && p.isHidden(tree, other.path))
	}
	p.setHidden(tree, target.path, private)
	p.planSkills(tree, setup, !shared)
}

// binaryIf gives coco's path to a file that stays on this machine.
func (p *planner) binaryIf(private bool) string {
	if private {
		return p.binary
	}
	return ""
}

func (p *planner) registerEvents(target, other settingsFile, setup agent.Setup, private bool) {
	version := clientVersion(setup)
	for _, event := range setup.Events {
		elsewhere, found := other.entryFor(setup.Name, event.Name)
		_, present := target.entryFor(setup.Name, event.Name)
		event.Matcher = matcherFor(event, slices.Concat(target.entries(setup.Name), other.ownEntries(setup.Name)))
		switch {
		case found && !isGenerated(elsewhere.command): // the user's own entry serves
		case private && version != "" && !event.KnownTo(version):
			target.unregister(func(name string) bool { return name == event.Name })
		// A teammate's client may be older than this one.
		case present || (event.KnownTo(version) && (private || event.KnownTo(""))):
			p.fail(target.register(target.path, setup, event, eventCommand(runtime.GOOS, setup, event, p.binaryIf(private))))
		}
	}
}

func (p *planner) registerStatusLine(target, other settingsFile, setup agent.Setup, root string, private bool) {
	if other.hasOwnStatusLine() || target.hasOwnStatusLine() || p.mayAddStatusLine(root, setup) {
		target.setStatusLine(entryCommand(setup, p.binaryIf(private), "statusline").Native)
	}
}

// matcherFor drops a matcher if no entry would report the tools that it leaves out.
func matcherFor(event agent.HookEvent, entries []entry) string {
	if event.CoveredBy != "" && !slices.ContainsFunc(entries, func(e entry) bool { return e.event == event.CoveredBy }) {
		return ""
	}
	return event.Matcher
}

func (p *planner) saveEntries(target settingsFile, setup agent.Setup, trustStep string, private bool) {
	if target.Text != target.before {
		p.write(target.path, target.save(target.Text), setup.Title+" hooks")
		p.askToActivate(setup, trustStep, private)
	}
	syntax := rejectedSyntax(setup, p.read(target.path))
	if syntax != "" {
		p.step(Step{Text: fmt.Sprintf("%s does not load a file with %s. Save %s as plain JSON.", setup.Title, syntax, shown(p.ws, target.path))})
	}
	caution := cautionFor(setup, target.path)
	if caution != "" {
		p.notef("%s", caution)
	}
}

func cautionFor(setup agent.Setup, path string) string {
	if setup.Caution == nil {
		return ""
	}
	return setup.Caution(path, os.Getenv)
}

// askToActivate lists what stands between a changed file and its first event.
func (p *planner) askToActivate(setup agent.Setup, trustStep string, private bool) {
	if trustStep != "" {
		p.step(Step{Text: setup.Title + ": " + trustStep + "."})
	}
	if !private && program.Find("coco") == "" {
		p.step(Step{Text: "Put coco on PATH: entries in a file that may be committed cannot name its path."})
	}
}

func (p *planner) mayAddStatusLine(root string, setup agent.Setup) bool {
	if !p.options.StatusLine {
		return false
	}
	if setup.StatusLineFiles == nil {
		if len(p.Agents) == 1 {
			p.notef("%s takes no status line from coco.", setup.Title)
		}
		return false
	}
	for _, path := range setup.StatusLineFiles(root, os.Getenv) {
		content, _ := userfile.ReadJSON(path)
		if doc, err := parseDocument(path, content); err == nil && jsonedit.Member(doc.Root, statusLineKey) != nil {
			p.notef("%s already sets a status line, which stays. To show coco in it, pass its input to `coco statusline`.", shown(p.ws, path))
			return false
		}
	}
	return true
}
