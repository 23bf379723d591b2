package history

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"coco/internal/agent"
	"coco/internal/disk"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

const maxPromptChars = 200

// Deadline is the time that a hook has for the history.
type Deadline interface {
	// Context ends when the time is up.
	Context() context.Context
	// Extend allows the longer time that a call gets which may destroy work.
	Extend()
}

// Outcome is what a hook learns from the history.
type Outcome struct {
	// Changed says of each file that has changed in the agent's own place whether the event's calls did it. It is nil if that is unknown.
	Changed map[string]bool
	// Sightings say where in the history each check that has just ended read the files.
	Sightings []session.Sighting
	// Unfinished are the places in which CatchUp has work to do outside the hook.
	Unfinished []string
	// Lapses are those that the user has not heard of yet.
	Lapses []Lapse
	// Shelter, if set, must be called when the hook is done with the state folder, which the coming call would delete.
	Shelter func() error
}

// visit is one hook's event under way.
type visit struct {
	Outcome
	home     *History
	event    agent.Event
	deadline Deadline
	author   func() Author
	// group is for the changes that the event finds and no call has made.
	group string
	err   error
}

// Observe takes in a hook's event for the place in which the agent works, and returns by the deadline.
func (h *History) Observe(deadline Deadline, concern *Concern, agentName string) (Outcome, error) {
	event := concern.event
	v := &visit{home: h, event: event, deadline: deadline, group: digest(event.SessionID, h.archive.Clock().UnixNano())}
	v.author = sync.OnceValue(func() Author { return h.authorOf(event, agentName) })
	if concern.IsKnownToDestroy() {
		deadline.Extend()
	}
	h.within(deadline.Context())
	for _, tool := range concern.edits {
		v.noteEdit(tool)
	}
	for _, tool := range concern.writers {
		switch {
		case neverRan(tool):
			v.dropCall(tool)
		case event.Kind == agent.BeforeTool:
			v.beginCall(tool)
		default:
			v.endCall(tool)
		}
	}
	if len(concern.edits)+len(concern.writers) == 0 {
		v.lookAround()
	}
	v.Lapses = append(v.Lapses, h.untoldLapses(false)...)
	return v.Outcome, v.err
}

func (v *visit) occasion() occasion {
	at := occasion{kind: v.event.Kind, session: v.event.SessionID, subAgent: v.event.SubAgent, group: v.group}
	if v.event.Refused {
		at.kind = agent.Prompt // nothing ran, and the person has the floor
	}
	return at
}

// look takes a look at one place, and returns why it could not, or "".
func (v *visit) look(ctx context.Context, place *History, at occasion) (whyNot string) {
	place.within(ctx)
	defer place.within(v.deadline.Context())
	err := place.exclusively(func() error {
		changed, err := place.look(at)
		if place == v.home && changed != nil {
			v.Changed = merged(v.Changed, changed)
		}
		return err
	})
	_, isBusy := errors.AsType[busyError](err)
	switch {
	case err == nil:
		if place.needsCatchUp(at.kind == agent.Prompt) {
			v.leaveUnfinished(place)
		}
		return ""
	case isBusy:
		v.leaveUnfinished(place)
		return "another coco process was using the history"
	case ctx.Err() != nil, errors.Is(err, context.DeadlineExceeded):
		v.leaveUnfinished(place)
		return tooSlow
	default:
		v.fail(err)
		if UnwritableLapse().Kind != "" {
			return unwritten
		}
		return "the look failed (`coco doctor` says why)"
	}
}

// Reasons why no look was taken.
const (
	tooSlow   = "the look took longer than a hook may"
	unwritten = "the history could not be written"
)

func merged(all, more map[string]bool) map[string]bool {
	for name, isOwn := range all {
		more[name] = more[name] || isOwn
	}
	return more
}

func (v *visit) leaveUnfinished(place *History) {
	if !slices.Contains(v.Unfinished, place.ws.Root) {
		v.Unfinished = append(v.Unfinished, place.ws.Root)
	}
}

func (v *visit) fail(err error) {
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		v.err = errors.Join(v.err, err)
	}
}

// lookAround is for a prompt or a turn's end. It takes in the repositories inside the place, and those that the session has reached.
func (v *visit) lookAround() {
	at, ctx := v.occasion(), v.deadline.Context()
	if at.kind == agent.TurnEnd && len(v.home.openCalls()) == 0 && workspace.Exists(v.home.folder.Path(stateFile)) {
		return // no call can have changed anything since its own look, and the next prompt finds the rest
	}
	at.isThorough = at.kind == agent.Prompt
	v.look(ctx, v.home, at)
	if !v.home.settings.Enabled {
		return
	}
	for _, place := range v.home.around(v.event.SessionID, v.fail) {
		if ctx.Err() != nil {
			v.leaveUnfinished(v.home)
			return
		}
		v.look(ctx, place, at)
	}
}

// around opens the other places that belong to a session of this one, or for "" to any.
func (h *History) around(sessionID string, fail func(error)) (places []*History) {
	seen := map[string]bool{h.ws.Root: true}
	add := func(place *History, err error) {
		if fail(err); place != nil {
			places = append(places, place)
		}
	}
	for _, tree := range h.innerOnEveryLook() {
		seen[tree.Root] = true
		place, err := h.openBeside(tree)
		if add(place, err); err == nil {
			fail(h.noteReach(place, ""))
		}
	}
	for _, r := range h.reaches() {
		isInside := r.session == "" && h.ws.Holds(r.root)
		if seen[r.root] || len(places) >= maxPlaces || (r.session != sessionID && sessionID != "" && !isInside) {
			continue
		}
		seen[r.root] = true
		place, err := h.findBeside(r.root)
		if place == nil || !place.isKnownToBeGone() {
			add(place, err)
		}
	}
	return places
}

// isKnownToBeGone reports whether a place's folder was gone at its last look, and still is.
func (h *History) isKnownToBeGone() bool {
	if workspace.Exists(h.ws.Root) {
		return false
	}
	last, hasLooked := peek(h.dir)
	return !hasLooked || !last.Git.exist()
}

// noteEdit reads an edit tool's files, each in its own place.
func (v *visit) noteEdit(tool agent.Call) {
	if neverRan(tool) {
		return
	}
	var speller disk.Speller
	var places []*History
	paths := map[*History][]string{}
	for _, given := range tool.Paths {
		for _, path := range reachedBy(&speller, given, true) {
			place := v.placeOfFile(path, places)
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
			if _, inside := place.names.below(path); inside || v.home.settings.Enabled {
				paths[place] = append(paths[place], path)
			}
		}
	}
	for _, place := range places {
		v.noteEditIn(place, paths[place], tool)
	}
}

func (v *visit) placeOfFile(path string, opened []*History) *History {
	var tree *workspace.Workspace
	if v.home.settings.Enabled {
		tree = v.home.archive.treeOf(filepath.Dir(path), v.home)
	}
	if tree == nil {
		return v.home
	}
	if at := slices.IndexFunc(opened, func(place *History) bool { return place.ws.Root == tree.Root }); at >= 0 {
		return opened[at]
	}
	place, err := v.home.openBeside(tree)
	if err != nil {
		v.fail(err)
		return v.home
	}
	v.fail(v.home.noteReach(place, v.event.SessionID))
	return place
}

func (v *visit) noteEditIn(place *History, paths []string, tool agent.Call) {
	var by Author
	var names []string
	for _, path := range paths {
		names = append(names, string(place.names.of(path)))
	}
	if v.event.Kind == agent.AfterTool {
		by = v.author()
		by.Summary = tool.Tool + " " + DescribeNames(names, 3)
	}
	note, err := place.noteEdit(paths, keyOf(v.event.SessionID, tool), by)
	if v.fail(err); err != nil || by.By == "" || tool.Outcome != agent.Succeeded {
		return
	}
	if place.settings.Enabled && place.mayHaveDiscarded(note) {
		at := v.occasion()
		at.only = slices.DeleteFunc(names, IsOutside)
		changed := v.Changed // the ledger knows an edit's files by itself
		v.look(v.deadline.Context(), place, at)
		v.Changed = changed
	}
}

func (h *History) authorOf(event agent.Event, agentName string) Author {
	author := Author{By: ByAgent, Session: event.SessionID, Agent: agentName}
	if !h.settings.Enabled {
		return author
	}
	record, _ := h.sessions().Load(event.SessionID)
	if record == nil {
		return author
	}
	author.Turn, author.Call = record.Turns, record.Calls+1
	if turns := record.Talk().Own(); len(turns) > 0 {
		author.Prompt = text.Line(text.ClipWords(turns[len(turns)-1].Words, maxPromptChars))
	}
	return author
}
