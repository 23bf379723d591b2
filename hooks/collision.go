package hooks

import (
	"errors"
	"slices"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

// observeCollisions tells two live sessions that they have written the same file.
// The second writer finds it out, and leaves word in the first one's Record.
func observeCollisions(h *agentHook) error {
	if !h.settings.Sessions.Collisions {
		return nil
	}
	var waiting []session.Collision
	heard := h.step.Reaches(engine.Model)
	if heard {
		waiting = h.state.TakeCollisions()
	}
	written := writtenFiles(h.step)
	if len(waiting)+len(written) == 0 {
		return nil
	}
	// After the lock, so that of two writers at one moment at least one sees the other.
	h.notices = append(h.notices, engine.Notice{Kind: "collision", Words: func() (engine.Text, error) {
		found, err := h.findCollisions(written, heard)
		return collisionText(append(waiting, found...)), err
	}})
	return nil
}

// writtenFiles maps what the step's calls changed to whether a call named it.
func writtenFiles(step *engine.Step) map[string]bool {
	written := map[string]bool{}
	for _, change := range step.Changes {
		if change.By == session.ByAgent && !workspace.IsBookkeeping(change.Name) {
			written[change.Name] = slices.ContainsFunc(step.Calls, func(call session.Judged) bool {
				return call.Kind == agent.Edit || len(call.Shell.Writes) > 0
			})
		}
	}
	return written
}

// findCollisions notes new ones in both Records, and returns this session's if it can be told now.
func (h *agentHook) findCollisions(written map[string]bool, heard bool) (found []session.Collision, err error) {
	if len(written) == 0 {
		return nil, nil
	}
	for _, other := range h.sessions.Neighbours(h.state, h.now) {
		shared := slices.DeleteFunc(other.Ledger().EditedHere(), func(name string) bool {
			named, wrote := written[name]
			// A command that was running meanwhile is credited with the other's write.
			onlySawIt := !named && h.state.Ledger().SameContent(other.Ledger(), name)
			return !wrote || onlySawIt || !h.state.IsNewCollision(other.ID, name)
		})
		if len(shared) == 0 {
			continue
		}
		// Its last prompt may have been refused, which only its transcript shows.
		_ = engine.CatchUp(other, h.ws)
		err = errors.Join(err, h.sessions.Update(other.ID, func(record *session.Record) { record.Collide(h.state, shared) }))
		err = errors.Join(err, h.sessions.Update(h.state.ID, func(record *session.Record) {
			record.Collide(other, shared)
			if heard {
				found = append(found, record.TakeCollisions()...)
			}
		}))
	}
	return found, err
}

func collisionText(collisions []session.Collision) engine.Text {
	var user, model []string
	for _, collision := range collisions {
		fact := "coco: Another live session in this work tree has also changed " + text.Paths(collision.Files, 5) + ": " + collision.Name + "."
		user = append(user, fact+" `coco sessions` lists both.")
		model = append(model, fact+" That is its own task, not yours. Its changes may be mixed with yours, and it may make more.")
	}
	return engine.Text{User: paragraphs(user), Model: paragraphs(model)}
}
