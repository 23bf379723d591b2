package ctx

import (
	"coco/internal/prompt"
	"coco/internal/text"
)

const (
	startedFresh = `the developer said "start fresh"`
	// outgrown is the number of source files at which work is no longer small,
	// whatever its task said.
	outgrown = 4
)

// smallness says why the work is trivial, or "" if it may not be. The task
// tells what is to come and the change what has happened, so they can disagree.
func (f Facts) smallness() string {
	task, change := f.Task, f.Change
	overruled := change.staged || len(change.sources) >= outgrown || (task.kind() == prompt.Talk && !change.IsEmpty())
	if smallKind(task.kind()) != "" && (task.stated || !overruled) {
		return smallKind(task.kind())
	}
	// A commit is all there is to it, but a large task begins with a small change.
	if !change.staged && (task.kind() == prompt.Structural || (task.stated && task.kind() == prompt.Feature)) {
		return ""
	}
	return change.smallness()
}

func smallKind(asked prompt.Kind) string {
	switch asked {
	case prompt.Talk:
		return "a question, a greeting or an errand is no implementation task"
	case prompt.TestRun:
		return "the task is a test run"
	case prompt.Formatting:
		return "the task is formatting only"
	case prompt.Documentation:
		return "the task is documentation only"
	case prompt.SingleFile:
		return "the task is a single-file change"
	default:
		return ""
	}
}

func (c Change) smallness() string {
	switch {
	case len(c.paths) == 0 && c.staged:
		return "no work is staged"
	case len(c.paths) == 0 || c.structure != "":
		return ""
	case c.documentsOnly:
		return "the change is documentation only"
	case len(c.paths) == 1:
		return "the change is a single file, " + text.Path(c.paths[0])
	case len(c.sources) == 1 && len(c.paths) <= outgrown:
		return "the change is a single file, " + text.Path(c.sources[0]) + ", with its tests or documentation"
	case len(c.sources) == 0 && len(c.paths) <= outgrown:
		return "the change touches no source file"
	case c.formatting != nil:
		return c.formatting()
	}
	return ""
}
