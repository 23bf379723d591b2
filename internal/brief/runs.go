package brief

import (
	"slices"
	"strings"

	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
)

// checks returns the last run of each test or build, less the failures that later work has overtaken.
func (b *Brief) checks() []session.Check {
	var kept []session.Check
	reds := session.RedChecks(b.story.Work.Checks)
	for _, check := range b.story.Work.Checks {
		isLeftBehind := check.Edited && b.task.IsEarlier(check.Turn, false)
		if !check.Failed || (slices.Contains(reds, check) && !isLeftBehind) {
			kept = append(kept, check)
		}
	}
	return kept
}

// failures returns the other commands that failed, unless files have changed or the work has moved on since.
func (b *Brief) failures() []session.Failure {
	return slices.DeleteFunc(slices.Clone(b.story.Work.Failing), func(failure session.Failure) bool {
		isRecent := slices.ContainsFunc(b.steps, func(step session.Call) bool {
			return step.Failed && !b.task.IsEarlier(step.Turn, false) && strings.Contains(step.Label, strings.TrimSuffix(text.Clip(failure.Command, 60), "…"))
		})
		return failure.Edited || (len(b.steps) > 0 && !isRecent)
	})
}

func (b *Brief) addAttempts(l *layout) {
	stretch := b.story.Work.Stuck
	if stretch.Sign == "" {
		return
	}
	l.section("Tried without success")
	l.add(item{rank: vital, label: "The work was stuck: ", words: stretch.Describe() + ".", short: 200})
	for _, line := range stretch.Lines() {
		l.line(important, line, 260)
	}
}

func (b *Brief) addRuns(l *layout) {
	l.section("Tests and builds, as last run")
	checks := session.Latest(b.checks(), 6)
	for i, check := range checks {
		if i < len(checks)-3 && check.Edited && (!check.Failed || b.task.IsEarlier(check.Turn, false)) {
			continue
		}
		command := check.Command
		if len(command) > 100 {
			command = check.Name // the rest is a script round it
		}
		entry := "`" + onOneLine(secret.Shown(command), 140) + "` " + describeCheck(check)
		isLatest := i >= len(checks)-2
		switch {
		case check.Failed && isLatest:
			l.line(vital, entry+": "+check.Gist, 420)
		case check.Failed:
			l.line(useful, entry+": "+check.Gist, 300)
		case isLatest:
			l.line(important, entry, 220)
		default:
			l.line(useful, entry, 220)
		}
	}
	l.section("Other commands that failed on their last run")
	for _, failure := range session.Latest(b.failures(), 2) {
		l.line(useful, "`"+onOneLine(secret.Shown(failure.Command), 140)+"`: "+failure.Output, 300)
	}
}

func describeCheck(check session.Check) string {
	return string(check.Verdict()) + " (" + sinceRun(check) + ")"
}

func sinceRun(check session.Check) string {
	if check.Edited {
		return "files were edited since"
	}
	return "no file has changed since"
}
