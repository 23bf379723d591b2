package ctx

import (
	"cmp"

	"coco/internal/notes"
	"coco/internal/prompt"
	"coco/internal/text"
)

// kind is a prompt.Kind.
type kind string

// Task is what the developer has said of the work.
type Task struct {
	Kind    kind   `json:"kind,omitempty"`
	Minutes int    `json:"minutes,omitempty"` // 0 if no length was given
	Brief   string `json:"brief,omitempty"`   // the brief that came with the task
	// Fresh is "start fresh", and SetAside the hypotheses on record when it was said.
	Fresh    bool `json:"fresh,omitempty"`
	SetAside int  `json:"set_aside,omitempty"`
	// stated is set for a task given for this one check, which the diff does not overrule.
	stated bool
}

func (t Task) kind() prompt.Kind { return prompt.Kind(t.Kind) }

// maxNamingChars is how much of a prompt or a plan is searched for the names of files.
const maxNamingChars = 8000

// readTask makes out a task from a prompt. One that names its files is its own brief.
func readTask(root string, typed prompt.Prompt) Task {
	work := typed.Work()
	task := Task{Kind: kind(work.Kind), Minutes: work.Minutes, Fresh: work.Fresh}
	if work.Mapped {
		task.Brief = naming(root, "the prompt", typed.Words, 1)
	} else if work.Kind == prompt.Structural {
		task.Brief = naming(root, "the prompt", typed.Words, 3)
	}
	return task
}

// naming says how many files a text names, or "" if they are too few for a brief.
func naming(root, what, content string, needed int) string {
	files := notes.References(root, text.ClipMiddle(content, maxNamingChars))
	if len(files) < needed {
		return ""
	}
	return what + " names " + text.Count(len(files), "file")
}

// StartFresh records that the developer wants none of the earlier state.
func (t *Task) StartFresh(state notes.SessionState) {
	t.Fresh, t.SetAside = true, len(failedHypotheses(state))
}

// Restate returns another task, given in so many words. A fresh start still holds.
func (t Task) Restate(root, words string, state notes.SessionState) Task {
	task := readTask(root, prompt.Read(words))
	task.stated = true
	if task.Fresh {
		task.StartFresh(state)
	} else {
		task.Fresh, task.SetAside = t.Fresh, t.SetAside
	}
	return task
}

// orRecorded falls back on current-task where nothing says what the work is.
func (t Task) orRecorded(state notes.SessionState) Task {
	if t.kind() != prompt.Unclear {
		return t
	}
	// A recorded task is never small talk, even when it is put as a question.
	recorded := prompt.Read(state.Task).Work()
	if recorded.Kind.Weight() > prompt.Talk.Weight() {
		t.Kind, t.Minutes = kind(recorded.Kind), cmp.Or(t.Minutes, recorded.Minutes)
	}
	return t
}
