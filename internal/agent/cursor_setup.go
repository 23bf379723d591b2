package agent

import "fmt"

func cursorSetup() Setup {
	return Setup{
		Name: "cursor", Title: "Cursor",
		Programs: []string{"cursor", "cursor-agent"}, ProjectSigns: []string{".cursor", ".cursorrules"}, HomeSign: ".cursor",
		SharedFile: ".cursor/hooks.json", SkillsDir: ".cursor/skills",
		Events:     hookEvents("sessionStart beforeSubmitPrompt postToolUse postToolUseFailure preCompact stop sessionEnd"),
		entry:      func(command Command) Entry { return Entry{Command: command.Native, Timeout: setupTimeout} },
		Versioned:  true,
		PowerShell: true,
		TrustStep:  "trust the workspace if Cursor asks",
		TestPayload: func(dir string) string {
			return fmt.Sprintf(`{"hook_event_name":"sessionStart","conversation_id":"doctor","cursor_version":"0","workspace_roots":[%s]}`, jsonQuoted(dir))
		},
	}
}
