package claude

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/userfile"
)

func obstacles(root, _ string, env agent.Env) []agent.Obstacle {
	const askThem = "ask whoever manages this machine to lift it, or to add coco's entries to that file"
	managed := policyFiles()
	path := switchedOnIn(managed, "allowManagedHooksOnly")
	if path != "" && !slices.ContainsFunc(managed, hasEntries) {
		return []agent.Obstacle{{Cause: "the managed policy " + path + " sets allowManagedHooksOnly, so no entry of yours runs", Fix: askThem}}
	}
	path = switchedOnIn(append(settingsFiles(root, env), managed...), "disableAllHooks")
	switch {
	case path == "":
		return nil
	case slices.Contains(managed, path):
		return []agent.Obstacle{{Cause: "the managed policy " + path + " sets disableAllHooks", Fix: "ask whoever manages this machine to lift it"}}
	default:
		return []agent.Obstacle{{Cause: path + " sets disableAllHooks", Fix: "remove that setting"}}
	}
}

func hasEntries(file string) bool {
	settings, _ := userfile.ReadJSON(file)
	return strings.Contains(gjson.Get(settings, "hooks").Raw, " hook claude")
}

// switchedOnIn returns the file that makes a setting true, or "". The last file to name it wins.
func switchedOnIn(files []string, setting string) string {
	for _, path := range slices.Backward(files) {
		settings, _ := userfile.ReadJSON(path)
		switch gjson.Get(settings, setting).Type {
		case gjson.True:
			return path
		case gjson.False:
			return ""
		default:
		}
	}
	return ""
}

// policyFiles lists the settings that a company puts on a machine, which outrank the user's.
func policyFiles() []string {
	dir := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = `C:\Program Files\ClaudeCode`
	}
	return append([]string{filepath.Join(dir, "managed-settings.json")}, agent.FilesIn(dir, "managed-settings.d/*.json")...)
}
