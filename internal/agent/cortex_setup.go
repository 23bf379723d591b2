package agent

func cortexSetup() Setup {
	return Setup{
		Name: "cortex", Title: "Cortex Code",
		Programs: []string{"cortex"}, ProjectSigns: []string{".cortex"}, HomeSign: ".snowflake/cortex",
		SharedFile: ".cortex/settings.json", LocalFile: ".cortex/settings.local.json", SkillsDir: ".cortex/skills",
		Events:      hookEvents("SessionStart UserPromptSubmit PermissionRequest PostToolUse Stop PreCompact SessionEnd"),
		entry:       groupedEntry,
		TrustStep:   "trust the folder if cortex asks",
		TestPayload: startPayload,
	}
}
