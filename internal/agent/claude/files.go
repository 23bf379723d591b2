package claude

import (
	"unicode/utf16"

	"coco/internal/agent"
)

// Transcripts lists the files in the folder that the client names after the project.
func (Adapter) Transcripts(dir string, env agent.Env) []string {
	return agent.FilesIn(configDir(env), "projects/"+projectPattern(dir)+"/*.jsonl")
}

// projectPattern matches the folder that Claude Code names after a
// project. It shortens a long name and adds a hash.
func projectPattern(dir string) string {
	const longest = 200
	if dir == "" {
		return "*"
	}
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if (unit < '0' || unit > '9') && (unit < 'a' || unit > 'z') && (unit < 'A' || unit > 'Z') {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) > longest {
		return string(name[:longest]) + "-*"
	}
	return string(name)
}
