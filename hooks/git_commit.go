package hooks

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/checks/ctx"
	"coco/internal/git"
	"coco/internal/text"
	"coco/internal/workspace"
)

func (h *gitHook) preCommit() error {
	// Under `commit -a` and for a partial commit, git builds the commit in an index of its own.
	index := os.Getenv("GIT_INDEX_FILE")
	if index != "" {
		index, _ = filepath.Abs(index) // the working folder has just been found
	}
	change, staged, err := ctx.ReadChange(h.ws, h.repo.WithIndex(index), true)
	if err != nil {
		return err
	}
	told := readLedger(h.folder, h.now)
	paragraphs := privateFilesNotice(staged, told)
	// What a merge, a cherry-pick or a revert stages is not this session's work.
	operation := h.repo.InProgress()
	if (operation == "" || operation == "bisect") && h.settings.Ctx.Enabled && !change.IsEmpty() {
		var lines []string
		lines, err = h.checkStaged(change, told)
		paragraphs = append(paragraphs, lines...)
	}
	if len(paragraphs) == 0 {
		return err
	}
	// Unless it is recorded as said, it would be said at every commit.
	if saveErr := told.save(h.folder); saveErr != nil {
		return errors.Join(err, saveErr)
	}
	h.tell(paragraphs...)
	return err
}

func (h *gitHook) checkStaged(change ctx.Change, told *ledger) ([]string, error) {
	inUse := ctx.InUse(h.ws)
	if !inUse && !ctx.MayIntroduce(h.ws, nil) { // which spares the look at the sessions
		return nil, nil
	}
	project := ctx.Project{Workspace: h.ws, Settings: h.settings, Now: h.now}
	live, listErr := h.sessions.Live(h.now)
	if len(live) > 0 {
		project.Session = live[0]
	}
	if !inUse && !ctx.MayIntroduce(h.ws, project.Session) {
		return nil, listErr
	}
	condition := func(outcome ctx.Outcome) string { return outcome.Rule + " " + outcome.Condition }
	facts := project.Facts()
	facts.Change = change
	facts.Told = func(outcome ctx.Outcome) bool { return told.has(condition(outcome)) }
	report := ctx.Check(facts, h.settings.Ctx)
	if !inUse {
		words, err := ctx.Introduce(h.ws, report)
		return slices.Collect(strings.Lines(words)), cmp.Or(err, listErr)
	}
	for _, outcome := range report.Outcomes {
		if outcome.Status == ctx.Warned {
			told.once(condition(outcome))
		}
	}
	return report.Lines(), listErr
}

// privateFilesNotice names coco's private files in a commit. Taking one out of git is welcome.
func privateFilesNotice(staged []git.Difference, told *ledger) []string {
	var names, places []string
	isNew := false
	for _, file := range staged {
		if file.Status == 'D' || !workspace.IsPrivate(file.Path) {
			continue
		}
		place := workspace.FolderName + "/" + workspace.WatchLog
		name := strings.TrimPrefix(file.Path, workspace.FolderName+"/")
		if strings.HasPrefix(name, workspace.RunDir+"/") {
			place = workspace.FolderName + "/" + workspace.RunDir
		} else if name != workspace.WatchLog {
			place = "'" + workspace.FolderName + "/" + workspace.HookLog + "*'"
		}
		names = append(names, file.Path)
		if !slices.Contains(places, place) {
			places, isNew = append(places, place), told.once("private "+place) || isNew
		}
	}
	if !isNew {
		return nil
	}
	return []string{"coco: This commit holds coco's private files, which record prompts and activity: " + text.Paths(names, 3) +
		". To take them out, run `git rm -r --cached " + strings.Join(places, " ") + "`, then `git commit --amend`."}
}
