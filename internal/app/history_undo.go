package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"coco/internal/app/screen"
	"coco/internal/errand"
	"coco/internal/history"
	"coco/internal/snapshot"
	"coco/internal/text"
	"coco/internal/workspace"
)

// UndoOptions are the flags of `coco undo`.
type UndoOptions struct {
	Turn, Unsure bool
	// TurnNumber picks the turn, if it is not 0.
	TurnNumber int
	// Patch asks about each hunk.
	Patch bool
}

// Undo reverses steps, hunks or a turn, and keeps later edits.
func Undo(req Request, options UndoOptions) error {
	leaveShelter(req)
	s, err := findHistory(req)
	if err != nil {
		return err
	}
	s.takesSets = true
	project, wanted, err := s.findSelection(req)
	switch {
	case errors.Is(err, history.ErrNone) && len(req.Args) == 0:
		return undoFromElsewhere(req, options, s, err)
	case err != nil:
		return err
	case len(wanted.Hunks) > 0 && (len(wanted.Paths) > 0 || options.Patch):
		return Usagef("a hunk's number says which lines are meant, so it goes with neither a path nor -p")
	case options.Turn && len(wanted.Hunks) > 0:
		return Usagef("--turn takes the id of a step, and no hunk")
	}
	wanted.Turn, wanted.Unsure = options.Turn, options.Unsure
	if err := takeTurn(project, &wanted, options.TurnNumber); err != nil {
		return err
	}
	if options.Patch {
		hunks, err := chooseHunks(req, project, wanted)
		if err != nil || len(hunks) == 0 {
			return err
		}
		wanted = history.Selection{Hunks: hunks}
	}
	undone, err := project.Undo(wanted, req.DryRun)
	if _, isUnwritable := errors.AsType[history.UnwritableError](err); isUnwritable && !req.DryRun && s.leaveUndo(project, wanted.Defer(undone.Anchor)) {
		return errUndoLeft
	} else if err != nil {
		return err
	}
	if req.JSON {
		return errors.Join(req.Out.JSON(struct {
			Undone []stepJSON `json:"undone"`
			Hunks  []string   `json:"hunks"`
			rewriteJSON
		}{s.newStepsJSON(undone.Steps), hunkIDs(wanted.Hunks), newRewriteJSON(req, undone.Rewritten)}), failureOf(undone.Rewritten))
	}
	s.printUndone(req, wanted, undone)
	return failureOf(undone.Rewritten)
}

// errUndoLeft fails the command, so that nothing after it goes on as if the files were back.
var errUndoLeft = errors.New("nothing has changed yet, as this process cannot write to the history. " +
	"coco's hook finishes the undo as soon as this call ends, for files in the work tree, and says how it went. Do not run it again")

// leaveUndo hands an undo to the hook that follows an agent's call.
func (s historySubject) leaveUndo(project *history.Project, deferred history.Deferred) (isLeft bool) {
	// A person whose own terminal cannot write there must not have it happen hours later.
	isInCall := s.byAgent || project.Home.HasCallUnderWay()
	if !isInCall || s.session == nil || project.Home.Root() != s.ws.Root {
		return false
	}
	return errand.Leave(s.ws, errand.Undo, s.session.ID, deferred) == nil
}

// leaveShelter brings the state folder back from where it waited out a command whose hook never came.
func leaveShelter(req Request) {
	if workspace.StateShelteredFor() == "" {
		return
	}
	if err := workspace.EndShelter(); err != nil {
		req.Out.Warn(err) // the shelter goes on serving
	}
}

// undoFromElsewhere is a plain undo in a folder that has no history, as when the project has gone.
// In a repository that may well be a mistake, so there it only says what it would take.
func undoFromElsewhere(req Request, options UndoOptions, s historySubject, none error) error {
	loss, isAny := s.archive.LatestLoss()
	switch {
	case !isAny:
		return none
	case s.ws.InGit():
		return fmt.Errorf("%w. Elsewhere, `%s` brings back what `%s` discarded", none, loss.WayBack(), loss.Summary)
	}
	req.Args = []string{loss.Undo}
	return Undo(req, options)
}

func hunkIDs(hunks []history.Hunk) []string {
	ids := []string{}
	for _, hunk := range hunks {
		if !slices.Contains(ids, hunk.ID()) {
			ids = append(ids, hunk.ID())
		}
	}
	return ids
}

func describeUndone(wanted history.Selection, undone history.Undone) screen.Styled {
	anchor := undone.Anchor
	switch {
	case wanted.IsSet():
	case wanted.Turn:
		return screen.Compose("turn %d (%s)", anchor.Turn, text.Count(countSteps(undone.Steps), "step"))
	default:
		return screen.Compose("step %s (%s)", screen.Bold(anchor.ID), anchor.Title(60))
	}
	var parts []string
	if len(undone.Steps) > 0 {
		parts = append(parts, text.Count(max(countSteps(undone.Steps), 1), "step"))
	}
	if len(wanted.Hunks) > 0 {
		parts = append(parts, text.Count(len(wanted.Hunks), "hunk"))
	}
	return screen.Compose("%s", strings.Join(parts, " and "))
}

func printUndoneSet(out *screen.Screen, wanted history.Selection, undone history.Undone) {
	for _, step := range undone.Steps {
		if step.UndoneBy != "" {
			out.Say("  %s  %s", screen.Typed(step.ID), screen.Faint("was undone already, by "+step.UndoneBy))
		} else if step.Counts() {
			out.Say("  %s  %s", screen.Typed(step.ID), step.Title(out.Width-len(step.ID)-4))
		}
	}
	for _, hunk := range wanted.Hunks {
		out.Say("  %s  %s, line %d", screen.Typed(hunk.ID()), text.Path(history.Shown(hunk.File.Name)), hunk.Edits()[0].New+1)
	}
}

func (s historySubject) printUndone(req Request, wanted history.Selection, undone history.Undone) {
	anchor, what := undone.Anchor, describeUndone(wanted, undone)
	if undone.Place.Root() != s.ws.Root {
		what = screen.Compose("%s in %s", what, history.Shown(undone.Place.Root()))
	}
	stands := slices.ContainsFunc(undone.Steps, func(step history.Listed) bool { return step.UndoneBy == "" })
	switch {
	case wanted.IsSet() && !undone.HasChanged() && undone.IsWhole():
		req.Out.Say("Nothing to write: the files have none of the changes of %s.", what)
	case !stands && !wanted.IsSet():
		req.Out.Say("Nothing to do: %s is undone already. %s redoes it.", what, screen.Inline("coco undo "+anchor.UndoneBy))
		return
	case !undone.HasChanged() && undone.IsWhole():
		req.Out.Say("Nothing to write: the files are as they were before %s.", what)
	case !undone.HasChanged():
		req.Out.Say("%s %s.", screen.Caution("Cannot undo"), what)
	case !undone.IsWhole():
		req.Out.Say("%s part of %s.", didOrWould(req, "Undid", "Would undo"), what)
	default:
		req.Out.Say("%s %s.", didOrWould(req, "Undid", "Would undo"), what)
	}
	if wanted.IsSet() {
		printUndoneSet(req.Out, wanted, undone)
	} else if anchor.By == history.ByAgent {
		req.Out.Say("  %s", screen.Faint(text.Clip(turnHeading(anchor.Author, ""), req.Out.Width-2)))
	}
	printRewrite(req, undone.Rewritten)
	if len(undone.Unsure) > 0 {
		command := "coco undo " + anchor.ID + " --unsure"
		if wanted.Turn {
			command += " --turn"
		}
		req.Out.Say("  %s takes %s too.", screen.Inline(command), history.DescribeNames(undone.Unsure, 3))
	}
	if undone.Earlier != "" {
		req.Out.Say("  This does not count as undone. %s reverses the agent's step before it.", screen.Inline("coco undo "+undone.Earlier))
	}
}

func countSteps(steps []history.Listed) (count int) {
	for _, step := range steps {
		if step.Counts() {
			count++
		}
	}
	return count
}

func printRewrite(req Request, done history.Rewritten) {
	out, dryRun := req.Out, req.DryRun
	for _, what := range done.Mended {
		out.Say("  %s %s.", req.tense("Put back", "Would put back"), what)
	}
	for _, move := range done.Moved {
		out.Say("  %s %s back to %s.", req.tense("Moved", "Would move"), text.Path(history.Shown(move.From)), text.Path(history.Shown(move.To)))
	}
	printPart(out, "Wrote", "Would write", shownNames(done.Written), dryRun)
	printPart(out, "Deleted", "Would delete", shownNames(done.Deleted), dryRun)
	printPart(out, "Changed the staging of", "Would change the staging of", done.Restaged, dryRun)
	if len(done.Written)+len(done.Deleted) == 0 && len(done.Folders) > 0 {
		out.Say("  %s %s:", req.tense("Changed", "Would change"), text.Count(len(done.Folders), "folder"))
		printFiles(out, shownNames(done.Folders))
	}
	printPart(out, "Kept the later staging of", "Would keep the later staging of", done.StagedSince, dryRun)
	if len(done.Failed) > 0 {
		out.Say("  %s", screen.Caution("Left as they are:"))
		printFailures(out, done.Failed)
	}
	for _, gap := range done.Gaps {
		out.Say("  %s", screen.Caution(gap))
	}
	for _, advice := range done.Advice {
		if advice.Command == "" {
			out.Say("  %s", advice.Fact)
		} else {
			out.Say("  %s %s", advice.Fact, screen.Inline(advice.Command))
		}
	}
	if done.Step != "" && done.HasChanged() {
		out.Say("  %s reverses this.", screen.Inline("coco undo "+done.Step))
	}
}

// shownNames is for a list of which only the start is printed.
func shownNames(names []string) []string {
	isGits := func(name string) bool { return strings.Contains(name, "/.git/") }
	shown := slices.DeleteFunc(slices.Clone(names), isGits)
	for _, name := range names { // last, as nobody looks for them
		if isGits(name) {
			shown = append(shown, name)
		}
	}
	for i := range shown[:min(len(shown), listedFiles)] {
		shown[i] = history.Shown(shown[i])
	}
	return shown
}

// failureOf ends a command with status 1 unless all is as it was.
func failureOf(done history.Rewritten) error {
	if !done.IsWhole() {
		return ErrFindings
	}
	return nil
}

type rewriteJSON struct {
	ID          *string            `json:"id"`
	DryRun      bool               `json:"dry_run"`
	Whole       bool               `json:"whole"`
	Written     []string           `json:"written"`
	Deleted     []string           `json:"deleted"`
	Folders     []string           `json:"folders"`
	Moved       []history.Moved    `json:"moved"`
	Restaged    []string           `json:"restaged"`
	StagingKept []string           `json:"staging_kept"`
	Git         []string           `json:"git"`
	Failed      []snapshot.Failure `json:"failed"`
	Unsure      []string           `json:"unsure"`
	Gaps        []string           `json:"gaps"`
	Advice      []history.Advice   `json:"advice"`
	HeadWas     *string            `json:"head_was"`
}

func newRewriteJSON(req Request, done history.Rewritten) rewriteJSON {
	return rewriteJSON{
		ID: orNull(done.Step), DryRun: req.DryRun, Whole: done.IsWhole(), Written: orEmpty(done.Written), Deleted: orEmpty(done.Deleted),
		Folders: orEmpty(done.Folders), Moved: orEmpty(done.Moved), Restaged: orEmpty(done.Restaged), StagingKept: orEmpty(done.StagedSince), Git: orEmpty(done.Mended),
		Failed: orEmpty(done.Failed), Unsure: orEmpty(done.Unsure), Gaps: orEmpty(done.Gaps), Advice: orEmpty(done.Advice), HeadWas: orNull(done.HeadWas),
	}
}

func (req Request) tense(did, would string) string {
	if req.DryRun {
		return would
	}
	return did
}
