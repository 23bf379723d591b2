package ctx

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"coco/checks"
	"coco/internal/config"
	"coco/internal/notes"
	"coco/internal/prompt"
	"coco/internal/text"
	"coco/internal/userfile"
)

const briefRule = "CTX-3"

// missingBrief is CTX-3: a new module, a new service or a structural change
// should start from a map of the code that it touches.
//
// File references under Current Context are such a map, as is a brief file. A
// brief in the prompt, an earlier scout run, a single-file change and a bug fix exempt.
func missingBrief() rule {
	return rule{
		id: briefRule, alias: "SESS-3", next: "coco ctx brief PATH...",
		advice:    "A scout pass that maps the relevant files, boundaries and dependencies first keeps the scope from drifting.",
		enabled:   func(settings config.Ctx) bool { return settings.Ctx3 },
		detect:    detectMissingBrief,
		exemption: missingBriefExemption,
	}
}

func detectMissingBrief(facts Facts) Outcome {
	evidence := facts.Change.structure
	if facts.Task.kind() == prompt.Structural {
		evidence = "The task is a new module, a new service or a structural change"
	}
	switch {
	case evidence == "" && facts.Task.kind() == prompt.BugFix:
		return Outcome{Status: Exempt, Reason: isBugFix}
	case evidence == "" && facts.Task.kind() == prompt.SingleFile:
		return Outcome{Status: Exempt, Reason: smallKind(prompt.SingleFile)}
	case evidence == "":
		return passed("no new module, service or structural change is in sight")
	}
	brief := facts.brief()
	if brief != "" {
		return passed(brief)
	}
	lack := ", and Current Context names no file."
	if len(facts.State.BriefTargets()) > 0 {
		lack = ", and the file that brief-path names is missing or empty."
	}
	return Outcome{Status: Warned, Finding: checks.Finding{
		Summary: "Non-trivial implementation task with no codebase brief recorded.", Detail: evidence + lack, Line: facts.State.Session.ContextLine,
	}}
}

const isBugFix = "the task is a bug fix"

func missingBriefExemption(facts Facts) string {
	switch {
	case facts.Task.Brief != "":
		return "a codebase map came with the task (" + facts.Task.Brief + ")"
	case facts.State.CitesScoutRun():
		return "Current Context refers to an earlier scout run"
	case facts.Task.kind() == prompt.BugFix:
		return isBugFix
	}
	return facts.smallness()
}

func recordedBrief(root string, state notes.SessionState) string {
	paths := notes.ContextPaths(root, state)
	if len(paths) > 0 {
		return "Current Context names " + text.Paths(paths, 2)
	}
	if brief, found := notes.FindBrief(root, state); found {
		return "the codebase map is " + text.Path(brief.Name)
	}
	return ""
}

// AttachBrief takes a file, which must have something in it, as the task's brief.
func (t *Task) AttachBrief(path string) error {
	t.Brief = path
	content, err := userfile.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the codebase map %q does not exist; check the path", path)
	case err == nil && strings.TrimSpace(content) == "":
		return fmt.Errorf("the codebase map %q is empty; list the files that the task touches in it", path)
	}
	return err
}
