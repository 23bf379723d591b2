package main

import (
	"fmt"
	"strings"
)

// briefCases are the hooks that keep or hand on the conversation, late in a long one.
func briefCases(l *lab) []*benchCase {
	s := l.session(l.repository("repo-talk", 50), "talk")
	turns := 0
	answer := func() process {
		return s.event("Stop", `"last_assistant_message":"`+strings.Repeat(`The total is now rounded once, at the end.\n`, 40)+`"`)
	}
	prompt := func() process {
		turns++
		return s.event("UserPromptSubmit", fmt.Sprintf(`"prompt":"Fix the rounding in report %d, and add a test that shows the totals in cents."`, turns))
	}
	for range 300 {
		s.send(answer())
		s.send(prompt())
		s.send(s.edit(turns%20, 1200))
	}
	return []*benchCase{
		{name: "after a shell command, 300 turns in", prepare: func() process { return s.shell(600) }},
		{name: "a prompt, 300 turns in", prepare: func() process { s.send(answer()); return prompt() }},
		{name: "the end of a turn, 300 turns in", prepare: answer},
		{name: "the brief after a compaction", expect: "## Task", prepare: func() process {
			s.send(s.shell(600))
			return s.event("SessionStart", `"source":"compact"`)
		}},
	}
}
