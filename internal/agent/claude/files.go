package claude

import (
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
	name := agent.Dashed(dir)
	if len(name) > longest {
		return name[:longest] + "-*"
	}
	return name
}
