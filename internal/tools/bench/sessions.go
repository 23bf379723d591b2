package main

import "fmt"

// withState gives a process one of several state folders.
func (l *lab) withState(name string, p process) process {
	p.env = []string{"COCO_STATE_DIR=" + l.path("state-"+name)}
	return p
}

// startCases time a session's start beside few and many stored ones.
func startCases(l *lab) []*benchCase {
	var cases []*benchCase
	for _, stored := range []int{30, 3000} {
		name := fmt.Sprint("stored-", stored)
		repository, count := l.repository(name, 10), 0
		next := func(event, fields string) process {
			count++
			s := &playedSession{lab: l, repository: repository, id: fmt.Sprint(name, "-", count)}
			return l.withState(name, s.event(event, fields))
		}
		for range stored {
			l.time(next("UserPromptSubmit", `"prompt":"Fix the rounding bug in the invoice total."`))
		}
		cases = append(cases, &benchCase{
			name:    fmt.Sprintf("a start, with %d stored sessions", stored),
			prepare: func() process { return next("SessionStart", `"source":"startup"`) },
		})
	}
	return cases
}

// listCases time the list of 50 sessions in ten repositories, each with an uncommitted edit.
func listCases(l *lab) []*benchCase {
	for number := range 10 {
		repository := l.repository(fmt.Sprint("listed-", number), 100)
		for file := range 5 {
			s := &playedSession{lab: l, repository: repository, id: fmt.Sprint(repository, "-", file), tokens: 20_000}
			l.time(l.withState("listed", s.event("UserPromptSubmit", `"prompt":"Fix the rounding bug in the invoice total."`)))
			for range 10 {
				l.time(l.withState("listed", s.shell(600)))
			}
			l.time(l.withState("listed", s.edit(file, 1200)))
		}
	}
	return []*benchCase{{name: "coco sessions --all, 50 sessions", expect: "and 25 more", prepare: func() process {
		return l.withState("listed", process{dir: l.dir, args: []string{l.coco, "sessions", "--all"}})
	}}}
}

func sessionCases(l *lab) []*benchCase { return append(startCases(l), listCases(l)...) }
