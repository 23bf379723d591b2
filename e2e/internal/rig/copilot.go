package rig

import (
	"net/http"
	"slices"
)

// Copilot is the GitHub Copilot CLI, with a provider of the user's own. It is not
// among Clients: its window is smaller than most scripts need.
var Copilot = &Client{
	release:    release{Program: "copilot", Package: "@github/copilot", Version: "1.0.102"},
	protocol:   copilotAPI{},
	configure:  configureCopilot,
	permissive: []string{"--allow-all"},
	resumeArgs: []string{"--continue"},
	headlessArgs: func(prompt string, flags, resume []string) []string {
		return slices.Concat(flags, resume, []string{"-p", prompt})
	},
}

func configureCopilot(p *Project, modelURL string) []string {
	p.writeHome(".copilot/config.json", toJSON(map[string][]string{"trustedFolders": {p.Dir}}))
	return []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-sonnet-4-5",
		"COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL=" + modelURL, "COPILOT_PROVIDER_API_KEY=" + dummyKey,
	}
}

// copilotAPI is Claude Code's protocol with Copilot's tools.
type copilotAPI struct{ messagesAPI }

func (api copilotAPI) respond(w http.ResponseWriter, e exchange) {
	e.step.Call.claude = e.step.Call.copilot
	api.messagesAPI.respond(w, e)
}
