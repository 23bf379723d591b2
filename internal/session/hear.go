package session

import (
	"slices"
	"strings"
	"time"

	"coco/internal/agent"
	"coco/internal/prompt"
	"coco/internal/text"
)

// Remark is something that the agent wrote in the latest turn.
type Remark struct {
	Text  string `json:"text"`
	Calls int    `json:"calls,omitempty"` // the session's calls before it
}

// voice is kept apart from the talk, as the agent speaks between many of its calls.
type voice struct {
	Remarks []Remark `json:"remarks,omitempty"`
}

const voiceSection Section[voice] = "voice"

// Remarks returns the agent's last few messages in the latest turn, oldest first.
func (r *Record) Remarks() []Remark { return voiceSection.Of(r).Remarks }

// hear takes in the conversation's side of a main agent's event, after the counters have.
func (r *Record) hear(event agent.Event, now time.Time) {
	switch event.Kind {
	case agent.Prompt:
		if typed := prompt.Read(event.Prompt); !event.Machine && !typed.Machine {
			r.beginTurn(typed, event.PromptID, now)
		}
	case agent.Said:
		r.remark(event.Answer, r.callsBefore(event.Time))
	case agent.TurnEnd:
		if event.Cutoff != "" {
			r.endTurn(Ending(event.Cutoff)) // its text is the client's, not the agent's
			return
		}
		r.remark(event.Answer, r.Calls)
		r.endTurn(Answered)
	case agent.Interrupt:
		r.hearCalls(event.Calls)
		r.endTurn(Interrupted)
	case agent.AfterTool:
		r.hearCalls(event.Calls)
	case agent.Withdrawn:
		r.withdraw(event.PromptID)
	default:
	}
}

// Recall takes in the prompts from before coco first saw the session, as when
// it was forked, or coco was installed in the middle of it.
func (r *Record) Recall(prompts []string) {
	for _, raw := range prompts {
		if typed := prompt.Read(raw); !typed.Machine {
			r.Turns++
			r.beginTurn(typed, 0, time.Time{})
			r.endTurn(Unseen)
		}
	}
}

func (r *Record) beginTurn(typed prompt.Prompt, id int, now time.Time) {
	r.takeHanded(typed.Handed)
	talk := r.talk()
	talk.settle(r)
	*voiceSection.Of(r) = voice{}
	turn := Turn{
		Number: r.Turns, Time: now.UTC().Truncate(time.Second), Role: talk.roleOf(typed, now),
		Words: prompt.Excerpt(typed.Words, maxWordsChars), PromptID: id,
	}
	if turn.Role == Opens && r.Inherited && talk.Task().isTakenOver() {
		todosSection.Of(r).setTodosAside()
	}
	if count := len(talk.Turns); count > 0 {
		limit := answeredChars
		if prompt.Length(typed.Words) <= 2*shortReply {
			limit *= 2 // after "fix them all", the message is the request
		}
		talk.Turns[count-1].Said = typed.Answered(talk.Turns[count-1].Said, limit)
	}
	talk.Turns = append(talk.Turns, turn)
	talk.addRulesOf(typed, turn.Number)
	if plan := typed.Plan(); plan != "" {
		talk.addPlan(agent.ApprovedPlan{Text: plan}, turn.Number)
	}
	talk.shrink()
}

// callsBefore counts the calls that had ended by a time. A client writes its
// transcript late, so that a quick call is seen before the words that led to it.
func (r *Record) callsBefore(when time.Time) int {
	count := r.Calls
	for _, call := range r.RecentCalls() {
		if !when.IsZero() && call.Turn == r.Turns && call.Ended > when.UnixMilli() {
			count--
		}
	}
	return count
}

func (r *Record) remark(message string, calls int) {
	message = prompt.Outline(strings.TrimSpace(message), maxSaidChars)
	voice := voiceSection.Of(r)
	// A turn's last message comes both from its hook and from the transcript.
	if message == "" || slices.ContainsFunc(Latest(voice.Remarks, 1), func(last Remark) bool { return last.Text == message }) {
		return
	}
	if count := len(voice.Remarks); count > 0 {
		voice.Remarks[count-1].Text = prompt.Outline(voice.Remarks[count-1].Text, maxRemarkChars)
	}
	voice.Remarks = append(voice.Remarks, Remark{message, calls})
	if len(voice.Remarks) > maxRemarks {
		// The longest of the older ones is most likely the turn's findings or its plan.
		drop := 0
		if len(voice.Remarks[0].Text) > len(voice.Remarks[1].Text) {
			drop = 1
		}
		voice.Remarks = slices.Delete(voice.Remarks, drop, drop+1)
	}
}

func (r *Record) endTurn(ending Ending) {
	talk := r.talk()
	talk.settle(r)
	if len(talk.Turns) == 0 {
		return
	}
	turn := &talk.Turns[len(talk.Turns)-1]
	turn.Ending = ending
	if ending != Answered || turn.Did != (Tally{}) || turn.Number == 0 || turn.Said == "" {
		return
	}
	// Only now is it known that the prompt led to no work.
	typed := prompt.Read(turn.Words)
	if typed.IsRuleBy(turn.Said) && len(typed.Rules()) == 0 {
		talk.addRule(Rule{Text: text.Line(turn.Words), Firm: true, Turn: turn.Number})
		turn.Role = Aside
	} else if turn.Role == Opens && !typed.IsCommand() && prompt.Length(turn.Words) <= fewWords && prompt.Length(turn.Said) <= 30 {
		turn.Role = Aside // a greeting, in whatever language
	}
}

func (r *Record) hearCalls(calls []agent.Call) {
	for _, call := range calls {
		if call.Plan != (agent.ApprovedPlan{}) {
			r.talk().addPlan(call.Plan, r.Turns)
		}
		for _, answer := range call.Answers {
			r.talk().addAnswer(Answer{Question: answer.Question, Words: answer.Answer, Turn: r.Turns})
		}
		if call.Reason != "" {
			r.talk().addAnswer(Answer{Refused: call.Tool, Words: call.Reason, Turn: r.Turns})
		}
	}
}

// withdraw forgets a prompt that never reached the model, or one that was rewound.
func (r *Record) withdraw(id int) {
	talk := r.talk()
	talk.settle(r)
	at := slices.IndexFunc(talk.Turns, func(turn Turn) bool { return turn.PromptID == id })
	if id == 0 || at < 0 {
		return
	}
	if at == len(talk.Turns)-1 {
		*voiceSection.Of(r) = voice{}
	}
	number := talk.Turns[at].Number
	talk.Turns = slices.Delete(talk.Turns, at, at+1)
	talk.Rules = slices.DeleteFunc(talk.Rules, func(rule Rule) bool { return rule.Turn == number })
	talk.Plans = slices.DeleteFunc(talk.Plans, func(plan Plan) bool { return plan.Turn == number })
	talk.Answers = slices.DeleteFunc(talk.Answers, func(answer Answer) bool { return answer.Turn == number })
	if talk.Correction.After > talk.Dropped+at {
		talk.Correction.After--
	}
	talk.rejudge(at)
}
