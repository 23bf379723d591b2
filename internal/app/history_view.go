package app

import (
	"cmp"
	"fmt"
	"time"

	"coco/internal/app/screen"
	"coco/internal/clock"
	"coco/internal/history"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/snapshot"
	"coco/internal/text"
)

func (s historySubject) printHistory(steps []placedStep, more bool, others []*history.History) {
	switch {
	case len(steps) > 0:
	case !s.settings.History.Enabled:
		s.out.Say("History is switched off (%s).", s.settings.Source("history.enabled"))
	case s.history == nil:
		s.out.Say("No history yet. It begins at the first prompt that coco's hooks see.")
	default:
		s.out.Say("No step has changed files.")
	}
	var heading string
	for _, step := range steps {
		next := turnHeading(step)
		if next != heading {
			if heading != "" {
				s.out.Say("")
			}
			heading = next
			s.out.Say("%s", screen.Bold(text.Clip(heading, s.out.Width)))
		}
		printStep(s.out, step, s.now)
	}
	if more {
		s.out.Say("\nThere are earlier steps; --limit 0 shows all.")
	}
	for _, other := range others {
		if other.Abandoned() {
			s.out.Say("\n%s is gone. %s writes its last files.", other.Root(), screen.Inline("coco restore "+other.LastID()+" --to DIR"))
		}
	}
	leftOut := s.leftOut()
	if len(leftOut) > 0 {
		s.out.Say("\n%s", screen.Caution("Not in the history:"))
		printFailures(s.out, leftOut)
	}
}

func (s historySubject) leftOut() []snapshot.Failure {
	if s.history == nil {
		return nil
	}
	health, _ := s.history.Health() // Refresh has reported any fault
	return health.LeftOut
}

func turnHeading(step placedStep) string {
	heading := "Outside the agent's calls"
	if step.By == history.ByAgent {
		heading = fmt.Sprintf("Turn %d, %s %s", step.Turn, agentTitle(step.Agent), session.ShortID(step.Session))
		if step.Prompt != "" {
			heading += `: "` + session.Headline(step.Prompt, 200) + `"`
		}
	}
	if step.worktree != "" {
		heading = "In " + step.worktree + ": " + heading
	}
	return heading
}

func printStep(out *screen.Screen, step placedStep, now time.Time) {
	lead := fmt.Sprintf("  %-8s %-15s ", step.ID, text.Ago(step.Time, now))
	out.Say("  %s %-15s %s", screen.Typed(fmt.Sprintf("%-8s", step.ID)), text.Ago(step.Time, now), summaryOf(step.Step, out.Width-len(lead)))
	var note screen.Styled
	switch {
	case step.UndoneBy != "":
		note = screen.Faint("undone by "+step.UndoneBy+":") + " "
	case step.Discard != nil:
		note = screen.Bad("discarded work:") + " "
	}
	withoutFiles := "a stash"
	if len(step.Unbranched) > 0 {
		withoutFiles = "a branch"
	} else if step.DeletedRepository {
		withoutFiles = "the git repository"
	}
	out.Say("           %s%s", note, cmp.Or(text.Paths(step.Paths(), 3), withoutFiles))
}

func summaryOf(step *history.Step, limit int) string {
	return cmp.Or(step.Describe(limit), "you, or another program")
}

func printFailures(out *screen.Screen, failures []snapshot.Failure) {
	for _, failure := range failures[:min(len(failures), listedFiles)] {
		out.Say("    %s %s", text.Path(failure.Path), screen.Faint(failure.Reason))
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
	UndoneBy  *string      `json:"undone_by"`
	Discarded *discardJSON `json:"discarded"`
	Worktree  *string      `json:"worktree"`
}

type discardJSON struct {
	Files      []string         `json:"files"`
	NotHeld    []string         `json:"not_held"`
	Commits    []history.Commit `json:"commits"`
	Undo       *string          `json:"undo"`
	Repository bool             `json:"repository"`
}

func newStepJSON(step placedStep) stepJSON {
	const maxSummaryChars = 400
	encoded := stepJSON{
		ID: step.ID, Time: clock.Stamp(step.Time), By: step.By, Session: orNull(step.Session), Agent: orNull(step.Agent),
		Prompt: orNull(secret.Mask(step.Prompt)), Summary: summaryOf(step.Step, maxSummaryChars), Files: orEmpty(step.Paths()),
		UndoneBy: orNull(step.UndoneBy), Worktree: orNull(step.worktree),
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

func newStepsJSON(steps []history.Listed) []stepJSON {
	list := []stepJSON{}
	for _, step := range steps {
		list = append(list, newStepJSON(placedStep{Listed: step}))
	}
	return list
}

type historyJSON struct {
	Enabled bool               `json:"enabled"`
	Steps   []stepJSON         `json:"steps"`
	LeftOut []snapshot.Failure `json:"left_out"`
	Gone    []goneJSON         `json:"gone"`
}

type goneJSON struct {
	Worktree string `json:"worktree"`
	Last     string `json:"last"`
}

func (s historySubject) newHistoryJSON(steps []placedStep, others []*history.History) historyJSON {
	report := historyJSON{Enabled: s.settings.History.Enabled, Steps: []stepJSON{}, LeftOut: orEmpty(s.leftOut()), Gone: []goneJSON{}}
	for _, step := range steps {
		report.Steps = append(report.Steps, newStepJSON(step))
	}
	for _, other := range others {
		if other.Abandoned() {
			report.Gone = append(report.Gone, goneJSON{other.Root(), other.LastID()})
		}
	}
	return report
}

// recentLosses are the discards that the status screen and the report show.
func recentLosses(s *subject) []history.Loss {
	var sessionID string
	if s.session != nil {
		sessionID = s.session.ID
	}
	return history.Losses(s.ws, s.settings.History, sessionID, s.now)
}

func printLosses(out *screen.Screen, losses []history.Loss, now time.Time) {
	label := "Discarded"
	for _, loss := range losses[:min(len(losses), 3)] {
		out.Field(label, "%s, by `%s`, %s", screen.Bad(text.Count(loss.Count, "file")), text.Clip(loss.Summary, 40), text.Ago(loss.Time, now))
		out.Field("", "%s brings back %s", screen.Inline("coco undo "+loss.Undo), text.Paths(loss.Paths(), 3))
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
		list = append(list, discardedJSON{loss.Step, clock.Stamp(loss.Time), loss.Session, loss.Summary, loss.Paths(), "coco undo " + loss.Undo})
	}
	return list
}
