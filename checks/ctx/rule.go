package ctx

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/notes"
	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/userfile"
)

const (
	maxHookNotes = 1 << 20
	// wordsOfARequest is the length from which a prompt that cannot be made out is taken to ask for work.
	wordsOfARequest = 5
)

// seen keeps edits cheap: CTX-2 runs again only when what it counts may have changed.
type seen struct {
	Stamp string `json:"stamp,omitempty"`
}

const seenSection session.Section[seen] = "ctx-seen"

// Rule checks all three rules at a prompt, before the work, and CTX-2 after the
// agent's edits too. They rest on the work tree's files, so a transcript has no finding.
func Rule(step *engine.Step) ([]engine.Notice, error) {
	event := step.Event
	switch {
	case step.World.WorkTree() == nil || !step.Settings.Ctx.Enabled || event.SubAgent:
	case event.Kind == agent.Prompt && !event.Machine:
		return atPrompt(step)
	case event.Kind == agent.AfterTool:
		return afterCalls(step)
	}
	return nil, nil
}

func atPrompt(step *engine.Step) ([]engine.Notice, error) {
	ws, typed := step.World.WorkTree(), prompt.Read(step.Event.Prompt)
	asked := projectOf(step).hear(typed)
	isLarge := asked == prompt.Feature || asked == prompt.Structural
	isUnsized := asked == prompt.Edit || asked == prompt.BugFix || asked == prompt.Unclear && mayAskForWork(typed)
	switch {
	case !isLarge && !isUnsized:
		if len(projectOf(step).attempts()) > 0 && InUse(ws) { // a few words may report one more failure
			return warn(step, HypothesisRule)
		}
	case InUse(ws):
		return warn(step, staleRule, HypothesisRule, briefRule)
	case isLarge && step.Reaches(engine.User) && MayIntroduce(ws, step.Record):
		words, err := Introduce(ws, check(step))
		return []engine.Notice{{Kind: "ctx", Audience: engine.User, Words: engine.Say(engine.Text{User: words})}}, err
	}
	return nil, nil
}

// mayAskForWork is for a prompt whose verbs tell nothing.
func mayAskForWork(typed prompt.Prompt) bool {
	if typed.Continues() || typed.Complaint().Persists {
		return true
	}
	return prompt.Length(strings.Join(prompt.Prose(typed.Words), " ")) >= wordsOfARequest
}

func afterCalls(step *engine.Step) ([]engine.Notice, error) {
	ws := step.World.WorkTree()
	for _, call := range step.Calls {
		if call.Plan.Text != "" {
			noteBrief(step.Record, naming(ws.Root, "the approved plan", call.Plan.Text, 1))
		}
	}
	if !step.Reaches(engine.Model) || !hasWritten(step) || !InUse(ws) {
		return nil, nil
	}
	stamp := fmt.Sprint(len(projectOf(step).attempts()))
	if info, err := os.Stat(ws.Abs(notes.SessionFile)); err == nil {
		stamp += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
	}
	last := seenSection.Of(step.Record)
	if stamp == last.Stamp {
		return nil, nil
	}
	last.Stamp = stamp
	return warn(step, HypothesisRule)
}

// hasWritten includes a sub-agent's return, as its own writes could not carry a notice.
func hasWritten(step *engine.Step) bool {
	return slices.ContainsFunc(step.Changes, func(change session.Change) bool { return change.By == session.ByAgent }) ||
		slices.ContainsFunc(step.Calls, func(call session.Judged) bool { return call.Kind == agent.Delegate })
}

func projectOf(step *engine.Step) Project {
	return Project{Workspace: step.World.WorkTree(), Session: step.Record, Settings: step.Settings, Now: step.World.Now()}
}

func check(step *engine.Step) Report {
	facts := projectOf(step).Facts()
	facts.Change = changeOf(slices.DeleteFunc(step.Record.Ledger().Edited(), session.IsOutside))
	return Check(facts, step.Settings.Ctx)
}

// warn gives one notice for those of the rules that have a finding and are still unsaid.
func warn(step *engine.Step, due ...string) ([]engine.Notice, error) {
	due = slices.DeleteFunc(due, func(id string) bool { return step.Record.HasSaid(noticeKey(id)) })
	if len(due) == 0 || !step.Reaches(engine.Model) {
		return nil, nil
	}
	// Reading a huge file under the lock could cost the other checks their notices.
	info, err := os.Stat(step.World.WorkTree().Abs(notes.SessionFile))
	if err == nil && info.Size() > maxHookNotes && info.Size() <= userfile.MaxSize {
		return nil, errors.New(notes.SessionFile + " is over 1 MiB, which only `coco ctx` has time to read; shorten it")
	}
	report := check(step)
	report.Outcomes = slices.DeleteFunc(report.Outcomes, func(o Outcome) bool { return o.Status != Warned || !slices.Contains(due, o.Rule) })
	var keys []string
	for _, outcome := range report.Outcomes {
		keys = append(keys, noticeKey(outcome.Rule))
	}
	if len(keys) == 0 {
		return nil, nil
	}
	facts := strings.Join(report.Lines(), "\n")
	words := engine.Text{User: facts, Model: facts + "\nThis is information only; the work can go on."}
	return []engine.Notice{{Kind: "ctx", Key: keys[0], Covers: keys[1:], Audience: engine.Model, Words: engine.Say(words)}}, nil
}

func noticeKey(rule string) string { return "ctx/" + rule }
