// Package templates holds the files that `coco install` puts into a repository.
package templates

import (
	"embed"
	"io/fs"
)

// Config is a new .cocoplus/config.toml. Every hook call parses it, so it is short.
//
//go:embed config.toml
var Config string

//go:embed skills/*/SKILL.md
var skills embed.FS

//go:embed commands/*.md
var commands embed.FS

// Commands returns what only the user may start, each written as a SKILL.md.
func Commands() []string {
	files, _ := fs.ReadDir(commands, "commands")
	var all []string
	for _, file := range files {
		content, _ := commands.ReadFile("commands/" + file.Name())
		all = append(all, string(content))
	}
	return all
}

// Skill is one file of a skill or a command.
type Skill struct {
	Path    string // such as coco-resume/SKILL.md
	Content string
}

// Skills returns every skill, by name.
func Skills() []Skill {
	// Reading what the compiler embedded cannot fail.
	folders, _ := fs.ReadDir(skills, "skills")
	var all []Skill
	for _, folder := range folders {
		path := folder.Name() + "/SKILL.md"
		content, _ := skills.ReadFile("skills/" + path)
		all = append(all, Skill{path, string(content)})
	}
	return all
}
