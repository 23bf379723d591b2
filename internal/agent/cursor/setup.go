package cursor

import (
	"fmt"

	"coco/internal/agent"
)

// Setup is what the installer must know.
func (Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: "cursor", Title: "Cursor",
		Programs: []string{"cursor", "cursor-agent"}, ProjectSigns: []string{".cursor", ".cursorrules"}, HomeSign: ".cursor",
		SharedFile: ".cursor/hooks.json", SkillsDir: ".cursor/skills",
		User: func(env agent.Env) agent.UserPlace {
			return agent.UserPlaceIn(agent.InHome(env, ".cursor"), "hooks.json")
		},
		// preToolUse is left out: it decides a permission, and a silent entry is reported to deny the tool.
		Events: agent.HookEvents("sessionStart beforeSubmitPrompt postToolUse postToolUseFailure preCompact stop sessionEnd"),
		Entry: func(command agent.Command) agent.Entry {
			return agent.Entry{Command: command.Native, Timeout: agent.SetupTimeout}
		},
		Versioned:     true,
		InputAppended: true,
		TrustStep:     "trust the workspace if Cursor asks",
		TestPayload: func(dir string) string {
			return fmt.Sprintf(`{"hook_event_name":"sessionStart","conversation_id":"doctor","cursor_version":"0","workspace_roots":[%s]}`, agent.JSONQuoted(dir))
		},
	}
}
