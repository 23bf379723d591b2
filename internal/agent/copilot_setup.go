package agent

func copilotSetup() Setup {
	return Setup{
		Name: "copilot", Title: "Copilot CLI",
		Programs: []string{"copilot"}, ProjectSigns: []string{".github/hooks"}, HomeSign: ".copilot",
		SharedFile: ".github/hooks/coco.json", SkillsDir: ".agents/skills",
		// Under these capitalised names every payload says which event it is.
		// PreToolUse is left out: there, an entry that fails denies the tool.
		Events: hookEvents("SessionStart UserPromptSubmit PostToolUse PostToolUseFailure Notification Stop PreCompact SessionEnd"),
		entry: func(command Command) Entry {
			return Entry{Type: "command", Bash: command.POSIX, PowerShell: command.PowerShell, TimeoutSec: setupTimeout}
		},
		Rejects:     Syntax{Comments: true, TrailingCommas: true, ByteOrderMark: true},
		Versioned:   true,
		PowerShell:  true,
		TrustStep:   "trust the folder if copilot asks",
		TestPayload: startPayload,
	}
}
