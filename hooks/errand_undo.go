package hooks

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/agent/registry"
	"coco/internal/engine"
	"coco/internal/errand"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/text"
	"coco/internal/workspace"
)

// finishUndo does what `coco undo` could not from the agent's sandbox. The agent can write any
// errand that it likes, so this writes only files that the sandbox would have let it write itself.
func (h *agentHook) finishUndo(left errand.Errand) (engine.Text, error) {
	var deferred history.Deferred
	if err := json.Unmarshal(left.Details, &deferred); err != nil {
		return engine.Text{}, err
	}
	h.call.allowSnapshot()
	undone, err := h.undoConfined(deferred)
	line := "coco: `coco undo " + text.Clip(text.Line(strings.Join(deferred.IDs, " ")), 200) + "` " + describeUndone(undone, err)
	return engine.Text{User: line, Model: line}, nil
}

func (h *agentHook) undoConfined(deferred history.Deferred) (history.Undone, error) {
	place, err := history.NewArchive(h.now).Under(h.ws, h.settings).Find(h.ws)
	if err != nil {
		return history.Undone{}, err
	}
	project, err := place.Project()
	if err != nil {
		return history.Undone{}, err
	}
	return project.UndoConfined(deferred, sandboxOf(h.ws).mayWrite)
}

func describeUndone(undone history.Undone, err error) string {
	changed := history.DescribeNames(slices.Concat(undone.Written, undone.Deleted), 5)
	switch {
	case err != nil:
		return "failed: " + text.Clean(err.Error())
	case undone.IsWhole() && changed == "":
		return "had no file to change."
	case undone.IsWhole():
		return "is done, and changed " + changed + "."
	}
	sentences := []string{"could change nothing."}
	if changed != "" {
		sentences[0] = "is done only in part, and changed " + changed + "."
	}
	for _, failure := range undone.Failed[:min(len(undone.Failed), 3)] {
		sentences = append(sentences, text.Path(history.Shown(failure.Path))+" "+failure.Reason+".")
	}
	return strings.Join(slices.Concat(sentences, undone.Gaps, []string{"The user can run it in a terminal for the rest."}), " ")
}

// sandbox is what an agent's sandbox leaves writable: the work tree, less all that names commands to be run outside.
type sandbox struct {
	ws *workspace.Workspace
	// barredNames are barred in any folder, and barredPaths are whole paths.
	barredNames, barredPaths []string
}

func sandboxOf(ws *workspace.Workspace) sandbox {
	box := sandbox{ws: ws, barredNames: []string{".git", workspace.FolderName, ".agents", ".mcp.json", ".vscode", ".idea", ".husky"}}
	for _, setup := range registry.Setups() {
		for _, name := range slices.Concat(setup.ProjectSigns, []string{setup.HomeSign, setup.SkillsDir, setup.OwnSkillsDir, setup.SharedFile, path.Dir(setup.SharedFile)}) {
			if name != "" && name != "." && path.Ext(name) != ".md" {
				box.barredNames = append(box.barredNames, name)
			}
		}
	}
	if !ws.InGit() {
		return box
	}
	box.barredPaths = []string{ws.CommonDir, ws.GitDir}
	if hooks, _ := git.Open(ws).Run("config", "--type=path", "--get", "core.hooksPath"); hooks != "" { // git fails if it is not set
		if !filepath.IsAbs(hooks) {
			hooks = filepath.Join(ws.Root, hooks)
		}
		box.barredPaths = append(box.barredPaths, hooks, workspace.Plain(hooks).Root)
	}
	return box
}

// mayWrite ignores case, as some disks do.
func (box sandbox) mayWrite(file string) bool {
	name, isInside := box.ws.Rel(file)
	name = "/" + strings.ToLower(name) + "/"
	hasName := func(barred string) bool { return strings.Contains(name, "/"+strings.ToLower(barred)+"/") }
	liesIn := func(barred string) bool { return text.PathWithin(strings.ToLower(barred), strings.ToLower(file)) }
	return isInside && !slices.ContainsFunc(box.barredNames, hasName) && !slices.ContainsFunc(box.barredPaths, liesIn)
}
