package history

import (
	"cmp"
	"context"
	"errors"
	"time"

	"coco/internal/agent"
	"coco/internal/snapshot"
	"coco/internal/text"
)

const (
	maxPromptChars  = 200
	maxCommandBytes = 32 << 10
)

// Outcome is what a hook learns from the history.
type Outcome struct {
	// Changed names the files that the event's calls changed, or for any other
	// event, those that changed since the last look. It is nil if that is unknown.
	Changed []string
	// Unfinished is set if work is left that CatchUp must do outside the hook.
	Unfinished bool
}

// Observe takes in a hook's event, and returns when the context ends at the latest.
func (h *History) Observe(ctx context.Context, concern *Concern, agentName string) (Outcome, error) {
	event := concern.event
	author := func() Author { return h.authorOf(event, agentName) }
	emptied, err := h.noteEdits(concern, author)
	if err != nil {
		return Outcome{}, err
	}
	at := occasion{kind: event.Kind, session: event.SessionID, subAgent: event.SubAgent}
	var calls []*call
	for _, tool := range concern.writers {
		if neverRan(tool.Call) {
			_ = h.folder.Remove(callName(event.SessionID, tool.Call))
		} else {
			calls = append(calls, h.callOf(event, tool, author))
		}
	}
	// An edit needs a look only if it may have discarded work.
	if len(event.Calls) > 0 && event.Kind != agent.Interrupt && len(calls) == 0 && !emptied {
		return Outcome{}, nil
	}
	if event.Kind == agent.AfterTool {
		at.ending = calls
	}
	if event.Refused {
		at.kind = agent.Prompt // nothing ran, and the person has the floor
	}
	var outcome Outcome
	spared := len(calls) > 0 && !concern.Destroys && h.sparing(retryAfter) != ""
	if !spared {
		outcome, err = h.lookInTime(ctx, at)
	}
	isLate := outcome.Changed == nil && outcome.Unfinished
	for _, c := range calls {
		c.Ended = event.Kind == agent.AfterTool
		if c.shell.Destroys && h.host == nil && h.settings.Enabled && err == nil && ctx.Err() == nil {
			err = h.observeElsewhere(ctx, c, concern, agentName)
		}
		if !c.Ended || spared || isLate { // a later look has yet to find its changes
			err = cmp.Or(err, leave(h, c.name, c))
		}
	}
	return outcome, err
}

func (h *History) lookInTime(ctx context.Context, at occasion) (Outcome, error) {
	found := make(chan Outcome, 1)
	err := h.within(ctx, func() error {
		return h.exclusively(func() error {
			changed, err := h.look(at)
			found <- Outcome{Changed: changed, Unfinished: err == nil && h.isTidyingDue(at.kind == agent.Prompt)}
			return err
		})
	})
	if errors.Is(err, context.DeadlineExceeded) {
		h.noteLate()
		return Outcome{Unfinished: true}, nil
	} else if err != nil {
		return Outcome{}, err
	}
	h.noteInTime()
	return <-found, nil
}

func (h *History) noteEdits(concern *Concern, author func() Author) (emptied bool, err error) {
	for _, tool := range concern.edits {
		paths := h.namesOf(tool.Paths)
		if len(paths) == 0 || neverRan(tool) {
			continue
		}
		var by Author
		if concern.event.Kind == agent.AfterTool {
			by = author()
			by.Summary = tool.Tool + " " + text.Paths(paths, 3)
		}
		gone, err := h.noteEdit(paths, by)
		if err != nil {
			return false, err
		}
		emptied = emptied || (gone && by.By == ByAgent && tool.Outcome == agent.Succeeded)
	}
	return emptied, nil
}

// callOf returns the call that an event begins or ends.
func (h *History) callOf(event agent.Event, tool writer, author func() Author) *call {
	name := callName(event.SessionID, tool.Call)
	var c *call
	if event.Kind == agent.AfterTool {
		c = h.readCall(name)
	}
	if c == nil {
		c = &call{Author: author(), Dir: snapshot.Path(cmp.Or(event.Dir, h.ws.Root)), SubAgent: event.SubAgent, Began: time.Now().Add(-tool.Duration), name: name}
		c.Command = tool.Command[:min(len(tool.Command), maxCommandBytes)]
		c.Summary = cmp.Or(tool.shell.Text, tool.Tool)
	}
	c.shell = tool.shell
	switch {
	case event.Kind == agent.BeforeTool && h.host != nil:
		c.Reaches = []snapshot.Path{snapshot.Path(h.host.dir)} // the command may end here, having changed folder
	case event.Kind == agent.BeforeTool && c.shell.DropsBranch && h.settings.Enabled:
		c.Tips, _ = h.repo.BranchTips() // without them, a dropped branch goes unreported
	case event.Kind == agent.AfterTool:
		c.Background = tool.Background || c.shell.Background
		if tool.Duration > 0 {
			c.ran = time.Now().Add(-tool.Duration)
		}
	}
	return c
}

func (h *History) authorOf(event agent.Event, agentName string) Author {
	author := Author{By: ByAgent, Session: event.SessionID, Agent: agentName}
	if !h.settings.Enabled {
		return author
	}
	record, _ := h.sessions().Load(event.SessionID)
	if record == nil {
		return author
	}
	author.Turn, author.Call = record.Turns, record.Calls+1
	if turns := record.Talk().Own(); len(turns) > 0 {
		author.Prompt = text.Line(text.ClipWords(turns[len(turns)-1].Words, maxPromptChars))
	}
	return author
}

// CatchUp takes the look that a hook had no time for, and tidies if that is due.
func (h *History) CatchUp() error {
	err := h.exclusively(func() error {
		_, err := h.look(occasion{})
		return err
	})
	if err != nil || !h.isTidyingDue(true) {
		return err
	}
	return h.tidyAll()
}
