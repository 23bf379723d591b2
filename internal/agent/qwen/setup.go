package qwen

import (
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/agent/gemini"
	"coco/internal/userfile"
)

const writingTools = "run_shell_command|write_file|edit|notebook_edit|mcp__.*"

// Setup is what the installer must know.
func (a Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: a.Name(), Title: a.Title(),
		Programs: []string{"qwen"}, ProjectSigns: []string{".qwen", "QWEN.md"}, HomeSign: ".qwen",
		SharedFile: ".qwen/settings.json", SkillsDir: ".agents/skills", OwnSkillsDir: ".qwen/skills",
		User: func(env agent.Env) agent.UserPlace { return agent.UserPlaceIn(configDir(env), "settings.json") },
		Events: append(agent.HookEvents("SessionStart UserPromptSubmit PermissionRequest PostToolUseFailure PostToolBatch Stop StopFailure PreCompact SessionEnd"),
			agent.HookEvent{Name: "PreToolUse", Matcher: "^(" + writingTools + ")$"},
			agent.HookEvent{Name: "PostToolUse", Matcher: "^(" + writingTools + "|agent|exit_plan_mode)$", CoveredBy: "PostToolBatch"},
			agent.HookEvent{Name: "Notification", Matcher: "idle_prompt"}),
		ProfileVariable: "QWEN_HOME", ProfileSign: "projects",
		UsesCmd:      true,
		Entry:        agent.GroupedEntry,
		Rejects:      agent.Syntax{TrailingCommas: true},
		TrustStep:    "start qwen at the top of the repository",
		Obstacles:    obstacles,
		CountsTokens: true,
		TestPayload:  agent.StartPayload,
	}
}

func obstacles(root, holder string, env agent.Env) []agent.Obstacle {
	userFile, projectFile := filepath.Join(configDir(env), "settings.json"), filepath.Join(root, ".qwen", "settings.json")
	user, _ := userfile.ReadJSON(userFile)
	project, _ := userfile.ReadJSON(projectFile)
	asksForTrust := holder != userFile && gjson.Get(user, "security.folderTrust.enabled").Bool()
	switch {
	case cmp.Or(gjson.Get(project, "disableAllHooks").Raw, gjson.Get(user, "disableAllHooks").Raw) == "true":
		return []agent.Obstacle{{Cause: "disableAllHooks is true", Fix: "remove that setting from " + projectFile + " or " + userFile}}
	case asksForTrust && gemini.Distrusts(filepath.Join(configDir(env), "trustedFolders.json"), root): // the two keep trust alike
		return []agent.Obstacle{{Cause: "the folder is marked as not trusted, so Qwen Code loads no project hook", Fix: "type `/trust` in Qwen Code and trust it"}}
	}
	return nil
}
