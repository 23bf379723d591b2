package recovery

import (
	"cmp"
	"fmt"
	"slices"

	"coco/internal/agent"
	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/text"
)

// Occasion is why a brief is being given.
type Occasion int

// The occasions.
const (
	onRequest Occasion = iota
	AfterCompaction
	AfterClear
)

func (o Occasion) heading() string {
	const source = " It is built from observed events, and the task and instructions are the user's own words."
	switch o {
	case AfterCompaction:
		return "# coco brief\nThe context was just compacted. This is where the work stands." + source
	case AfterClear:
		return "# coco brief\nThis is background from before /clear. The user may have moved on, and what they ask next comes first." + source
	default:
		return "# coco brief\nThis is where the work stands." + source
	}
}

// Brief is what the next context needs to carry on with the site's session.
// Whatever git cannot tell by the deadline is left out.
func (s Site) Brief(occasion Occasion) string {
	saved := s.ownRecord()
	if saved == nil && s.Session.InheritedFrom() != "" {
		saved = s.recordOf(s.Session.InheritedFrom())
	}
	return s.brief(occasion, s.Session.Story(), saved)
}

func (s Site) brief(occasion Occasion, story session.Story, saved *record) string {
	state := notes.ReadSessionState(s.Workspace.Root)
	// What is committed could be anyone's words, so it reaches the model only on request.
	var committed []string
	if occasion != onRequest && slices.ContainsFunc(state.Sources, s.mayBeCommitted) {
		committed, state = state.Sources, notes.SessionState{}
	}
	var l layout
	l.addPrompts(story.Talk, state.Task)
	if saved != nil {
		l.section("Note left with the checkpoint, " + text.Ago(cmp.Or(saved.Noted, saved.Time), s.Now))
		l.add(vital, "", saved.Note, 400)
	}
	l.addTodos(story.Work, state.NextAction)
	l.addFailures(story.Work.Failing)
	l.list("Failed hypotheses", state.FailedHypotheses, 5, important)
	l.list("Decisions", state.Decisions, 5, useful)
	l.list("Blockers", state.Blockers, 3, important)
	l.list("Open questions", state.OpenQuestions, 3, useful)
	l.list("Session notes are in", committed, 2, important)
	s.addGit(&l, story.Work.Edited, saved)
	return l.render(occasion.heading())
}

func (s Site) mayBeCommitted(name string) bool {
	tracked, err := s.git().Tracked(name)
	return len(tracked) > 0 || err != nil
}

func (l *layout) addPrompts(talk session.Talk, recordedTask string) {
	task := talk.Task()
	l.section("Task")
	l.add(essential, "", cmp.Or(task.Request, recordedTask, "Unknown: coco saw no prompt. Ask the user."), 1600)
	l.section("Later instructions, oldest first")
	for _, turn := range task.Turns {
		if turn.Role != session.Opens {
			l.add(vital, "- ", turn.Words, 500)
		}
	}
	l.section("Before this task, oldest first")
	for _, turn := range task.Before {
		l.add(useful, "- ", turn.Words, 160)
	}
}

func (l *layout) addTodos(work session.Work, nextAction string) {
	l.section("Still to do")
	if nextAction != "" {
		l.add(vital, "- Next, by the session notes: ", text.Line(nextAction), 200)
	}
	for i, todo := range work.Todos {
		switch {
		case todo.Status == agent.TodoStarted:
			l.add(vital, "- (in progress) ", text.Line(todo.Text), 200)
		case i < 6:
			l.add(vital, "- ", text.Line(todo.Text), 140)
		default:
			l.add(useful, "- ", text.Line(todo.Text), 140)
		}
	}
	l.list("Open in an earlier session, and perhaps done since", work.Aside, 6, useful)
	l.list("Done", work.Closed, 3, useful)
}

func (l *layout) addFailures(failures []session.Failure) {
	l.section("Commands that failed on their last run")
	for i, failure := range failures {
		entry := "`" + failure.Command + "`"
		if failure.Edited {
			entry += " (files were edited since)"
		}
		itemRank := useful
		if i >= len(failures)-2 {
			itemRank = vital
		}
		l.add(itemRank, "- ", fmt.Sprintf("%s: %s", entry, failure.Output), 360)
	}
}
