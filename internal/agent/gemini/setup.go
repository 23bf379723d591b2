package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/userfile"
)

// Setup is what the installer must know.
func (Adapter) Setup() agent.Setup {
	return agent.Setup{
		Name: "gemini", Title: "Gemini CLI",
		Programs: []string{"gemini"}, ProjectSigns: []string{".gemini", "GEMINI.md"}, HomeSign: ".gemini",
		SharedFile: ".gemini/settings.json", SkillsDir: ".agents/skills", OwnSkillsDir: ".gemini/skills",
		User: userPlace, Commands: commandFiles,
		Events: append(agent.HookEvents("SessionStart BeforeAgent AfterTool Notification AfterAgent SessionEnd"),
			agent.BeforeWriting("BeforeTool", "^(run_shell_command|write_file|replace|mcp_.*)$")),
		Entry: func(command agent.Command) agent.Entry {
			const milliseconds = 1000
			return agent.Entry{Hooks: []agent.Entry{{Name: "coco", Type: "command", Command: command.Native, Timeout: agent.SetupTimeout * milliseconds}}}
		},
		Rejects:      agent.Syntax{TrailingCommas: true, ByteOrderMark: true},
		TrustStep:    "start gemini at the top of the repository, and trust the folder if it asks",
		Caution:      caution,
		Obstacles:    obstacles,
		CountsTokens: true,
		TestPayload:  agent.StartPayload,
	}
}

// commandFiles writes a custom command, as the model is offered every skill. The client appends the user's arguments.
func commandFiles(command agent.SlashCommand) []agent.CommandFile {
	content := "description = '''" + command.Description + "'''\nprompt = '''\n" + command.Prompt + "\n'''\n"
	return []agent.CommandFile{{Path: "commands/" + command.Name + ".toml", Content: content}}
}

// userPlace is an extension, whose hooks also run in a folder that is not trusted.
func userPlace(env agent.Env) agent.UserPlace {
	dir := filepath.Join(configDir(env), "extensions", "coco")
	place := agent.UserPlaceIn(dir, "hooks/hooks.json")
	place.Manifest = filepath.Join(dir, "gemini-extension.json")
	place.ManifestContent = `{"name": "coco", "version": "1.0.0"}` + "\n"
	return place
}

func caution(file string, env agent.Env) string {
	place := userPlace(env)
	if _, err := os.Stat(place.Manifest); err != nil || file == place.File {
		return ""
	}
	return "Gemini CLI has coco's skills both from this repository and from your own install, and says so at each start. They work as usual."
}

func obstacles(root, holder string, env agent.Env) []agent.Obstacle {
	home := configDir(env)
	userFile, file := filepath.Join(home, "settings.json"), filepath.Join(root, ".gemini", "settings.json")
	user, _ := userfile.ReadJSON(userFile)
	project, _ := userfile.ReadJSON(file)
	namesCoco := func(settings string) bool {
		return slices.ContainsFunc(gjson.Get(settings, "hooksConfig.disabled").Array(), func(name gjson.Result) bool { return name.Str == "coco" })
	}
	enabled := cmp.Or(gjson.Get(project, "hooksConfig.enabled").Raw, gjson.Get(user, "hooksConfig.enabled").Raw)
	asksForTrust := gjson.Get(user, "security.folderTrust.enabled").Type != gjson.False && !agent.IsOn(env("GEMINI_CLI_TRUST_WORKSPACE"))
	switch {
	case enabled == "false":
		return []agent.Obstacle{{Cause: "hooksConfig.enabled is false", Fix: "remove that setting from " + file + " or " + userFile}}
	case namesCoco(user) || namesCoco(project):
		return []agent.Obstacle{{Cause: "hooksConfig.disabled names coco", Fix: "type `/hooks enable coco` in Gemini CLI"}}
	case holder != userPlace(env).File && asksForTrust && Distrusts(cmp.Or(env("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(home, "trustedFolders.json")), root):
		return []agent.Obstacle{{Cause: "the folder is marked as not trusted, so Gemini CLI loads no project hook", Fix: "type `/permissions` in Gemini CLI and trust it"}}
	}
	return nil
}

// Distrusts applies the most specific rule that covers the folder. Without one the client asks.
func Distrusts(rulesFile, root string) (distrusted bool) {
	rules, _ := userfile.ReadJSON(rulesFile)
	longest := 0
	for path, level := range gjson.Parse(rules).Map() {
		covered := path
		if level.Str == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		if resolved, err := filepath.EvalSymlinks(covered); err == nil {
			covered = resolved
		}
		if below, err := filepath.Rel(covered, root); err == nil && filepath.IsLocal(below) && len(path) > longest {
			longest, distrusted = len(path), level.Str == "DO_NOT_TRUST"
		}
	}
	return distrusted
}
