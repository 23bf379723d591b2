package agent

import "fmt"

// SlashCommand is a prompt that the user starts by its name, and that the model is not offered.
type SlashCommand struct {
	Name, Description, Prompt string
	// Skill is the same as a SKILL.md that says disable-model-invocation.
	Skill string
}

// CommandFile is a file that gives a client a command. Its path is relative to the client's own folder.
type CommandFile struct{ Path, Content string }

// CommandForm spells a command for one client.
type CommandForm func(SlashCommand) []CommandFile

// AsSkill is for a client that keeps a skill from the model when the skill says so.
func AsSkill(command SlashCommand) []CommandFile {
	return []CommandFile{{"skills/" + command.Name + "/SKILL.md", command.Skill}}
}

// AsMarkdownIn is for a client that reads a prompt from each Markdown file in a folder.
func AsMarkdownIn(folder string) CommandForm {
	return func(command SlashCommand) []CommandFile {
		content := fmt.Sprintf("---\ndescription: %s\n---\n\n%s\n\nAfter the command, the user put: $ARGUMENTS\n", command.Description, command.Prompt)
		return []CommandFile{{folder + "/" + command.Name + ".md", content}}
	}
}
