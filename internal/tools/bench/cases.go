package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/tidwall/gjson"
)

const trackedFiles = 500

// busySession has read 500 files, in a repository of its own.
func (l *lab) busySession(id string) *playedSession {
	s := l.session(l.repository("repo-"+id, trackedFiles), id)
	for number := range trackedFiles {
		s.send(s.read(number))
	}
	return s
}

func hookCases(l *lab) []*benchCase {
	s, long, late := l.busySession("busy"), l.busySession("long"), l.busySession("late")
	long.growTo(200)
	// BENCH_CALLS=100000 takes about five minutes to get there.
	calls, err := strconv.Atoi(os.Getenv("BENCH_CALLS"))
	if err != nil {
		calls = 3000
	}
	for late.calls < calls {
		late.send(late.shell(600))
	}
	large := l.busySession("large")
	cases := []*benchCase{
		{name: "after a command that only looks", quiet: true, prepare: func() process { return s.shell(600) }},
		{name: "after a test run, which may write", quiet: true, prepare: func() process { return s.command("go test", 600) }},
		{name: "after a read", quiet: true, prepare: func() process { return s.read(s.calls % trackedFiles) }},
		{name: "after an edit", prepare: func() process { return s.edit(s.calls%20, 1200) }},
		{name: "a look, 200 MB transcript", quiet: true, prepare: func() process { return long.shell(600) }},
		{name: fmt.Sprintf("a look, after %d calls", calls), quiet: true, prepare: func() process { return late.shell(600) }},
		{name: "edit with a 1 MB payload", prepare: func() process { return large.edit(large.calls%20, 1e6) }},
		{name: "a look, 2 MB transcript line", prepare: func() process { return large.shell(2e6) }},
		{name: "the batch event that follows a call", quiet: true, prepare: func() process {
			s.send(s.shell(600))
			return s.event("PostToolBatch", `"tool_calls":[{"tool_use_id":"toolu_`+strconv.Itoa(s.calls)+`","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"`+filler(600)+`"}]`)
		}},
		{name: "a look, through the installed entry", quiet: true, prepare: func() process {
			p := s.shell(600)
			p.args = []string{"/bin/sh", "-c", l.installedEntry(s.repository)}
			return p
		}},
	}
	if _, err := exec.LookPath("jq"); err == nil {
		cases = append(cases, &benchCase{name: "for comparison: a `tail | jq` hook", expect: "2", prepare: func() process {
			p := s.event("PostToolUse", `"tool_name":"Bash"`)
			p.args = []string{"/bin/sh", "-c", `tail -n 20 "$(jq -r .transcript_path)" | jq -s 'map(.message.usage // empty) | last | add'`}
			return p
		}})
	}
	return cases
}

func (l *lab) installedEntry(repository string) string {
	settings := must(os.ReadFile(l.path(repository + "/.claude/settings.local.json")))
	return gjson.GetBytes(settings, "hooks.PostToolUse.0.hooks.0.command").Str
}

func gitCases(l *lab) []*benchCase {
	small, large := l.repository("repo-1k", 1000), l.repository("repo-10k", 10_000)
	l.dirty(small)
	l.run(small, "git", "add", "src")
	l.dirty(large)
	command := func(repository string, args ...string) func() process {
		return func() process { return process{dir: l.path(repository), args: append([]string{l.coco}, args...)} }
	}
	return []*benchCase{
		{name: "pre-commit, 1,000 files", prepare: command(small, "hook", "git", "pre-commit")},
		{name: "critical crossing, 10,000 files", expect: "Recovery recommendation:", prepare: l.crossing(large)},
		{name: "coco recover (the matrix), 10,000 files", expect: "12 files", prepare: command(large, "recover")},
		{name: "coco checkpoint, 10,000 files", expect: "napshot", prepare: command(large, "checkpoint")},
	}
}

// crossing prepares a new session's call that passes the critical threshold.
func (l *lab) crossing(repository string) func() process {
	count := 0
	return func() process {
		count++
		s := l.session(repository, fmt.Sprint(repository, "-", count))
		s.tokens = 300_000
		return s.shell(600)
	}
}

func hugeCases(l *lab) []*benchCase {
	repository := l.repository("repo-100k", 100_000)
	l.dirty(repository)
	return []*benchCase{{name: "critical crossing, 100,000 files", expect: "CRITICAL", prepare: l.crossing(repository)}, firstLookCase(l, repository)}
}

func timelineCases(l *lab) []*benchCase {
	s := &playedSession{lab: l, repository: "repo", id: "whole", tokens: 20_000}
	s.growTo(200)
	command := func(args ...string) func() process {
		return func() process {
			return process{dir: l.dir, args: append(append([]string{l.coco}, args...), s.transcript())}
		}
	}
	return []*benchCase{
		{name: "coco report, 200 MB", expect: "Files changed", prepare: command("report")},
		{name: "coco timeline, 200 MB", expect: "Bash", prepare: command("timeline")},
		{name: "coco health --transcript, 200 MB", expect: "400,000", prepare: command("health", "--transcript")},
	}
}
