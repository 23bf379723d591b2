package claude

import "coco/internal/agent"

// reportedSingly are the tools whose call needs an event of its own, for its order, its
// duration or its structured result. A read is left to the batch, and so costs one process.
const reportedSingly = writingTools + "|ExitPlanMode|AskUserQuestion|Agent|Task|TodoWrite|TaskCreate|TaskUpdate|WebFetch|WebSearch"

const writingTools = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|ExitWorktree|EnterWorktree|Monitor|mcp__.*"

// Setup is what the installer must know.
func (Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: "claude", Title: "Claude Code",
		Programs: []string{"claude"}, ProjectSigns: []string{".claude", "CLAUDE.md"}, HomeSign: ".claude",
		SharedFile: ".claude/settings.json", LocalFile: ".claude/settings.local.json", SkillsDir: ".claude/skills",
		FollowsMainCheckout: true, MergesSameCommands: true,
		InputAppended: true, // Cursor runs these entries too
		User:          func(env agent.Env) agent.UserPlace { return agent.UserPlaceIn(configDir(env), "settings.json") },
		Rejects:       agent.Syntax{Comments: true, TrailingCommas: true},
		// A name that the client does not know stops its start-up with a dialog.
		Events: []agent.HookEvent{
			{Name: "SessionStart"},
			{Name: "UserPromptSubmit"},
			{Name: "PermissionRequest", Since: "2.0.45"},
			agent.BeforeWriting("PreToolUse", "^("+writingTools+")$"),
			{Name: "PostToolUseFailure", Since: "2.0.56"},
			// Other clients run the other entries too, and would drop the arguments.
			{Name: "PostToolBatch", Since: "2.1.145", NeedsNoShell: true},
			{Name: "PostToolUse", Matcher: reportedSingly, CoveredBy: "PostToolBatch"},
			{Name: "Interrupt", Since: "2.1.358", Recent: true},
			{Name: "Stop"},
			{Name: "StopFailure", Since: "2.1.78"},
			{Name: "PreCompact", Shown: true},
			{Name: "SessionEnd"},
		},
		ProfileVariable: "CLAUDE_CONFIG_DIR", ProfileSign: "projects",
		Entry:           agent.GroupedEntry,
		StatusLineFiles: settingsFiles,
		Obstacles:       obstacles,
		CountsTokens:    true,
		TestPayload:     agent.StartPayload,
	}
}
