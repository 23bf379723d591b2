package cocoplus

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"coco/internal/clock"
	"coco/internal/text"
)

// Stage is the stage of flow.json that was completed last.
type Stage struct {
	// Complete counts the stages that are done, this one included.
	Complete int
	Ended    time.Time // zero if it does not say
	// Pause is how CocoPlus stops after it: Mandatory, Full, Slim, or "" if it does not.
	Pause string
}

// The kinds of pause between stages.
const (
	Mandatory = "mandatory"
	Full      = "full"
	Slim      = "slim"
)

// LastStage reads flow.json.
func LastStage(root string) (Stage, error) {
	flow, err := pod(root).json("flow.json")
	var stage Stage
	var last gjson.Result
	stages := flow.Get("stages").Array()
	for _, candidate := range stages {
		if !strings.HasPrefix(stageStatus(candidate), "complete") {
			continue
		}
		stage.Complete++
		if candidate.Get("completed_at").Str >= last.Get("completed_at").Str {
			last = candidate
		}
	}
	stage.Ended, _ = clock.Parse(last.Get("completed_at").Str)
	kind := text.Fold(last.Get("checkpoint_type").Str)
	switch {
	case last.Get("hitl").Bool(), kind == Mandatory:
		stage.Pause = Mandatory
	case kind == Full, kind == "" && stage.Complete == 1:
		stage.Pause = Full
	case stage.Complete < len(stages):
		stage.Pause = Slim
	}
	return stage, err
}

func stageStatus(stage gjson.Result) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(stage.Get("status").Str)), "pending") // a new stage has none
}

func stageName(stage gjson.Result) string {
	return strings.Trim(stage.Get("id").String()+" — "+stage.Get("name").Str, " —")
}

func (p pod) currentStage(flow gjson.Result) []string {
	stages := flow.Get("stages").Array()
	for _, wanted := range []string{"running in_progress in-progress", "pending"} {
		at := slices.IndexFunc(stages, func(stage gjson.Result) bool { return text.Words(wanted).Has(stageStatus(stage)) })
		if at < 0 {
			continue
		}
		stage, validated := stages[at], 0
		globs := stage.Get("checkpoints").Array()
		for _, glob := range globs {
			found, _ := doublestar.Glob(os.DirFS(string(p)), path.Clean(glob.Str), doublestar.WithNoFollow())
			if len(found) > 0 {
				validated++
			}
		}
		return []string{
			"- **Stage:** " + stageName(stage), "- **Persona:** " + cmp.Or(stage.Get("persona").Str, "none"),
			fmt.Sprintf("- **Checkpoints validated:** %d / %d", validated, len(globs)), "- **Status:** " + stageStatus(stage),
		}
	}
	return nil
}

func awaitingApproval(flow gjson.Result) []string {
	var lines []string
	for _, stage := range flow.Get("stages").Array() {
		if stage.Get("hitl").Bool() && stageStatus(stage) == "pending" {
			lines = append(lines, "- "+stageName(stage))
		}
	}
	return lines
}

func (p pod) harvest(id string) ([]string, error) {
	files := p.glob("harvest/*-tasks.json")
	if len(files) == 0 {
		return nil, nil
	}
	file := files[len(files)-1] // ids are dates, so the last is the newest
	named := "harvest/" + id + "-tasks.json"
	if slices.Contains(files, named) {
		file = named
	}
	run, err := p.json(file)
	tasks := run.Get("tasks")
	if run.IsArray() {
		tasks = run
	}
	var agents []string
	open := len(tasks.Array()) == 0
	for _, task := range tasks.Array() {
		open = open || !text.Words("completed complete done").Has(stageStatus(task))
		name := cmp.Or(task.Get("persona").Str, task.Get("agent").Str, task.Get("id").String())
		if name != "" {
			agents = append(agents, name+" ("+stageStatus(task)+")")
		}
	}
	if !open {
		return nil, err
	}
	return []string{
		"- **Harvest ID:** " + cmp.Or(run.Get("harvest_id").Str, strings.TrimSuffix(path.Base(file), "-tasks.json")),
		"- **Agents:** " + cmp.Or(strings.Join(agents, ", "), "none listed"),
	}, err
}
