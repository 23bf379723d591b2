package hooks

import (
	"errors"
	"os"
	"slices"

	"coco/checks"
	"coco/checks/ctx"
	"coco/internal/agent"
	"coco/internal/git"
	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/userfile"
)

const maxHookNotes = 1 << 20

func observeCtx(m *moment) error {
	switch {
	case !m.settings.Ctx.Enabled || m.event.SubAgent:
	case m.event.Kind == agent.Prompt && !m.event.Machine:
		// The task is taken in even where no reply would be heard.
		if due := ctx.HearPrompt(m.state, m.ws.Root, m.event.Prompt); m.event.Reach.Model {
			return m.checkRules(ctx.Change{}, due)
		}
	case m.event.Kind == agent.AfterTool && m.event.Reach.Model && slices.ContainsFunc(m.event.Calls, mayHaveWritten):
		change, due := ctx.SeeWrite(m.state, m.ws.Root)
		if folder := change.NewFolder(m.state, m.ws.Root); folder != "" && m.settings.Ctx.Ctx3 && !ctx.IsDormant(m.ws) {
			m.later(func() (checks.Notice, error) { return m.checkNewModule(change, folder) })
		}
		return m.checkRules(change, due)
	}
	return nil
}

// mayHaveWritten includes a sub-agent's return, as its own writes could not carry a notice.
func mayHaveWritten(call agent.Call) bool {
	return call.Outcome == agent.Succeeded && (call.Kind == agent.Edit || call.Kind == agent.Delegate)
}

func (m *moment) checkRules(change ctx.Change, due []string) error {
	if len(due) == 0 {
		return nil
	}
	// Reading a huge file under the lock could cost the other checks their notices.
	if info, err := os.Stat(m.ws.Abs(notes.SessionFile)); err == nil && info.Size() > maxHookNotes && info.Size() <= userfile.MaxSize {
		return errors.New(notes.SessionFile + " is over 1 MiB, which only `coco ctx` has time to read; shorten it")
	}
	notice, err := m.rulesNotice(m.state, change, due)
	m.say(notice)
	return err
}

// checkNewModule asks git, and so runs after the lock is released and takes it again.
func (m *moment) checkNewModule(change ctx.Change, folder string) (notice checks.Notice, err error) {
	if m.state.StartHead == "" {
		return notice, nil
	}
	repo := git.Open(m.ws).WithDeadline(m.call.due)
	if lacking, err := repo.Lacking(m.state.StartHead, []string{folder}); err != nil || len(lacking) == 0 {
		return notice, err
	}
	change, due := change.WithModule(folder)
	if saveErr := m.sessions.Update(m.state.ID, func(state *session.Record) { notice, err = m.rulesNotice(state, change, due) }); saveErr != nil {
		return checks.Notice{}, saveErr
	}
	return notice, err
}

func (m *moment) rulesNotice(state *session.Record, change ctx.Change, due []string) (checks.Notice, error) {
	facts := ctx.Facts{Root: m.ws.Root, Now: m.now, State: notes.ReadSessionState(m.ws.Root), Change: change}
	facts.Task = ctx.SessionTask(state).OrRecorded(m.ws.Root, facts.State)
	announcement, err := ctx.Announce(m.ws, ctx.Check(facts, m.settings.Ctx), func(outcome ctx.Outcome) bool {
		return slices.Contains(due, outcome.Rule) && ctx.Say(state, outcome.Rule)
	})
	return announcement.Notice(), err
}
