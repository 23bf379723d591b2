package install

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"coco/internal/agent"
	"coco/internal/markdown"
	"coco/internal/workspace"
	"coco/templates"
)

// slashCommands are those that only the user may start.
func slashCommands() []agent.SlashCommand {
	var commands []agent.SlashCommand
	for _, skill := range templates.Commands() {
		header := markdown.ParseHeader(skill)
		_, prompt, _ := strings.Cut(skill, "\n---\n")
		commands = append(commands, agent.SlashCommand{
			Name: header.Get("name"), Description: header.Get("description"), Prompt: strings.TrimSpace(prompt), Skill: skill,
		})
	}
	return commands
}

// commandFiles have paths that are relative to the client's own folder.
func commandFiles(setup agent.Setup) []templates.Skill {
	form := setup.Commands
	if form == nil {
		form = agent.AsSkill
	}
	var files []templates.Skill
	for _, command := range slashCommands() {
		for _, file := range form(command) {
			files = append(files, templates.Skill(file))
		}
	}
	return files
}

// commandsUnder stays out of the skills folder that clients share, as some of them would offer the model whatever is there.
func commandsUnder(tree *workspace.Workspace, setup agent.Setup) []templates.Skill {
	return placedIn(tree.Abs(path.Dir(cmp.Or(setup.OwnSkillsDir, setup.SkillsDir))), commandFiles(setup))
}

// userSkills are the skills and commands of an install for every repository.
func userSkills(setup agent.Setup, place agent.UserPlace) []templates.Skill {
	return append(skillsIn(place.SkillsDir), placedIn(filepath.Dir(place.SkillsDir), commandFiles(setup))...)
}
