package recovery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	l.addPrompts(story.Prompts, state.Task)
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

func (l *layout) addPrompts(prompts session.Prompts, recordedTask string) {
	l.section("Task")
	l.add(essential, "", cmp.Or(prompts.Task(), recordedTask, "Unknown: coco saw no prompt. Ask the user."), 1600)
	task := prompts.TaskIndex()
	l.section("Later instructions, oldest first")
	l.omit(prompts.Dropped)
	for i := task + 1; i < len(prompts.List); i++ {
		l.addInstruction(prompts.List[i], len(prompts.List)-i)
	}
	l.section("Before this task, oldest first")
	for i, prompt := range prompts.List[:task] {
		switch {
		case prompt.Task:
			l.add(vital, "- (an earlier task; the present one may be part of it) ", prompt.Text, 700)
		case prompt.Opens || i == task-1 || setsConstraint(prompt.Text):
			l.add(important, "- ", prompt.Text, 300)
		default:
			l.add(background, "- ", prompt.Text, 160)
		}
	}
}

func (l *layout) addInstruction(prompt session.Prompt, fromEnd int) {
	switch {
	case prompt.Opens:
		l.add(vital, "- (first in a later session, so perhaps a new task) ", prompt.Text, 700)
	case fromEnd <= 2:
		l.add(vital, "- ", prompt.Text, 500)
	case setsConstraint(prompt.Text):
		l.add(important, "- ", prompt.Text, 300)
	case fromEnd <= 6:
		l.add(useful, "- ", prompt.Text, 200)
	default:
		l.add(background, "- ", prompt.Text, 160)
	}
}

// setsConstraint picks out corrections and rules, which still bind long after they were typed.
func setsConstraint(prompt string) bool {
	const words text.Words = "don't dont not never must always only instead keep avoid stop without remember unchanged actually shouldn't prefer"
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.ReplaceAll(prompt, "’", "'")), func(r rune) bool { return (r < 'a' || r > 'z') && r != '\'' }) {
		if words.Has(word) {
			return true
		}
	}
	return false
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
