package main

import "fmt"

func (l *lab) cocoIn(repository string, args ...string) process {
	return process{dir: l.path(repository), args: append([]string{l.coco}, args...)}
}

func checkpointCases(l *lab) []*benchCase {
	repository := l.repository("repo-checkpoint", 10_000)
	l.dirty(repository)
	edits := 0
	return []*benchCase{
		{name: "git status", expect: "new1.go", prepare: func() process {
			return process{dir: l.path(repository), args: []string{"git", "status"}}
		}},
		{name: "coco checkpoint, after an edit", expect: "12 uncommitted files", prepare: func() process {
			edits++
			l.write(repository+"/src/new1.go", sourceText(-edits))
			return l.cocoIn(repository, "checkpoint")
		}},
		{name: "coco checkpoint, nothing changed", expect: "12 uncommitted files", prepare: func() process {
			l.time(l.cocoIn(repository, "checkpoint"))
			return l.cocoIn(repository, "checkpoint")
		}},
	}
}

// undoCases commits the 5,000 files that the guard lets through, and takes that back.
func undoCases(l *lab) []*benchCase {
	repository := l.repository("repo-undo", 100)
	for number := range 30_000 {
		l.write(fmt.Sprintf("%s/node_modules/package-%d/lib/module-%d.js", repository, number/20, number%20), fmt.Sprintln(number))
	}
	commit, undo := l.cocoIn(repository, "recover", "commit", "--include", "node_modules"), l.cocoIn(repository, "recover", "undo")
	committed := false
	// The cases run in any order, and each needs the other to have run last.
	after := func(other, timed process, commits bool) func() process {
		return func() process {
			if committed == commits {
				l.time(other)
			}
			committed = commits
			return timed
		}
	}
	return []*benchCase{
		{name: "coco recover commit", expect: "Committed 30,00", prepare: after(undo, commit, true)},
		{name: "coco recover undo", expect: "Undid commit", prepare: after(commit, undo, false)},
	}
}
