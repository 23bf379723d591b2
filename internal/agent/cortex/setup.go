package cortex

import "coco/internal/agent"

// Setup is what the installer must know.
func (Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: "cortex", Title: "Cortex Code",
		Programs: []string{"cortex"}, ProjectSigns: []string{".cortex"}, HomeSign: ".snowflake/cortex",
		SharedFile: ".cortex/settings.json", LocalFile: ".cortex/settings.local.json", SkillsDir: ".cortex/skills",
		User: func(env agent.Env) agent.UserPlace {
			return agent.UserPlaceIn(agent.InHome(env, ".snowflake/cortex"), "hooks.json")
		},
		Events: append(agent.HookEvents("SessionStart UserPromptSubmit PermissionRequest PostToolUse Stop PreCompact SessionEnd"),
			// Its documentation names tools in lower case, and its payloads do not.
			agent.BeforeWriting("PreToolUse", "^([Bb]ash|[Ee]dit|[Ww]rite|mcp__.*)$")),
		Entry:       agent.GroupedEntry,
		TrustStep:   "trust the folder if cortex asks",
		TestPayload: agent.StartPayload,
	}
}
