package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tidwall/gjson"
)

// historyCases time all the hooks round a command that writes, against `git status` in the same work tree.
func historyCases(l *lab) []*benchCase {
	repository := l.repository("history-10k", 10_000)
	l.dirty(repository)
	s := l.session(repository, repository)
	status := &benchCase{name: "git status", expect: "new1.go", prepare: func() process {
		return process{dir: l.path(repository), args: []string{"git", "status"}}
	}}
	cases := []*benchCase{status}
	around := func(name string, call func() toolCall) {
		c := &benchCase{name: name, quiet: true, prepare: func() process { return s.through(call()) }}
		c.note = func() string {
			l.wantEveryCallSeen(repository)
			return fmt.Sprintf("%.2f × git status", c.percentile(0.5)/status.percentile(0.5))
		}
		cases = append(cases, c)
	}
	around("sed -i on one file", s.sedding)
	around("a script that changes a file", s.changing)
	around("a script that makes a file", func() toolCall {
		name := fmt.Sprintf("src/p001/made%d.go", s.calls)
		return shellCall("./generate "+name, func() { l.write(repository+"/"+name, sourceText(s.calls)) })
	})
	around("a script that changes nothing", func() toolCall { return shellCall(fmt.Sprint("./report ", s.calls), nil) })
	around("a script that changes and stages a file", func() toolCall {
		number := 100 + s.calls%500
		return shellCall("./fix-and-add "+sourceFile(number), func() {
			s.change(number)()
			l.run(repository, "git", "add", sourceFile(number))
		})
	})
	around("a command that commits", func() toolCall {
		number := 600 + s.calls%500
		s.change(number)()
		return shellCall(fmt.Sprintf("git commit -qm 'Change %d' %s", s.calls, sourceFile(number)), func() {
			l.run(repository, "git", "commit", "-qm", "Change", sourceFile(number))
		})
	})
	around("an edit", func() toolCall { return editCall(s) })
	return cases
}

// wantEveryCallSeen ends a run in which looks were skipped, since that would flatter the times.
func (l *lab) wantEveryCallSeen(repository string) {
	_, listing := l.time(process{dir: l.path(repository), args: []string{l.coco, "history", "--json"}})
	made := must(filepath.Glob(l.path(repository + "/src/p001/made*")))
	steps := gjson.Get(listing, `steps.#(summary%"./generate *")#|#`).Int()
	if int(steps) != len(made) {
		panic(fmt.Sprintf("history has a step for %d of %d commands; the machine is too busy", steps, len(made)))
	}
}

// sedding spells out the one file that it can change, which a script does not.
func (s *playedSession) sedding() toolCall {
	return shellCall(fmt.Sprintf("sed -i s/a/b%d/ %s", s.calls, sourceFile(s.calls%20)), s.change(s.calls%20))
}

func (s *playedSession) changing() toolCall {
	return shellCall(fmt.Sprintf("./fix %d %s", s.calls, sourceFile(s.calls%20)), s.change(s.calls%20))
}

// stepCases compare a young history with an old one. BENCH_STEPS sets its age.
func stepCases(l *lab) []*benchCase {
	steps, err := strconv.Atoi(os.Getenv("BENCH_STEPS"))
	if err != nil {
		steps = 5000
	}
	young := l.session(l.repository("history-young", trackedFiles), "history-young")
	old := l.session(l.repository("history-old", trackedFiles), "history-old")
	var growth []int64 // of each fifth of the steps
	for range 5 {
		before := l.historyBytes()
		for range steps / 5 {
			old.send(old.through(old.changing()))
		}
		growth = append(growth, (l.historyBytes()-before)/int64(steps/5))
	}
	return []*benchCase{
		{
			name: "a step in a new history", prepare: func() process { return young.through(young.changing()) },
			note: func() string { return fmt.Sprintf("%d bytes a step in the old one's first fifth", growth[0]) },
		},
		{
			name: fmt.Sprintf("a step after %d steps", steps), prepare: func() process { return old.through(old.changing()) },
			note: func() string { return fmt.Sprintf("%d bytes a step in its last fifth", growth[4]) },
		},
	}
}

func (l *lab) historyBytes() (total int64) {
	for _, dir := range must(filepath.Glob(l.path("home/.local/state/coco/repositories/*/trees/*/history"))) {
		check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				total += must(entry.Info()).Size()
			}
			return err
		}))
	}
	return total
}
