package history

import (
	"cmp"
	"slices"
	"time"

	"coco/internal/git"
	"coco/internal/session"
)

// EventKind is what happened between two steps.
type EventKind string

// The kinds of events.
const (
	CheckEvent      EventKind = "check"
	CommitEvent     EventKind = "commit"
	CheckpointEvent EventKind = "checkpoint"
	CompactionEvent EventKind = "compaction"
)

// Event is something that tells how a run went, and changes no file.
type Event struct {
	Kind EventKind
	// Name is a check's command, a commit's subject, a checkpoint's id, or how a compaction began.
	Name string
	// Passed is set for a check whose result is known.
	Passed *bool
	Commit string
	Time   time.Time
	Author
	// AfterStep is the last step that counts before it, or "".
	AfterStep string

	// order is that of the last step before it.
	order int64
}

// Story is a project's steps with the events among them. Both are newest first.
type Story struct {
	Steps  []Listed
	Events []Event
	// HasMore is set if a limit has cut it short.
	HasMore bool
}

// Story tells the selected steps, up to a limit if that is not 0, and unless paths are
// selected, the events of some sessions. It goes on past a damaged step, and returns its error too.
func (p *Project) Story(wanted Selection, limit int, sessions []*session.Record) (story Story, damage error) {
	var all []Listed // those that do not count too
	for step, err := range p.All() {
		if err != nil {
			damage = err
			continue
		}
		if wanted.Only && step.Session != wanted.Session {
			continue
		}
		if all = append(all, step); !p.touches(wanted, step) {
			continue
		}
		if story.HasMore = limit > 0 && len(story.Steps) == limit; story.HasMore {
			break
		}
		story.Steps = append(story.Steps, step)
	}
	if len(wanted.Paths) > 0 {
		return story, damage
	}
	events := p.eventsIn(all)
	for _, record := range slices.Backward(sessions) {
		events = append(events, p.eventsOf(record, all)...)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.order, b.order) })
	earlier := story.Steps
	for _, event := range slices.Backward(events) {
		for len(earlier) > 0 && earlier[0].Order > event.order {
			earlier = earlier[1:]
		}
		if len(earlier) > 0 {
			event.AfterStep = earlier[0].ID
		} else if story.HasMore {
			break
		}
		story.Events = append(story.Events, event)
	}
	return story, damage
}

// eventsIn finds the commits and checkpoints among some steps, oldest first.
func (p *Project) eventsIn(steps []Listed) (events []Event) {
	commits := map[*History]map[string]git.Authored{}
	for _, place := range p.Places() {
		var ids []string
		for _, step := range steps {
			if step.Place == place && step.mayCommit() {
				ids = append(ids, step.To.Commit)
			}
		}
		if len(ids) == 0 {
			continue
		}
		if objects, exist := place.objects(); exist {
			commits[place], _ = objects.Described(ids) // a commit that is gone has no subject
		}
	}
	for _, step := range slices.Backward(steps) {
		if step.By == ByCheckpoint {
			events = append(events, Event{Kind: CheckpointEvent, Name: step.Snapshot, Time: step.Time, Author: step.Author, order: step.Order - 1})
		}
		if !step.mayCommit() {
			continue
		}
		commit, isKnown := commits[step.Place][step.To.Commit]
		event := Event{Kind: CommitEvent, Name: commit.Subject, Commit: step.To.Commit, Time: step.Time, Author: step.Author, order: step.Order}
		if step.By == ByPerson && isKnown {
			event.Time = commit.Time // the step is only as old as the look that found it
		}
		if step.Commits || (isKnown && (commit.Parent == step.From.Commit || !step.Counts())) {
			events = append(events, event)
		}
	}
	return events
}

// mayCommit is true of a step that made a commit, and of one by the person that moved the branch in any way.
func (s *Step) mayCommit() bool {
	hasMoved := s.From.Commit != s.To.Commit && s.To.Commit != ""
	return hasMoved && !s.Planned && (s.Commits || (s.By != ByAgent && s.From.Branch == s.To.Branch))
}

// eventsOf places a session's checks and compactions among some steps, oldest first.
func (p *Project) eventsOf(record *session.Record, steps []Listed) (events []Event) {
	prompts := map[int]string{}
	for _, turn := range record.Talk().Own() {
		prompts[turn.Number] = turn.Words
	}
	author := func(turn, call int) Author {
		return Author{By: ByAgent, Session: record.ID, Agent: record.Agent, Turn: turn, Call: call, Prompt: prompts[turn]}
	}
	isKept := slices.ContainsFunc(steps, func(step Listed) bool { return step.Session == record.ID })
	for _, run := range record.Runs() {
		event := Event{Kind: CheckEvent, Name: run.Name, Passed: run.Verdict().IsPass(), Time: run.Time, Author: author(run.Turn, run.Call), order: run.Mark.Order}
		isKept = isKept || p.Home.goesBackTo(run.Mark)
		events = append(events, event)
	}
	if !isKept { // the session is older than the history
		return nil
	}
	for _, compaction := range record.Compactions() {
		name := "manual"
		if compaction.Automatic {
			name = "automatic"
		}
		events = append(events, Event{Kind: CompactionEvent, Name: name, Time: compaction.Time, Author: author(compaction.Turn, compaction.Call)})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Call, b.Call) })
	var order int64
	for at, event := range events {
		if event.order == 0 {
			event.order = orderOfLastBefore(event, steps)
		}
		order = max(order, event.order)
		events[at].order = order
	}
	return events
}

// orderOfLastBefore places an event that has no mark: by its call among its session's steps, and by its time among the others.
func orderOfLastBefore(event Event, steps []Listed) int64 {
	for _, step := range steps {
		isBefore := step.Time.Before(event.Time)
		if step.By == ByAgent && step.Session == event.Session {
			isBefore = step.Call <= event.Call
		}
		if isBefore {
			return step.Order
		}
	}
	return 0
}
