package agent

import (
	"cmp"
	"strconv"
	"strings"
)

// maxWaiting bounds the requests that have no result yet; some never get one.
const maxWaiting = 1024

// joiner puts requests together with their results, and numbers the replies that sent them.
type joiner struct {
	memo    *Memo
	waiting map[string]Part // by the call's id
	running map[string]Call // commands that outlived their call, by process
}

func newJoiner(memo *Memo) *joiner {
	return &joiner{memo: memo, waiting: map[string]Part{}, running: map[string]Call{}}
}

// take returns the call that a part ends, if it does. A result whose request
// was not seen comes back without a tool.
func (j *joiner) take(part Part, row *Row) (call Call, ended bool) {
	part.Time = row.Time
	request, asked := j.waiting[part.ID]
	switch part.Role {
	case Request:
		if !asked {
			j.wait(part, row)
		}
		return Call{}, false
	case Detail:
		if asked {
			request.Kind, request.Paths, request.Duration, request.ByPerson = part.Kind, part.Paths, part.Duration, part.ByPerson
			j.waiting[part.ID] = request
		}
		return Call{}, false
	case Result:
	}
	delete(j.waiting, part.ID)
	j.memo.Answered = true
	if request.Process != "" {
		earlier, known := j.running[request.Process]
		if !known {
			return Call{}, false
		}
		delete(j.running, request.Process)
		request.Call, part.ID, part.Output = earlier, earlier.ID, joinOutput(earlier.Output, part.Output)
	}
	if request.Wraps && part.Tool == "" {
		return Call{}, false
	}
	call = request.EndedBy(part.Call)
	if part.Process != "" {
		if len(j.running) >= maxWaiting {
			clear(j.running)
		}
		j.running[strings.Clone(part.Process)] = call
		return Call{}, false
	}
	if call.Reply == LatestReply {
		call.Reply = j.memo.latestReply()
	}
	return call, true
}

func (j *joiner) wait(request Part, row *Row) {
	if !row.SubAgent {
		request.Reply = j.memo.ask(request.ID, row.Reply)
	}
	if len(j.waiting) >= maxWaiting {
		clear(j.waiting)
	}
	j.waiting[request.ID] = request
}

// joinOutput adds a command's later output to its earlier, and keeps the exit code first.
func joinOutput(earlier, later string) string {
	const kept = 256 << 10
	earlier = earlier[max(len(earlier)-kept, 0):]
	if strings.HasPrefix(later, exitLabel) {
		status, rest, _ := strings.Cut(later, "\n")
		return status + "\n" + earlier + rest
	}
	return earlier + later
}

// EndedBy joins a request with its result.
func (c Call) EndedBy(result Call) Call {
	if result.Tool != "" { // it repeats the call whole
		result.Reply = cmp.Or(c.Reply, result.Reply)
		return result
	}
	c.ID, c.Outcome, c.Output, c.Time = result.ID, result.Outcome, result.Output, result.Time
	c.Chars += result.Chars
	c.Background, c.ByPerson = c.Background || result.Background, c.ByPerson || result.ByPerson
	c.Reason, c.Reasoned, c.Plan, c.Answers = result.Reason, result.Reasoned, result.Plan, c.withQuestions(result.Answers)
	if result.Todos != nil {
		c.Todos = result.Todos
	}
	if c.Outcome != Succeeded {
		c.Todos, c.ReplacesTodos, c.Background = nil, false, false
	}
	return c
}

// ask notes a request, and returns the name of the reply that sent it.
func (m *Memo) ask(id, reply string) string {
	key := Digest(reply)
	if len(m.Asked) == 0 || key != m.AskedBy || (reply == "" && m.Answered) {
		m.Replies++
		m.Asked, m.AskedBy, m.AskedIn, m.Claimed = nil, key, m.Replies, 0
	}
	m.Asked, m.Answered = remember(m.Asked, Digest(id), maxCalls), false
	return m.latestReply()
}

func (m *Memo) latestReply() string {
	if len(m.Asked) == 0 {
		return ""
	}
	return strconv.Itoa(m.AskedIn)
}
