package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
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

// Transcripts takes in the earlier form, which is one JSON document.
func (Adapter) Transcripts(env agent.Env) []string {
	return agent.FilesIn(configDir(env), "tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json")
}

// FiledUnder follows the client's list of projects. Earlier versions named a project's folder by a hash of its path.
func (Adapter) FiledUnder(dir, transcript string, env agent.Env) bool {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	folder := filepath.Dir(filepath.Dir(transcript))
	hash := sha256.Sum256([]byte(dir))
	return filepath.Base(folder) == hex.EncodeToString(hash[:]) || folder == projectHome(dir, env)
}

// Unpack reads the earlier form, in which the first object goes on to hold the messages.
func (Adapter) Unpack(head string, file io.Reader) io.Reader {
	opening, _, _ := strings.Cut(strings.Join(strings.Fields(head), ""), "}")
	if !strings.HasPrefix(opening, `{"sessionId":`) || !strings.Contains(opening, `"messages":[`) {
		return nil
	}
	return agent.DocumentLines(file, "messages")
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
