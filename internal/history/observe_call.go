package history

import (
	"cmp"
	"context"
	"slices"

	"coco/internal/agent"
	"coco/internal/history/hold"
	"coco/internal/session"
	"coco/internal/shell"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// stop is one place of a call, with its own note of it.
type stop struct {
	*History
	call *call
	// isFresh is set if a look came just before the call.
	isFresh bool
}

// beginCall looks at each place that a call may change, and holds what the looks lack. The
// note comes first and says that the call is unseen, which stays true if the hook is killed.
func (v *visit) beginCall(tool agent.Call) {
	c := v.readIntent(tool)
	if slices.ContainsFunc(c.Targets, endangersMuch) {
		v.deadline.Extend()
	}
	ctx := v.deadline.Context()
	looks := ctx
	if len(c.Targets) > 0 {
		var cancel context.CancelFunc
		looks, cancel = shareOf(ctx, 0.7)
		defer cancel()
	}
	stops := []stop{v.lookBefore(looks, v.home, c)}
	if v.home.settings.Enabled {
		stops = v.reachOut(looks, stops, c)
	}
	for _, at := range stops {
		for _, other := range stops {
			at.call.Places = append(at.call.Places, snapshot.Path(other.ws.Root))
		}
	}
	if v.home.settings.Enabled {
		v.holdFor(ctx, stops)
		v.prepareShelter(c)
		stops[0].markStart()
	}
	if c.isHalfRead && c.isKnownToDestroy() {
		stops[0].call.Unseen = cmp.Or(stops[0].call.Unseen, "finding what the command names took longer than a hook may")
	}
	for _, at := range stops {
		v.fail(at.leave(at.call))
		switch {
		case at.call.Unseen == "" || !at.settings.Enabled || at.call.Unseen == unwritten:
		case at.isLarge():
			v.Lapses = append(v.Lapses, at.untoldLapses(true)...)
		default:
			v.Lapses = append(v.Lapses, lateLapse(at.call.Unseen))
		}
	}
}

func (v *visit) readIntent(tool agent.Call) *call {
	c := newCall(v.event, tool, v.author(), v.home.archive.Clock())
	if c.Dir == "" {
		c.Dir = snapshot.Path(v.home.ws.Root)
	}
	ctx, cancel := shareOf(v.deadline.Context(), 0.3)
	defer cancel()
	c.intent = intentOf(ctx, tool, string(c.Dir))
	c.isHalfRead = ctx.Err() != nil
	c.Dir = snapshot.Path(workspace.Plain(string(c.Dir)).Root)
	return c
}

func (v *visit) lookBefore(ctx context.Context, place *History, c *call) stop {
	own := *c
	own.Unseen = tooSlow
	if why := place.sparing(); why != "" && !c.isKnownToDestroy() {
		own.Unseen = why
		return stop{place, &own, false}
	}
	if err := place.leave(&own); err != nil {
		own.Unseen = unwritten
		return stop{place, &own, false}
	}
	at := v.occasion()
	at.beginning, at.isThorough = &own, c.mayDestroyRepository(place.ws)
	own.Unseen = v.look(ctx, place, at)
	place.notePace(own.Unseen)
	return stop{place, &own, own.Unseen == ""}
}

// reachOut adds the other places of a call to its first.
func (v *visit) reachOut(ctx context.Context, stops []stop, c *call) []stop {
	waiting := slices.Concat(v.home.archive.treesNamedBy(c, v.home), v.home.treesNear(c))
	for ; len(waiting) > 0 && len(stops) <= maxPlaces; waiting = waiting[1:] {
		tree := waiting[0]
		isKnown := slices.ContainsFunc(stops, func(at stop) bool { return at.ws.Root == tree.Root })
		// With no time for a look, what is removed is better held as plain files.
		if isKnown || c.movesAway(tree.Root) || (ctx.Err() != nil && c.aims(tree.Root, shell.Removed)) {
			continue
		}
		place, err := v.home.openBeside(tree)
		if v.fail(err); err != nil {
			continue
		}
		at := v.lookBefore(ctx, place, c)
		if !at.isFresh && place.settings.Enabled && c.aims(tree.Root, shell.Removed) {
			place.forget(c.key)
			continue
		}
		v.fail(v.home.noteReach(place, ""))
		stops, waiting = append(stops, at), append(waiting, place.treesNear(c)...)
	}
	return stops
}

func (v *visit) holdFor(ctx context.Context, stops []stop) {
	// What there was no time for has yet to be listed, and the state folder to be sheltered.
	ctx, cancel := shareOf(ctx, 0.9)
	defer cancel()
	for _, at := range stops {
		if !at.settings.Enabled {
			continue
		}
		g := holding{History: at.History, call: at.call, isFresh: at.isFresh}
		for _, other := range stops {
			if other.History != at.History {
				g.others = append(g.others, other.History)
			}
		}
		err := g.take(ctx)
		if v.fail(err); err == nil && at.call.Spelled && !at.call.shell.RunsGit && ctx.Err() == nil {
			at.call.Unseen = "" // all that it can change is held
		}
	}
}

func (v *visit) prepareShelter(c *call) {
	isDoomed := func(path string) bool {
		return slices.ContainsFunc(c.Targets, func(t target) bool {
			isDestructive := t.Use == shell.Removed || t.Use == shell.Moved || (t.Use == shell.Written && c.shell.Destroys)
			return isDestructive && (text.PathWithin(string(t.Path), path) || text.PathWithin(path, string(t.Path)))
		})
	}
	if state, err := workspace.StateDir(); err == nil && c.isKnownToDestroy() && isDoomed(workspace.Plain(state).Root) {
		v.Shelter = func() error { return workspace.ShelterState(c.key, isDoomed) }
	}
}

// LeaveShelter brings the state folder back, if an event shows that the call which it was taken away from is over.
func (c *Concern) LeaveShelter() error {
	holder := workspace.StateShelteredFor()
	if holder == "" {
		return nil
	}
	isHolder := func(tool agent.Call) bool { return keyOf(c.event.SessionID, tool) == holder }
	isOver := c.event.Kind == agent.AfterTool && slices.ContainsFunc(c.writers, isHolder)
	if isOver || c.event.Kind == agent.Prompt || c.event.Kind == agent.TurnEnd {
		return workspace.EndShelter()
	}
	return nil
}

// endCall looks at each place that a call began in. Where there is no time, its note stays for a later look.
func (v *visit) endCall(tool agent.Call) {
	now := v.home.archive.Clock()
	stops := v.stopsOf(tool)
	if len(stops) > 0 {
		defer v.noteSighting(tool, stops[0].call)
	}
	for _, at := range stops {
		c := at.call
		c.shell = tool.Parsed()
		c.Background = tool.Background || c.shell.Background
		if tool.Duration > 0 {
			c.ran = now.Add(-tool.Duration)
		}
		if c.movesAway(at.names.root()) && !workspace.Exists(at.ws.Root) {
			at.forget(c.key) // its history has moved with it
			continue
		}
		occasion := v.occasion()
		occasion.ending = []*call{c}
		isElsewhere := at.History != v.home
		var last state
		if isElsewhere {
			last, _ = peek(at.dir)
		}
		if (at.sparing() == "" || c.isKnownToDestroy()) && v.look(v.deadline.Context(), at.History, occasion) == "" {
			if isElsewhere && at.state.Last > last.Last {
				v.fail(v.home.noteReach(at.History, v.event.SessionID))
			}
			continue
		}
		c.Ended, c.EndedAt = !c.Background, now
		v.fail(at.leave(c))
		v.tellOfLargeLoss(at)
	}
}

// stopsOf finds the notes of a call, whose command may have left the folder that it began in, or deleted it.
func (v *visit) stopsOf(tool agent.Call) (stops []stop) {
	key := keyOf(v.event.SessionID, tool)
	first := v.home.readCall(key)
	if first == nil {
		first = v.home.archive.findCall(key)
	}
	if first == nil { // the client has no event before a tool
		if neverRan(tool) {
			return nil
		}
		return []stop{{History: v.home, call: v.readIntent(tool)}}
	}
	if len(first.Places) == 0 {
		first.Places = []snapshot.Path{snapshot.Path(v.home.ws.Root)}
	}
	for _, root := range first.Places {
		place, err := v.home, error(nil)
		if string(root) != v.home.ws.Root {
			place, err = v.home.findBeside(string(root))
		}
		if v.fail(err); place == nil {
			continue
		}
		if c := place.readCall(key); c != nil {
			stops = append(stops, stop{History: place, call: c})
		}
	}
	return stops
}

// findCall reads a note of a call from any history that has one.
func (a *Archive) findCall(key string) *call {
	for _, place := range allKeys() {
		if !workspace.Exists(stored{key: place}.dir() + "/" + noteOf(key)) {
			continue
		}
		if h, err := a.openAt(place, plain("")); err == nil {
			defer h.folder.Close()
			return h.readCall(key)
		}
	}
	return nil
}

// BeganIn returns the top of the place in which a call that an event ends began, or "". The call may have deleted
// all that shows coco to be installed there.
func (a *Archive) BeganIn(concern *Concern) string {
	if concern == nil || concern.event.Kind != agent.AfterTool {
		return ""
	}
	for _, tool := range concern.writers {
		if c := a.findCall(keyOf(concern.event.SessionID, tool)); c != nil && len(c.Places) > 0 {
			return string(c.Places[0])
		}
	}
	return ""
}

func (v *visit) dropCall(tool agent.Call) {
	for _, at := range v.stopsOf(tool) {
		at.forget(at.call.key)
		if at.hasSpentHolds() {
			v.leaveUnfinished(at.History)
		}
	}
}

// tellOfLargeLoss speaks at once where there is too much to go through in a hook. The full notice follows.
func (v *visit) tellOfLargeLoss(at stop) {
	if len(at.call.Held) == 0 || !at.call.isKnownToDestroy() {
		return
	}
	gone := slices.DeleteFunc(hold.Gone(at.folder.Path(heldDir+"/"+at.call.key), 3), isPassing)
	if len(gone) == 0 {
		return
	}
	fact := "coco: `" + at.call.Describe(80) + "` deleted " + DescribeNames(gone, 3) + ". coco is still storing what it held, and `coco undo` brings that back."
	v.fail(at.tell(v.event.SessionID, session.Message{User: fact}))
}
