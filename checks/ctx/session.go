package ctx

import (
	"cmp"

	"coco/internal/prompt"
	"coco/internal/session"
)

// taskSection keeps what holds for a whole session once it is said: a fresh start, and a brief.
const taskSection session.Section[Task] = "ctx-task"

// followUps is how many of a task's latest turns may make it larger than its request.
const followUps = 3

// sessionTask sizes the task that the brief would hand on.
func sessionTask(record *session.Record) Task {
	task, underWay := *taskSection.Of(record), record.Talk().Task()
	work := prompt.Read(underWay.Request).Work()
	for _, turn := range session.Latest(underWay.Turns, followUps) {
		if turn.Words == underWay.Request {
			continue
		}
		more := prompt.Read(turn.Words).Work()
		work.Kind, work.Minutes = prompt.Heavier(work.Kind, more.Kind), cmp.Or(more.Minutes, work.Minutes)
	}
	task.Kind, task.Minutes = kind(work.Kind), work.Minutes
	return task
}

// hear takes in a prompt, and returns the kind of work that it asks for.
func (p Project) hear(typed prompt.Prompt) prompt.Kind {
	said := readTask(p.Workspace.Root, typed)
	if said.Fresh {
		taskSection.Of(p.Session).StartFresh(p.Facts().State)
	}
	noteBrief(p.Session, said.Brief)
	return said.kind()
}

func noteBrief(record *session.Record, brief string) {
	if brief != "" {
		taskSection.Of(record).Brief = brief
	}
}
