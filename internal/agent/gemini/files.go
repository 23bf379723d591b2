package gemini

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/rawjson"
	"coco/internal/userfile"
)

func configDir(env agent.Env) string {
	home := env("GEMINI_CLI_HOME")
	if home != "" {
		return filepath.Join(home, ".gemini")
	}
	return agent.InHome(env, ".gemini")
}

// Transcripts lists the files in the folder that the client keeps for the project.
func (Adapter) Transcripts(dir string, env agent.Env) []string {
	if dir == "" {
		return agent.FilesIn(configDir(env), "tmp/*/chats/session-*.jsonl")
	}
	return agent.FilesIn(projectHome(dir, env), "chats/session-*.jsonl")
}

func projectHome(dir string, env agent.Env) string {
	home := configDir(env)
	if home == "" {
		return ""
	}
	registry, _ := userfile.ReadJSON(filepath.Join(home, "projects.json"))
	for _, project := range rawjson.Split(gjson.Get(registry, "projects")) {
		// On Windows the client records the path in lower case.
		if project.Key == dir || (filepath.Separator == '\\' && strings.EqualFold(project.Key, dir)) {
			return filepath.Join(home, "tmp", gjson.Parse(project.Raw).Str)
		}
	}
	return ""
}
