package ctx

import (
	"errors"
	"os"
	"slices"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/git"
	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/userfile"
)

const maxHookNotes = 1 << 20

// Rule checks the three rules at a prompt and after the agent's edits. They rest
// on the work tree's files, so a transcript has no finding.
func Rule(step *engine.Step) ([]engine.Notice, error) {
	ws, event := step.World.WorkTree(), step.Event
	switch {
	case ws == nil || !step.Settings.Ctx.Enabled || event.SubAgent:
	case event.Kind == agent.Prompt && !event.Machine:
		// The task is taken in even where no reply would be heard.
		due := HearPrompt(step.Record, ws.Root, event.Prompt)
		return announce(step, Change{}, due)
	case event.Kind == agent.AfterTool && step.Reaches(engine.Model) && hasWritten(step):
		change, due := SeeWrite(step.Record, ws.Root)
		folder := change.NewFolder(step.Record, ws.Root)
		if folder != "" && isNewModule(step, folder) {
			change.structure, due = newModule(folder), append(due, briefRule)
		}
		return announce(step, change, due)
	}
	return nil, nil
}

// hasWritten includes a sub-agent's return, as its own writes could not carry a notice.
func hasWritten(step *engine.Step) bool {
	return slices.ContainsFunc(step.Changes, func(change session.Change) bool { return change.By == session.ByAgent }) ||
		slices.ContainsFunc(step.Calls, func(call session.Judged) bool { return call.Kind == agent.Delegate })
}

func isNewModule(step *engine.Step, folder string) bool {
	ws := step.World.WorkTree()
	if !step.Settings.Ctx.Ctx3 || IsDormant(ws) || step.Record.StartHead == "" {
		return false
	}
	lacking, _ := git.Open(ws).WithDeadline(step.World.Deadline()).Lacking(step.Record.StartHead, []string{folder})
	return len(lacking) > 0
}

func announce(step *engine.Step, change Change, due []string) ([]engine.Notice, error) {
	ws := step.World.WorkTree()
	if len(due) == 0 || !step.Reaches(engine.Model) {
		return nil, nil
	}
	// Reading a huge file under the lock could cost the other checks their notices.
	info, err := os.Stat(ws.Abs(notes.SessionFile))
	if err == nil && info.Size() > maxHookNotes && info.Size() <= userfile.MaxSize {
		return nil, errors.New(notes.SessionFile + " is over 1 MiB, which only `coco ctx` has time to read; shorten it")
	}
	facts := Facts{Root: ws.Root, Now: step.World.Now(), State: notes.ReadSessionState(ws.Root), Change: change}
	facts.Task = SessionTask(step.Record).OrRecorded(ws.Root, facts.State)
	var keys []string
	announcement, err := Announce(ws, Check(facts, step.Settings.Ctx), func(outcome Outcome) bool {
		isDue := slices.Contains(due, outcome.Rule)
		if isDue {
			keys = append(keys, noticeKey(outcome.Rule))
		}
		return isDue
	})
	if len(keys) == 0 {
		return nil, err
	}
	return []engine.Notice{{Kind: "ctx", Key: keys[0], Covers: keys[1:], Audience: engine.Model, Words: engine.Say(engine.Text(announcement.Notice()))}}, err
}
