package codex

import (
	"path/filepath"

	"github.com/BurntSushi/toml"

	"coco/internal/agent"
	"coco/internal/userfile"
)

const review = `at "Hooks need review" choose "Trust all and continue"`

// Setup is what the installer must know.
func (Adapter) Setup() agent.Setup {
	// A patch that fails fires no other event.
	beforeTool := agent.BeforeWriting("PreToolUse", "^("+patchTool+"|Bash|mcp__.*)$")
	return agent.Setup{
		Name: "codex", Title: "Codex CLI",
		Programs: []string{"codex"}, ProjectSigns: []string{".codex"}, HomeSign: ".codex",
		SharedFile: ".codex/hooks.json", SkillsDir: ".agents/skills", OwnSkillsDir: ".codex/skills",
		User:            userPlace,
		ProfileVariable: "CODEX_HOME", ProfileSign: "sessions",
		Commands:            commandFiles,
		FollowsMainCheckout: true,
		Events: append(agent.HookEvents("SessionStart UserPromptSubmit PermissionRequest PostToolUse Stop PreCompact"),
			// Codex cuts a longer timeout for these two, and trusts the entry under the cut one.
			agent.HookEvent{Name: "Interrupt", MaxTimeout: 3}, agent.HookEvent{Name: "SessionEnd", MaxTimeout: 3},
			beforeTool),
		Entry:        agent.GroupedEntry,
		Rejects:      agent.Syntax{Comments: true, TrailingCommas: true, ByteOrderMark: true},
		Caution:      caution,
		TrustStep:    "start codex here, trust the folder, and " + review,
		Obstacles:    obstacles,
		CountsTokens: true,
		TestPayload:  agent.StartPayload,
	}
}

// commandFiles adds the file in which Codex looks for whether the model may pick a skill.
func commandFiles(command agent.SlashCommand) []agent.CommandFile {
	policy := agent.CommandFile{Path: "skills/" + command.Name + "/agents/openai.yaml", Content: "policy:\n  allow_implicit_invocation: false\n"}
	return append(agent.AsSkill(command), policy)
}

func userPlace(env agent.Env) agent.UserPlace {
	place := agent.UserPlaceIn(configDir(env), "hooks.json")
	place.TrustStep = "start codex once, and " + review
	return place
}

// caution looks for hooks in the config.toml beside hooks.json.
func caution(file string, _ agent.Env) string {
	path := filepath.Join(filepath.Dir(file), "config.toml")
	content, _ := userfile.Read(path)
	var config struct{ Hooks map[string]toml.Primitive }
	_, _ = toml.Decode(content, &config) // Codex itself reports a file that is broken
	delete(config.Hooks, "state")        // its record of trust
	if len(config.Hooks) == 0 {
		return ""
	}
	return "Codex runs the hooks in both .codex/config.toml and hooks.json beside it, but warns of the two files at each start. " +
		"Move yours into hooks.json to end that."
}
