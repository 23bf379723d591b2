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

// chooseAgents takes those that were named, or else those in use.
func (p *planner) chooseAgents(used func(agent.Setup) bool) []agent.Setup {
	if len(p.options.Agents) > 0 {
		names := registry.Names()
		named := slices.SortedFunc(slices.Values(p.options.Agents), func(a, b agent.Setup) int {
			return slices.Index(names, a.Name) - slices.Index(names, b.Name)
		})
		return slices.CompactFunc(named, func(a, b agent.Setup) bool { return a.Name == b.Name })
	}
	chosen := slices.DeleteFunc(registry.Setups(), func(setup agent.Setup) bool { return !used(setup) })
	if len(chosen) == 0 {
		chosen = registry.Setups()[:1]
		p.notef("No agent was found, so this is for %s. Name another with --agent.", chosen[0].Title)
	}
	return chosen
}

func inUse(ws *workspace.Workspace, setup agent.Setup) bool {
	return clientProgram(setup) != "" || setup.HasSigns(os.Getenv, ws.Root, ws.MainRoot)
}

func clientProgram(setup agent.Setup) string {
	for _, name := range setup.Programs {
		path := program.Find(name)
		if path != "" {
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
