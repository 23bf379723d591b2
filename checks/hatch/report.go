package hatch

import (
	"slices"
	"time"

	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/text"
)

// Report is an assessment with what to do about it.
type Report struct {
	Assessment
	Poisoning Poisoning
	Actions   []string
	Questions []Question
	SubAgents SubAgents
	// Previous is the last assessment that was remembered, if any.
	Previous *Past
}

// Past is what is kept of an assessment.
type Past struct {
	Time     time.Time `json:"time"`
	Level    Level     `json:"level"`
	Degraded []string  `json:"degraded"`
}

const pastSection session.Section[Past] = "hatch.past"

// SubAgents is the session's fan-out, in hatch3r's terms.
type SubAgents struct {
	Count         int    `json:"count"`
	Rationale     string `json:"rationale"`
	TaskStructure string `json:"task_structure"`
}

// Report assesses the session in full.
func (s Subject) Report(answers Answers) Report {
	recorded := s.notes()
	report := Report{Assessment: s.Assess(answers), SubAgents: s.subAgents()}
	task := s.task(recorded, answers.Task)
	report.Poisoning = s.poisoning(recorded, answers.Contradictions)
	report.Actions = s.actions(report.Level, task, answers)
	report.Questions = questions(report.Level, task, answers)
	past := *pastSection.Of(s.Session)
	if past.Level != "" {
		report.Previous = &past
	}
	return report
}

// Remember keeps an assessment for the next report to compare with.
func Remember(state *session.Record, a Assessment, now time.Time) {
	*pastSection.Of(state) = Past{now, a.Level, append([]string{}, a.Degraded()...)}
}

// Verified reports whether a correction has worked: the level has fallen, to
// Green or Yellow. applies is false when the last assessment called for none.
func (r Report) Verified() (verified, applies bool) {
	if r.Previous == nil || !r.Previous.Level.AtLeast(Yellow) || r.Level == Unknown {
		return false, false
	}
	return !r.Level.AtLeast(r.Previous.Level) && !r.Level.AtLeast(Orange), true
}

// Changes names the checks that have recovered, and those that have degraded,
// since the last assessment.
func (r Report) Changes() (recovered, worsened []string) {
	for _, check := range r.Checks {
		was := r.Previous != nil && slices.Contains(r.Previous.Degraded, check.Name)
		switch {
		case was && check.Status == Healthy:
			recovered = append(recovered, check.Name)
		case !was && check.Status == Degraded:
			worsened = append(worsened, check.Name)
		}
	}
	return recovered, worsened
}

// task is what the session is for, in the user's words; "" if nobody has said.
func (s Subject) task(recorded notes.SessionState, given string) string {
	for _, task := range []string{given, s.Session.Task(), recorded.Task} {
		if text.Line(task) != "" {
			return task
		}
	}
	return ""
}

func (s Subject) subAgents() SubAgents {
	started := s.Session.Delegations()
	count := started.Started
	switch {
	case count == 0:
		return SubAgents{0, "No sub-agent was seen to start in this session.", "sequential"}
	case started.SideBySide == 0:
		return SubAgents{count, "The session started its sub-agents one at a time.", "sequential"}
	case started.SideBySide == count-1:
		return SubAgents{count, "The session started its sub-agents together.", "parallelizable"}
	default:
		return SubAgents{count, "The session started some sub-agents together and some apart.", "mixed"}
	}
}
