package claude

import (
	"slices"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/userfile"
)

// Setup is what the installer must know.
func (Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: "claude", Title: "Claude Code",
		Programs: []string{"claude"}, ProjectSigns: []string{".claude", "CLAUDE.md"}, HomeSign: ".claude",
		SharedFile: ".claude/settings.json", LocalFile: ".claude/settings.local.json", SkillsDir: ".claude/skills",
		FollowsMainCheckout: true, MergesSameCommands: true,
		Rejects: agent.Syntax{Comments: true, TrailingCommas: true},
		// A name that the client does not know stops its start-up with a dialog.
		Events: []agent.HookEvent{
			{Name: "SessionStart"},
			{Name: "UserPromptSubmit"},
			{Name: "PermissionRequest", Since: "2.0.45"},
			{Name: "PostToolUse"},
			{Name: "PostToolUseFailure", Since: "2.0.56"},
			{Name: "PostToolBatch", Since: "2.1.145"},
			{Name: "Interrupt", Since: "2.1.358", Recent: true},
			{Name: "Stop"},
			{Name: "PreCompact"},
			{Name: "SessionEnd"},
		},
		Entry:           agent.GroupedEntry,
		StatusLineFiles: settingsFiles,
		Obstacles:       obstacles,
		CountsTokens:    true,
		TestPayload:     agent.StartPayload,
	}
}

func obstacles(root, _ string, env agent.Env) []agent.Obstacle {
	for _, path := range slices.Backward(settingsFiles(root, env)) {
		settings, _ := userfile.ReadJSON(path)
		switch gjson.Get(settings, "disableAllHooks").Type {
		case gjson.True:
			return []agent.Obstacle{{Cause: path + " sets disableAllHooks", Fix: "remove that setting"}}
		case gjson.False:
			return nil
		default:
		}
	}
	return nil
}
