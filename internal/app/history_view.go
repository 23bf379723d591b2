package app

import (
	"fmt"
	"path/filepath"
	"time"

	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/config"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/text"
)

func (s historySubject) printHistory(req Request, list stepList) {
	if s.followed {
		s.out.Say("%s\n", s.followedLine())
	}
	if list.project != nil && len(req.Args) == 0 {
		s.printWayBack(list.project)
	}
	switch {
	case len(list.Steps) > 0:
	case !s.settings.History.Enabled:
		s.out.Say("History is switched off (%s).", s.settings.Source(config.HistoryEnabled))
	case list.project == nil:
		s.out.Say("No history yet. It begins at the first prompt that coco's hooks see.")
	default:
		s.out.Say("No step has changed files.")
	}
	s.printStory(list)
	if list.HasMore {
		s.out.Say("\nThere are earlier steps; --limit 0 shows all.")
	}
	for _, other := range list.others {
		last := screen.Inline("coco restore " + other.LastID() + " --to DIR")
		if other.IsSuperseded() {
			s.out.Say("\nAnother repository stood at %s before. %s writes its last files.", other.Root(), last)
		} else if other.Abandoned() {
			s.out.Say("\n%s is gone. %s writes its last files.", other.Root(), last)
		}
	}
	printSessionsNearby(s.out, list.nearby, "coco history")
	if leftOut := list.leftOut(); len(leftOut) > 0 {
		s.out.Say("\n%s", screen.Caution("Not always covered:"))
		printFailures(s.out, leftOut)
	}
}

func (l stepList) leftOut() []snapshot.Failure {
	if l.project == nil {
		return nil
	}
	health, _ := l.project.Home.Health() // opening the project has reported any fault
	return health.LeftOut
}

// turnHeading names the step's place too, if that is given.
func turnHeading(step history.Author, place string) string {
	heading := "Outside the agent's calls"
	if step.By == history.ByAgent {
		heading = fmt.Sprintf("Turn %d, %s %s", step.Turn, agentTitle(step.Agent), session.ShortID(step.Session))
		if step.Prompt != "" {
			heading += `: "` + session.Headline(step.Prompt, 200) + `"`
		}
	}
	if place != "" {
		heading = "In " + shortPlace(place) + ": " + heading
	}
	return heading
}

// shortPlace keeps the end of a long path, which the edge of the screen would cut off.
func shortPlace(place string) string {
	const room = 40
	if shown := history.Shown(place); text.Columns(shown) <= room {
		return shown
	}
	return "…/" + filepath.Base(place)
}

func printFailures(out *screen.Screen, failures []snapshot.Failure) {
	for _, failure := range failures[:min(len(failures), listedFiles)] {
		out.Say("    %s %s", text.Path(history.Shown(failure.Path)), screen.Faint(failure.Reason))
	}
	more := len(failures) - listedFiles
	if more > 0 {
		out.Say("    and %s more (--json lists them all)", text.Number(more))
	}
}

type stepJSON struct {
	ID        string       `json:"id"`
	Time      string       `json:"time"`
	By        history.Who  `json:"by"`
	Session   *string      `json:"session"`
	Agent     *string      `json:"agent"`
	Turn      *int         `json:"turn"`
	Prompt    *string      `json:"prompt"`
	Summary   string       `json:"summary"`
	Files     []string     `json:"files"`
	Unsure    []string     `json:"unsure"`
	Unseen    *string      `json:"unseen"`
	Beyond    []string     `json:"beyond"`
	UndoneBy  *string      `json:"undone_by"`
	Discarded *discardJSON `json:"discarded"`
	Worktree  *string      `json:"worktree"`
	Snapshot  *string      `json:"snapshot"`
}

type discardJSON struct {
	Files      []string         `json:"files"`
	NotHeld    []string         `json:"not_held"`
	Commits    []history.Commit `json:"commits"`
	Undo       *string          `json:"undo"`
	Repository bool             `json:"repository"`
}

func (s historySubject) newStepJSON(step history.Listed, mask func(string) string) stepJSON {
	const maxSummaryChars = 400
	encoded := stepJSON{
		ID: step.ID, Time: clock.Stamp(step.Time), By: step.By, Session: orNull(step.Session), Agent: orNull(step.Agent),
		Prompt: orNull(mask(step.Prompt)), Summary: step.Title(maxSummaryChars), Files: orEmpty(step.Paths()),
		UndoneBy: orNull(step.UndoneBy), Worktree: orNull(s.elsewhere(step)),
		Unsure: orEmpty(step.Unsure()), Unseen: orNull(step.Unseen), Beyond: orEmpty(step.Beyond), Snapshot: orNull(step.Snapshot),
	}
	if step.By == history.ByAgent {
		encoded.Turn = &step.Turn
	}
	discard := step.Discard
	if discard != nil {
		encoded.Discarded = &discardJSON{
			Files: history.Strings(discard.Files), NotHeld: history.Strings(discard.NotHeld), Commits: orEmpty(discard.Commits),
			Undo: orNull(discard.Undo), Repository: step.DeletedRepository,
		}
	}
	return encoded
}

func (s historySubject) newStepsJSON(steps []history.Listed) []stepJSON {
	list, mask := []stepJSON{}, maskingOnce()
	for _, step := range steps {
		list = append(list, s.newStepJSON(step, mask))
	}
	return list
}

type historyJSON struct {
	Enabled bool               `json:"enabled"`
	Steps   []toldStepJSON     `json:"steps"`
	Events  []eventJSON        `json:"events"`
	Nearby  []nearbySession    `json:"worktree_sessions"`
	LeftOut []snapshot.Failure `json:"left_out"`
	Gone    []goneJSON         `json:"gone"`
}

type toldStepJSON struct {
	stepJSON
	Added       int      `json:"added"`
	Removed     int      `json:"removed"`
	UndoneHunks []string `json:"undone_hunks"`
	Diff        *string  `json:"diff,omitempty"`
}

type goneJSON struct {
	Worktree string `json:"worktree"`
	Last     string `json:"last"`
}

func (s historySubject) newHistoryJSON(list stepList) historyJSON {
	report := historyJSON{
		Enabled: s.settings.History.Enabled, Steps: []toldStepJSON{}, Events: newEventsJSON(list.Events),
		Nearby: nearbySessions(list.nearby, s.now), LeftOut: orEmpty(list.leftOut()), Gone: []goneJSON{},
	}
	for at, step := range s.newStepsJSON(list.Steps) {
		told := toldStepJSON{stepJSON: step, Added: list.counts[at].Added, Removed: list.counts[at].Removed, UndoneHunks: orEmpty(list.Steps[at].UndoneHunks)}
		if list.diffs != nil {
			told.Diff = &list.diffs[at].Patch
		}
		report.Steps = append(report.Steps, told)
	}
	for _, other := range list.others {
		if other.Abandoned() {
			report.Gone = append(report.Gone, goneJSON{other.Root(), other.LastID()})
		}
	}
	return report
}

func printLosses(out *screen.Screen, losses []history.Loss, now time.Time) {
	label := "Discarded"
	for _, loss := range losses[:min(len(losses), 3)] {
		what, names := text.Count(loss.Count, "file"), history.DescribeNames(loss.Paths(), 3)
		if loss.Count == 0 {
			what, names = loss.Besides, "that"
		} else if loss.Besides != "" {
			what += " and " + loss.Besides
		}
		out.Field(label, "%s, by `%s`, %s", screen.Bad(what), text.Clip(loss.Summary, 40), text.Ago(loss.Time, now))
		if loss.Count == 0 && loss.NeedsGit {
			out.Field("", "%s prints the git command that brings that back", screen.Inline(loss.WayBack()))
		} else {
			out.Field("", "%s brings back %s", screen.Inline(loss.WayBack()), names)
		}
		label = ""
	}
	if len(losses) > 3 {
		out.Field("", "%s shows %d more", screen.Inline("coco history"), len(losses)-3)
	}
}

type discardedJSON struct {
	ID      string   `json:"id"`
	Time    string   `json:"time"`
	Session string   `json:"session"`
	Summary string   `json:"summary"`
	Files   []string `json:"files"`
	Undo    string   `json:"undo"`
}

func newDiscardedJSON(losses []history.Loss) []discardedJSON {
	list := []discardedJSON{}
	for _, loss := range losses {
		list = append(list, discardedJSON{loss.Step, clock.Stamp(loss.Time), loss.Session, loss.Summary, loss.Paths(), loss.WayBack()})
	}
	return list
}
