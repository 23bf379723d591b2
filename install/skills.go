package install

import (
	"strings"

	"coco/internal/agent"
	"coco/internal/workspace"
	"coco/templates"
)

func (p *planner) planSkills(tree *workspace.Workspace, setup agent.Setup, hideNew bool) {
	for _, skill := range templates.Skills() {
		path := resolved(tree.Abs(setup.SkillsDir + "/" + skill.Path))
		current := p.read(path)
		content, save := current.text()
		switch {
		case current.exists() && content != skill.Content && !p.record.wroteWhole(path, current):
			p.notef("%s differs from coco's, and stays. Delete it and install again to get coco's.", shown(p.ws, path))
		case !current.exists() && hideNew:
			p.setHidden(tree, path, true)
			fallthrough
		default:
			p.write(path, save(skill.Content), "skill")
		}
		if p.options.Shared {
			p.setHidden(tree, path, false)
		}
	}
}

func isSkill(path string) bool { return strings.HasSuffix(path, "SKILL.md") }
