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
		Events: agent.HookEvents("sessionStart beforeSubmitPrompt postToolUse postToolUseFailure preCompact stop sessionEnd"),
		Entry: func(command agent.Command) agent.Entry {
			return agent.Entry{Command: command.Native, Timeout: agent.SetupTimeout}
		},
		Versioned:  true,
		PowerShell: true,
		TrustStep:  "trust the workspace if Cursor asks",
		TestPayload: func(dir string) string {
			return fmt.Sprintf(`{"hook_event_name":"sessionStart","conversation_id":"doctor","cursor_version":"0","workspace_roots":[%s]}`, agent.JSONQuoted(dir))
		},
	}
}
