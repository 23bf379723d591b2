package brief

import (
	"slices"

	"coco/internal/prompt"
	"coco/internal/session"
	"coco/internal/text"
)

// addEarlier gives the requests before the task a line each. The last also has
// the agent's answer, which a new request often builds on.
func (b *Brief) addEarlier(l *layout) {
	const offered = 15
	l.section("Earlier requests, before this task, oldest first")
	turns := withoutRetries(slices.DeleteFunc(slices.Clone(b.task.Before), session.Turn.IsAside))
	if count := len(turns); count > 0 && isRetried(turns[count-1], b.task.Request) {
		turns = turns[:count-1]
	}
	if len(turns) == 0 {
		return
	}
	last := turns[len(turns)-1]
	turns = requestsAmong(turns)
	l.omit(b.story.Talk.Dropped + max(len(turns)-offered, 0))
	var first session.Turn // it often names the larger effort
	if at := slices.IndexFunc(turns, session.Turn.BeganWork); at >= 0 {
		first = turns[at]
	}
	turns = session.Latest(turns, offered)
	if first.Words != "" && !slices.Contains(turns, first) {
		turns[0] = first
	}
	for i, turn := range turns {
		entry := item{rank: background, label: "- Earlier: ", words: wordsOf(turn), short: 120, long: 240, cut: opening}
		switch {
		case turn == first || i >= len(turns)-2:
			entry.rank, entry.short, entry.long = important, 200, 400
		case i >= len(turns)-5:
			entry.rank = useful
		}
		l.add(entry)
	}
	answer := item{rank: useful, label: saidLabel(last), words: last.Said, short: 300, long: 500, cut: prompt.Read(b.task.Request).Answered}
	if len(b.task.Turns) == 1 {
		answer.rank, answer.short, answer.long = important, 400, 800
		if prompt.Length(b.task.Request) <= shortWords {
			answer.rank, answer.long = vital, 1200
		}
	}
	l.add(answer)
}

// requestsAmong keeps the turns that opened a task, each once, and of the last few any that says something.
func requestsAmong(turns []session.Turn) []session.Turn {
	const lastFew = 4
	var kept []session.Turn
	for i, turn := range turns {
		fromEnd := len(turns) - i
		isRepeated := slices.ContainsFunc(turns[i+1:], func(later session.Turn) bool { return later.Words == turn.Words })
		saysSomething := turn.Role == session.Opens || (fromEnd <= lastFew && prompt.Length(turn.Words) > 4)
		if fromEnd == 1 || (saysSomething && !isRepeated) {
			kept = append(kept, turn)
		}
	}
	return kept
}

// opening is the start of what the person wrote in a request, on one line.
func opening(words string, limit int) string {
	return text.ClipWords(prompt.Read(words).Opening(), limit)
}
