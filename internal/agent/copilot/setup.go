package copilot

import "coco/internal/agent"

// Setup is what the installer must know.
func (Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: "copilot", Title: "Copilot CLI",
		Programs: []string{"copilot"}, ProjectSigns: []string{".github/hooks"}, HomeSign: ".copilot",
		SharedFile: ".github/hooks/coco.json", SkillsDir: ".agents/skills", OwnSkillsDir: ".github/skills",
		User: func(env agent.Env) agent.UserPlace { return agent.UserPlaceIn(configDir(env), "hooks/coco.json") },
		// Under these capitalised names every payload says which event it is.
		// PreToolUse is left out: there, an entry that fails denies the tool.
		Events: agent.HookEvents("SessionStart UserPromptSubmit PostToolUse PostToolUseFailure Notification Stop PreCompact SessionEnd"),
		Entry: func(command agent.Command) agent.Entry {
			return agent.Entry{Type: "command", Bash: command.POSIX, PowerShell: command.PowerShell, TimeoutSec: agent.SetupTimeout}
		},
		Rejects:         agent.Syntax{Comments: true, TrailingCommas: true, ByteOrderMark: true},
		ProfileVariable: "COPILOT_HOME", ProfileSign: "session-state",
		Versioned:   true,
		TrustStep:   "trust the folder if copilot asks",
		TestPayload: agent.StartPayload,
	}
}
