package hatch

import (
	"slices"
	"strconv"

	"coco/internal/text"
)

const (
	namesInAction = 12
	taskChars     = 160
)

// Question is one that the report cannot settle.
type Question struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Options  []Option `json:"options"`
	// Default is the number, from 1, of the option that is safest to take unasked.
	Default int `json:"default"`
}

// Option is an answer, its trade-off, and the flag that gives it.
type Option struct {
	Text string `json:"text"`
	Flag string `json:"flag,omitempty"`
}

// actions are a level's corrective steps, in order.
func (s Subject) actions(level Level, task string, answers Answers) []string {
	const verify = "Run `coco hatch` again to verify the correction."
	changed, modified := staleNames(s.Session.Ledger().Stale()), namesOf(s.Session.Ledger().Written())
	switch {
	case level == Unknown:
		return nil
	case level == Green && len(changed) > 0:
		return []string{"Re-read " + text.Paths(changed, namesInAction) + ".", "Continue normally."}
	case level == Green:
		return []string{"Continue normally."}
	case level == Yellow:
		return append(refreshSteps(task, changed, modified), verify)
	case answers.Then == "delegate" || (level == Orange && answers.Then == ""):
		return []string{
			"Write a handoff: `coco hatch handoff`." + holding(modified),
			"Start a sub-agent with the handoff as its task.",
			"Follow the sub-agent's output.",
			"Gather its results.",
			verify,
		}
	default:
		return stopSteps(modified, answers)
	}
}

func refreshSteps(task string, changed, modified []string) []string {
	steps := []string{"Re-read the task and its acceptance criteria."}
	if task != "" {
		steps[0] = `Re-read the task and its acceptance criteria: "` + excerpt(task, taskChars) + `"`
	}
	files := slices.Concat(changed, slices.DeleteFunc(modified, func(name string) bool { return slices.Contains(changed, name) }))
	if len(files) > 0 {
		steps = append(steps, "Re-read "+text.Paths(files, namesInAction)+".")
	}
	return append(steps, "Sum up the work that is done.", "Plan the remaining steps afresh.")
}

func stopSteps(modified []string, answers Answers) []string {
	steps := []string{
		"Save all progress: `coco checkpoint`." + holding(modified),
		"Write down the remaining work and the blockers: `coco hatch handoff`.",
	}
	switch {
	case answers.Issue > 0:
		steps = append(steps, "Post the progress: `coco hatch post --issue "+strconv.Itoa(answers.Issue)+" --send`.")
	case !answers.NoPost:
		steps = append(steps, "If the user agrees, post the progress: `coco hatch post --issue N` shows the comment.")
	}
	return append(steps, "Carry on in a fresh conversation, with `coco resume`.")
}

func holding(modified []string) string {
	if len(modified) == 0 {
		return ""
	}
	return " The work is in " + text.Paths(modified, namesInAction) + "."
}

func questions(level Level, task string, answers Answers) []Question {
	var open []Question
	if task == "" {
		open = append(open, Question{"task", "No task is on record. What is this session for?", []Option{
			{"State it, so that the steps and the handoff can name it.", "--task TEXT"},
			{"Go on without one. A handoff will then lack the goal.", ""},
		}, 2})
	}
	if level.AtLeast(Orange) && answers.Then == "" {
		open = append(open, Question{"then", "Delegate the rest, or checkpoint and stop?", []Option{
			{"Delegate. The work goes on, but this context has to judge the result.", "--then delegate"},
			{"Checkpoint and stop. Nothing is lost, but the work waits.", "--then stop"},
		}, 1})
		if level == Red {
			open[len(open)-1].Default = 2
		}
	}
	stopping := level.AtLeast(Orange) && (answers.Then == "stop" || (level == Red && answers.Then == ""))
	if stopping && answers.Issue == 0 && !answers.NoPost {
		open = append(open, Question{"post", "Post the progress on the issue?", []Option{
			{"Post it. Others see where the work stands, and it cannot be unsent.", "--issue N"},
			{"Keep it on this machine. It can be posted later.", "--no-post"},
		}, 2})
	}
	return open
}
