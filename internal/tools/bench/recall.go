package main

import (
	"fmt"
	"strings"
)

// pastSessions fills a Claude Code folder with the transcripts of one project, and returns its path.
// One message in the middle of the first session is about the tide gauge.
func (l *lab) pastSessions(sessions, megabytesEach int) string {
	const callsInTurn = 12
	folder := fmt.Sprintf("claude-%d-%d", sessions, megabytesEach)
	for number := range sessions {
		s := &playedSession{lab: l, repository: "recalled", id: fmt.Sprint("past-", number), tokens: 20_000}
		var rows strings.Builder
		isPlanted := number > 0
		for turn := 0; rows.Len() < megabytesEach*1e6; turn++ {
			rows.WriteString(s.message("user", fmt.Sprintf("Fix the rounding of invoice %d-%d, and keep the public API unchanged.", number, turn)))
			for range callsInTurn {
				rows.WriteString(s.exchange(4000))
			}
			rows.WriteString(s.message("assistant", strings.Repeat(fmt.Sprintf("The total of invoice %d-%d now keeps its cents. ", number, turn), 20)))
			if !isPlanted && rows.Len() > megabytesEach*1e6/2 {
				rows.WriteString(s.message("assistant", "The tide gauge listens on port 7412."))
				isPlanted = true
			}
		}
		l.write(folder+"/projects/recalled/"+s.id+".jsonl", rows.String())
	}
	return l.path(folder)
}

// message is the row of a prompt, or of the agent's words.
func (s *playedSession) message(role, words string) string {
	return fmt.Sprintf(`{"type":%q,"message":{"role":%[1]q,"content":[{"type":"text","text":%q}]},"timestamp":"2026-03-10T12:00:00.000Z","cwd":%q,"sessionId":%q}`+"\n",
		role, words, s.lab.path(s.repository), s.id)
}

func recallCases(l *lab) []*benchCase {
	l.run(".", "git", "init", "-q", "recalled")
	search := func(name, folder, words, expect string) *benchCase {
		return &benchCase{name: name, expect: expect, prepare: func() process {
			args := append([]string{l.coco, "recall"}, strings.Fields(words)...)
			return process{dir: l.path("recalled"), args: args, env: []string{"CLAUDE_CONFIG_DIR=" + folder}}
		}}
	}
	usual := l.pastSessions(50, 4)
	return []*benchCase{
		search("100 MB in 25 sessions", l.pastSessions(25, 4), "gauge port", "7412"),
		search("200 MB in 50 sessions", usual, "gauge port", "7412"),
		search("400 MB in 100 sessions", l.pastSessions(100, 4), "gauge port", "7412"),
		search("200 MB in one session", l.pastSessions(1, 200), "gauge port", "7412"),
		search("200 MB, words that every message holds", usual, "invoice total test", "8 passages"),
	}
}
