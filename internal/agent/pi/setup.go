package pi

import (
	_ "embed" // for the extension
	"path/filepath"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/connect"
	"coco/internal/userfile"
)

//go:embed extension.js
var extension string

// Setup is what the installer must know.
func (a Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: a.Name(), Title: a.Title(),
		Programs: []string{"pi"}, ProjectSigns: []string{".pi"}, HomeSign: ".pi/agent",
		SharedFile: ".pi/extensions/coco.js", SkillsDir: ".agents/skills", OwnSkillsDir: ".pi/skills",
		Commands:     agent.AsMarkdownIn("prompts"),
		User:         userPlace,
		Plugin:       func(binary string) string { return connect.Plugin(a.Name(), binary, extension) },
		TrustStep:    "start pi at the top of the repository, and trust the folder if it asks",
		Obstacles:    obstacles,
		CountsTokens: true,
		TestPayload:  connect.StartPayload,
	}
}

func userPlace(env agent.Env) agent.UserPlace {
	return agent.UserPlaceIn(configDir(env), "extensions/coco.js")
}

// obstacles goes by the nearest folder that the user has decided on. Without one the client asks.
func obstacles(root, holder string, env agent.Env) []agent.Obstacle {
	if holder == userPlace(env).File {
		return nil
	}
	file := filepath.Join(configDir(env), "trust.json")
	content, _ := userfile.ReadJSON(file)
	decisions := gjson.Parse(content).Map()
	for !decisions[root].IsBool() && filepath.Dir(root) != root {
		root = filepath.Dir(root)
	}
	if decisions[root].Type != gjson.False {
		return nil
	}
	return []agent.Obstacle{{Cause: root + " is marked as not trusted, so pi loads no project extension", Fix: "type `/trust` in pi, or edit " + file}}
}
