package hooks

import (
	"os"
	"path/filepath"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/workspace"
)

// settingsGoneMarker is in a work tree's share while the user knows that config.toml is gone.
const settingsGoneMarker = "settings-gone"

// observeSettings tells the user, once, that the settings file was deleted, as by `git clean`.
func observeSettings(h *agentHook) error {
	if h.event.SubAgent || !h.event.Reach.User || h.folder == nil {
		return nil
	}
	if !h.ws.SettingsGone() {
		if h.event.Kind == agent.SessionStart || h.event.Kind == agent.Prompt {
			_ = os.Remove(filepath.Join(h.ws.PrivateDir(), settingsGoneMarker))
		}
		return nil
	}
	share, err := h.ws.Private()
	if err != nil {
		return err
	}
	defer share.Close()
	isNew, err := share.Claim(settingsGoneMarker)
	if isNew {
		h.later(engine.Say(engine.Text{User: "coco: " + workspace.FolderName + "/" + workspace.ConfigFile + " has been deleted, so this repository's settings no longer apply. " +
			"Sessions and checkpoints are kept. `coco install` puts back its files."}))
	}
	return err
}
