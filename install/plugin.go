package install

import (
	"fmt"
	"strings"

	"coco/internal/agent"
	"coco/internal/workspace"
)

// pluginHeader is a plugin's first line. Its checksum of the rest tells any version
// of coco, in any clone, that the file is coco's and that nobody has edited it.
const (
	pluginMark   = "// Written by coco install, which replaces or removes it unless you edit it."
	pluginHeader = pluginMark + " %q %q\n"
)

// plugin is a file that is all coco's, for a client that loads code and has no hook entries.
type plugin struct {
	binary string // "" in a file that may be committed
	code   string
	edited bool
}

func pluginText(setup agent.Setup, binary string) string {
	code := setup.Plugin(binary)
	return fmt.Sprintf(pluginHeader, codeChecksum(code), binary) + code
}

func codeChecksum(code string) string { return checksum(plainFile(code))[:16] }

// readPlugin reports whether coco wrote the file.
func readPlugin(content string) (found plugin, ok bool) {
	var sum string
	if _, err := fmt.Sscanf(content, pluginHeader, &sum, &found.binary); err != nil {
		return plugin{}, false
	}
	_, found.code, _ = strings.Cut(content, "\n")
	found.edited = sum != codeChecksum(found.code)
	return found, true
}

func isUneditedPlugin(content string) bool {
	found, ok := readPlugin(content)
	return ok && !found.edited
}

func (p *planner) planProjectPlugin(tree *workspace.Workspace, setup agent.Setup) {
	path := resolved(tree.Abs(setup.SharedFile))
	private := !p.options.Shared && p.canHide(tree, path, false)
	p.planPlugin(setup, path, private, setup.TrustStep)
	p.setHidden(tree, path, private)
	p.planSkills(tree, setup, private)
}

func (p *planner) planPlugin(setup agent.Setup, path string, private bool, trustStep string) {
	current := p.read(path)
	content, save := current.text()
	found, ours := readPlugin(content)
	wanted := pluginText(setup, p.binaryIf(private))
	switch {
	case current.exists() && !ours:
		p.fail(fmt.Errorf("%s is not coco's plugin; give it another name, and install again", path))
	case found.edited:
		p.notef("%s has been edited, and stays. Delete it and install again to get coco's.", shown(p.ws, path))
	case content != wanted:
		p.write(path, save(wanted), setup.Title+" plugin")
		p.askToActivate(setup, trustStep, private)
	}
}

func (d *doctor) checkPlugin(setup agent.Setup, path, fix string) {
	var disk draft
	found, _ := readPlugin(disk.text(resolved(path)))
	switch {
	case found.edited:
		d.notef("the plugin %s has been edited", shown(d.ws, path))
	case found.code != setup.Plugin(found.binary):
		d.add(Note, fix, "the plugin %s is from another version of coco", shown(d.ws, path))
	default:
		d.okf("the plugin is in %s", shown(d.ws, path))
	}
	d.checkCommand(setup, entryCommand(setup, found.binary, "hook "+setup.Name).Native, fix, "the coco that it runs")
}
