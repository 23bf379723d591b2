package hooks

import (
	"strings"

	"coco/checks/watch"
	"coco/internal/agent"
	"coco/internal/engine"
)

// observeWatch drops every fault of the log. A hook's faults decide doctor's
// verdict, which watch must not touch; `coco watch` names them instead.
func observeWatch(m *moment) error {
	if !m.settings.Watch.Enabled {
		return nil
	}
	site := watch.Site{Workspace: m.ws, Folder: m.folder, Sessions: m.sessions, Session: m.state, Now: m.now}
	changes := watch.Observe(site, m.event, m.step.Changes)
	begins := m.first || (m.event.Kind == agent.SessionStart && !m.event.SubAgent)
	if changes.IsEmpty() && !begins {
		return nil
	}
	m.later(func() (notice engine.Text, _ error) {
		log := site.Log()
		if begins {
			_ = log.MakeNewest()
		}
		_ = log.Apply(changes)
		if changes.SummaryDue && m.event.Reach.User {
			summary, _ := watch.Summarize(site, nil)
			notice.User = strings.Join(summary.Lines(), "\n")
		}
		return notice, nil
	})
	return nil
}
