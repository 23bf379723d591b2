package install

import (
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/workspace"
	"coco/templates"
)

// skillsIn returns the skills, each with its whole path in a folder. No folder has none.
func skillsIn(dir string) []templates.Skill {
	if dir == "" {
		return nil
	}
	return placedIn(dir, templates.Skills())
}

func placedIn(dir string, skills []templates.Skill) []templates.Skill {
	for i, skill := range skills {
		skills[i].Path = resolved(filepath.Join(dir, filepath.FromSlash(skill.Path)))
	}
	return skills
}

// skillsUnder is skillsIn for a folder of the work tree.
func skillsUnder(tree *workspace.Workspace, name string) []templates.Skill {
	if name == "" {
		return nil
	}
	return skillsIn(tree.Abs(name))
}

func (p *planner) planSkills(tree *workspace.Workspace, setup agent.Setup, hideNew bool) {
	dir := setup.SkillsDir
	// hatch3r 1.0 takes the common folder for its source, and copies what it finds there to every tool.
	if setup.OwnSkillsDir != "" && workspace.Exists(tree.Abs(".agents/hatch.json")) && p.planSkillsRemoval(tree, dir) {
		dir = setup.OwnSkillsDir
	}
	for _, skill := range append(skillsUnder(tree, dir), commandsUnder(tree, setup)...) {
		if hideNew && !p.read(skill.Path).exists() {
			p.setHidden(tree, skill.Path, true)
		}
		p.planSkill(skill)
		if p.options.Shared {
			p.setHidden(tree, skill.Path, false)
		}
	}
}

// planSkillsRemoval reports whether it could act: skills that a team has committed
// stay, unless this install is for committing too.
func (p *planner) planSkillsRemoval(tree *workspace.Workspace, dir string) bool {
	skills := skillsUnder(tree, dir)
	committed := func(skill templates.Skill) bool { return p.read(skill.Path).exists() && !p.isHidden(tree, skill.Path) }
	if !p.options.Shared && slices.ContainsFunc(skills, committed) {
		return false
	}
	for _, skill := range skills {
		p.planRemoval(skill.Path)
		p.setHidden(tree, skill.Path, p.read(skill.Path).exists() && p.isHidden(tree, skill.Path))
	}
	return true
}

func (p *planner) planSkill(skill templates.Skill) {
	current := p.read(skill.Path)
	content, save := current.text()
	if current.exists() && content != skill.Content && !p.record.wroteWhole(skill.Path, current) {
		p.notef("%s differs from coco's, and stays. Delete it and install again to get coco's.", shown(p.ws, skill.Path))
		return
	}
	p.write(skill.Path, save(skill.Content), "skill")
}

// isSkill knows the files of coco's skills and commands, wherever they are.
func isSkill(path string) bool {
	return slices.ContainsFunc(everySkill(), func(skill templates.Skill) bool {
		return strings.HasSuffix(filepath.ToSlash(path), "/"+filepath.ToSlash(skill.Path))
	})
}

// everySkill returns the files of the skills, and of the commands in each client's form, with relative paths.
func everySkill() []templates.Skill {
	all := templates.Skills()
	for _, setup := range registry.Setups() {
		all = append(all, commandFiles(setup)...)
	}
	return all
}
