package review

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"coco/internal/agent"
	"coco/internal/engine"
	"coco/internal/git"
	"coco/internal/prompt"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

const maxMessageChars = 20_000

// Transcript gathers, during a replay, what a Record has no room for: whole prompts
// and answers, the context's curve, every run, and the edits that the calls spell out.
type Transcript struct {
	record *session.Record
	turns  []toldTurn // by number
	diffs  Diffs
	calls  int // the record's before the present event
	tokens int
}

// toldTurn is a turn as the transcript has it. Its texts are not yet masked.
type toldTurn struct {
	Turn
	edits     []Entry
	firstCall int // the session's calls before it
	promptID  int
}

// Observe takes in one event. That of another session starts afresh.
func (t *Transcript) Observe(step *engine.Step) {
	if step.Record != t.record {
		*t = Transcript{record: step.Record, turns: []toldTurn{{}}}
	}
	event, record := step.Event, step.Record
	for len(t.turns) <= record.Turns {
		begun := Turn{Number: len(t.turns), Time: event.Time, Prompt: keep(prompt.Read(event.Prompt).Words)}
		t.turns = append(t.turns, toldTurn{Turn: begun, firstCall: record.Calls, promptID: event.PromptID})
	}
	turn := &t.turns[len(t.turns)-1]
	turn.Calls = record.Calls - turn.firstCall
	if tokens := record.Meter.Tokens; tokens != t.tokens && tokens > 0 {
		turn.Readings, t.tokens = append(turn.Readings, Reading{turn.Calls, tokens}), tokens
	}
	switch {
	case event.Kind == agent.AfterTool:
		t.addCalls(turn, step)
	case event.SubAgent:
	case event.Kind == agent.Withdrawn && event.PromptID != 0:
		if at := slices.IndexFunc(t.turns, func(other toldTurn) bool { return other.promptID == event.PromptID }); at >= 0 {
			t.turns[at].Prompt, t.turns[at].Closing = "", ""
		}
	case event.Kind == agent.Compacted:
		turn.Entries = append(turn.Entries, Entry{Call: turn.Calls, Time: event.Time, Compaction: &Compaction{event.Automatic}})
	case event.Answer != "" && event.Cutoff == "":
		turn.Closing = keep(event.Answer)
	}
	t.calls = record.Calls
}

// keep copies a message, so that it does not hold a transcript's whole line alive.
func keep(message string) string {
	return strings.Clone(text.ClipMiddle(strings.TrimSpace(message), maxMessageChars))
}

func (t *Transcript) addCalls(turn *toldTurn, step *engine.Step) {
	for at, call := range step.Calls {
		number := min(t.calls+at+1, step.Record.Calls)
		if edit := t.stepOf(call, step); len(edit.Files) > 0 {
			turn.edits = append(turn.edits, Entry{Call: number - turn.firstCall, Time: step.World.Now(), Step: edit})
		}
	}
	if !slices.ContainsFunc(step.Calls, func(call session.Judged) bool { return call.Shell.Check != "" || call.Shell.Commits }) {
		return
	}
	for _, logged := range runsAndCommits(step.Record, t.calls) {
		logged.Call -= turn.firstCall
		turn.Entries = append(turn.Entries, logged.Entry)
	}
}

// stepOf is a call's change to files, as far as its arguments show it.
func (t *Transcript) stepOf(call session.Judged, event *engine.Step) *Step {
	step := &Step{By: ByAgent}
	if call.Outcome != agent.Succeeded {
		return step
	}
	name := func(path string) string {
		for _, whole := range agent.Absolute(call.RunsIn(event.Event.Dir), path) {
			return session.NameOf(event.World, whole, call.Kind == agent.Edit)
		}
		return ""
	}
	if len(call.Shell.Writes) > 0 {
		step.Summary = secret.Shown(call.Shell.Text)
	} else if call.Kind == agent.Edit && len(call.Paths) > 0 {
		step.Summary = secret.Shown(call.Tool + " " + name(call.Paths[0]))
	}
	for _, edit := range call.FileEdits(event.Event.Dir) {
		if file := (File{Path: name(edit.Path), Status: statusOf(edit)}); file.Path != "" {
			if moved := name(edit.MovedTo); moved != "" {
				file.From, file.Path = file.Path, moved
			}
			t.addReplacements(&file, edit.Replacements)
			step.add(file)
		}
	}
	for _, path := range call.Shell.Writes {
		status := Edited
		if slices.Contains(call.Shell.Removes, path) {
			status = Deleted
		}
		if written := name(path); written != "" {
			step.Omit(File{Path: written, Status: status, Note: "was changed by a command, and the transcript does not say how"})
		}
	}
	return step
}

func statusOf(edit agent.FileEdit) Status {
	switch {
	case edit.Created:
		return Added
	case edit.Deleted:
		return Deleted
	case edit.MovedTo != "":
		return Renamed
	case edit.Whole:
		return Written
	default:
		return Edited
	}
}

func (t *Transcript) addReplacements(file *File, replacements []agent.Replacement) {
	fileBytes := 0
	for _, pair := range replacements {
		patch := string(diff.Diff("old", wholeLines(pair.Old), "new", wholeLines(pair.New)))
		for patched := range git.ReadPatch(patch) {
			for _, hunk := range patched.Hunks {
				hunk.Old, hunk.New = -1, -1 // its line numbers are those of the passage, not of the file
				fileBytes += t.diffs.addHunk(file, hunk, 0, fileBytes)
			}
		}
	}
}

func wholeLines(passage string) []byte {
	if passage == "" {
		return nil
	}
	return []byte(strings.TrimSuffix(passage, "\n") + "\n")
}

// Files lists the names of the files that the transcript's calls changed.
func (t *Transcript) Files() (names []string) {
	for _, file := range t.files {
		names = append(names, file.Path)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Withhold takes the lines of some of those files off the page.
func (t *Transcript) Withhold(names []string) {
	for step, file := range t.files {
		if slices.Contains(names, file.Path) {
			file.Hunks, file.Note = nil, holdsSecret
			step.hideArguments(*file)
		}
	}
}

func (t *Transcript) files(yield func(*Step, *File) bool) {
	for _, turn := range t.turns {
		for _, edit := range turn.edits {
			for at := range edit.Step.Files {
				if !yield(edit.Step, &edit.Step.Files[at]) {
					return
				}
			}
		}
	}
}
