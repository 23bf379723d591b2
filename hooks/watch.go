package hooks

import (
	"strings"

	"coco/checks/watch"
	"coco/internal/agent"
	"coco/internal/engine"
)

// observeWatch drops every fault of the log. A hook's faults decide doctor's
// verdict, which watch must not touch; `coco watch` names them instead.
func observeWatch(h *agentHook) error {
	if !h.settings.Watch.Enabled {
		return nil
	}
	site := watch.Site{Workspace: h.ws, Folder: h.folder, Sessions: h.sessions, Session: h.state, Now: h.now}
	changes := watch.Observe(site, h.event, h.step.Changes)
	begins := h.first || (h.event.Kind == agent.SessionStart && !h.event.SubAgent)
	if changes.IsEmpty() && !begins {
		return nil
	}
	h.later(func() (notice engine.Text, _ error) {
		log := site.Log()
		if begins {
			_ = log.MakeNewest()
		}
		_ = log.Apply(changes)
		if changes.SummaryDue && h.event.Reach.User {
			summary, _ := watch.Summarize(site, nil)
			notice.User = strings.Join(summary.Lines(), "\n")
		}
		return notice, nil
	})
	return nil
}
