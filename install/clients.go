package install

import (
	"os"
	"regexp"
	"slices"
	"time"

	"coco/internal/agent"
	"coco/internal/agent/registry"
	"coco/internal/program"
	"coco/internal/workspace"
)

func (p *planner) chooseAgents() []agent.Setup {
	chosen := slices.DeleteFunc(registry.Setups(), func(setup agent.Setup) bool {
		if len(p.options.Agents) > 0 {
			return !slices.ContainsFunc(p.options.Agents, func(named agent.Setup) bool { return named.Name == setup.Name })
		}
		return !inUse(p.ws, setup)
	})
	if len(chosen) == 0 {
		chosen = registry.Setups()[:1]
		p.notef("No agent was found, so this is for %s. Name another with --agent.", chosen[0].Title)
	}
	return chosen
}

func inUse(ws *workspace.Workspace, setup agent.Setup) bool {
	return clientProgram(setup) != "" || setup.HasSigns(ws.Root, os.Getenv) || setup.HasSigns(ws.MainRoot, os.Getenv)
}

func clientProgram(setup agent.Setup) string {
	for _, name := range setup.Programs {
		if path := program.Find(name); path != "" {
			return path
		}
	}
	return ""
}

// clientVersion is "" if it is unknown. The client is asked only where its events depend on it.
func clientVersion(setup agent.Setup) string {
	client := clientProgram(setup)
	if client == "" || !slices.ContainsFunc(setup.Events, func(event agent.HookEvent) bool { return event.Since != "" }) {
		return ""
	}
	output, _ := program.Run{Name: client, Args: []string{"--version"}, Timeout: 15 * time.Second}.Output()
	return regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(output)
}
