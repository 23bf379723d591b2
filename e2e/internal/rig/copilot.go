package rig

import "slices"

// Copilot is the GitHub Copilot CLI, with a provider of the user's own.
var Copilot = &Client{
	release:    release{Program: "copilot", Package: "@github/copilot", Version: "1.0.102"},
	protocol:   Claude.protocol,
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
