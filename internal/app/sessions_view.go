package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"coco/checks/hatch"
	"coco/internal/app/screen"
	"coco/internal/roster"
	"coco/internal/session"
	"coco/internal/text"
)

const sessionsShown = 25

// printSessions gives each session two lines: who it is, and how it stands.
func printSessions(s *subject, rows []roster.Row, all bool) {
	if len(rows) == 0 {
		if all {
			s.out.Say("No session has been active on this machine in the last week.")
		} else {
			s.out.Say("No session has been active here in the last week. %s looks everywhere.", screen.Inline("coco sessions --all"))
		}
		return
	}
	shown := rows[:min(len(rows), sessionsShown)]
	idWidth := 0
	for _, row := range shown {
		idWidth = max(idWidth, len(session.ShortID(row.ID)))
	}
	const stateWidth = len(session.StoppedOnRed)
	room := s.out.Width - idWidth - stateWidth - len("    ")
	for _, row := range shown {
		task := cmp.Or(text.ClipColumns(row.Task, max(room, 20)), "(no task yet)")
		s.out.Say("%s  %s  %s", screen.Bold(fmt.Sprintf("%-*s", idWidth, session.ShortID(row.ID))), stateTint(row)(fmt.Sprintf("%-*s", stateWidth, row.Standing)), task)
		s.out.Hanging("  ", 2, strings.Join(sessionFacts(s, row, all), ", "))
	}
	more := len(rows) - len(shown)
	if more > 0 {
		s.out.Say("... and %d more; --json lists them all.", more)
	}
}

func stateTint(row roster.Row) func(string) screen.Styled {
	switch {
	case row.Need() != "" || row.Standing == session.StoppedOnRed:
		return screen.Bad
	case row.Standing == session.Asking || row.Standing == session.Gone:
		return screen.Caution
	case row.Standing == session.AtWork:
		return screen.Good
	default:
		return screen.Faint
	}
}

func sessionFacts(s *subject, row roster.Row, all bool) []string {
	where := agentTitle(row.Agent)
	if row.Worktree != "" && (all || row.Worktree != s.ws.Root) {
		where += " in " + text.Path(filepath.Base(row.Worktree))
	}
	if row.Branch != "" {
		where += " on " + row.Branch
	}
	facts := []string{where, fullness(row)}
	// A level's colour would read as a test result.
	if hatch.Level(row.Level).AtLeast(hatch.Yellow) {
		facts = append(facts, "may be stuck or drifting")
	}
	if row.Check.Name != "" {
		facts = append(facts, lastRun(row.Check))
	}
	switch {
	case row.Uncommitted == nil && row.Repository != "":
		facts = append(facts, "uncommitted work unknown")
	case row.Uncommitted != nil && *row.Uncommitted > 0:
		facts = append(facts, text.Count(*row.Uncommitted, "uncommitted file"))
	}
	facts = append(facts, text.Ago(row.LastActive, s.now))
	if row.FromTranscript {
		facts = append(facts, "from its transcript")
	}
	return facts
}

func lastRun(check session.Check) string {
	fact := "`" + text.Clip(check.Name, 30) + "` " + string(check.Verdict())
	if check.Edited {
		fact += " before the last edits"
	}
	return fact
}

func fullness(row roster.Row) string {
	if row.Utilization == 0 {
		return "fullness unknown"
	}
	return text.Percent(row.Utilization) + " full"
}

// printOthersInNeed is the status screen's part about other sessions.
func printOthersInNeed(out *screen.Screen, rows []roster.Row) {
	const most = 3
	label := "Others"
	for _, row := range rows[:min(len(rows), most)] {
		need := row.Need()
		if row.Critical {
			need += " (" + fullness(row) + ")"
		}
		out.FoldedField(screen.Bold, label, session.Name(row.ID, row.Task)+" "+need)
		label = ""
	}
	if len(rows) > most {
		out.Field("", "and %d more", len(rows)-most)
	}
}

type sessionsJSON struct {
	Sessions []sessionRowJSON `json:"sessions"`
}

type sessionRowJSON struct {
	Session        string           `json:"session"`
	Agent          string           `json:"agent"`
	Repository     *string          `json:"repository"`
	Worktree       *string          `json:"worktree"`
	Branch         *string          `json:"branch"`
	Task           *string          `json:"task"`
	State          session.State    `json:"state"`
	Utilization    *float64         `json:"utilization"`
	Level          string           `json:"level"`
	LastActive     time.Time        `json:"last_active"`
	ContextLevel   string           `json:"context_level"`
	Uncommitted    *int             `json:"uncommitted"`
	Needs          *string          `json:"needs"`
	Standing       session.Standing `json:"standing"`
	Check          *statusCheckJSON `json:"check"`
	FromTranscript bool             `json:"from_transcript"`
}

func newSessionsJSON(rows []roster.Row) sessionsJSON {
	list := []sessionRowJSON{}
	for _, row := range rows {
		list = append(list, sessionRowJSON{
			Session: row.ID, Agent: row.Agent, Repository: orNull(row.Repository), Worktree: orNull(row.Worktree), Branch: orNull(row.Branch),
			Task: orNull(row.Task), State: row.State, Utilization: orNull(row.Utilization), Level: row.Level,
			LastActive: row.LastActive.UTC(), ContextLevel: row.Context, Uncommitted: row.Uncommitted, Needs: orNull(row.Need()), FromTranscript: row.FromTranscript,
			Standing: row.Standing, Check: newCheckJSON(row.Check),
		})
	}
	return sessionsJSON{list}
}
