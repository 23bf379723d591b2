package recall

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"coco/internal/agent"
	"coco/internal/prompt"
	"coco/internal/secret"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/userfile"
)

var errForeign = errors.New("it is damaged, or no transcript")

// reader turns one session into messages, and offers them to a shortlist.
type reader struct {
	source *source
	found  *shortlist

	origin
	originOf  map[int]origin // by the id of every prompt, also of those that no person typed
	withdrawn map[int]bool   // by a prompt's id
	// asked are the terms in the turn's prompt, and said is the agent's latest message.
	asked      termSet
	said       string
	sawResults bool
}

// readSession returns the damage that it read past.
func readSession(from *source, found *shortlist) (faults []error) {
	r := &reader{source: from, found: found, originOf: map[int]origin{}, withdrawn: map[int]bool{}}
	if len(from.files) == 0 {
		r.takeTalk(from.record.Talk())
	} else {
		faults = r.replay()
	}
	if from.record != nil && !r.sawResults {
		r.takeLatestCalls(from.record)
	}
	return faults
}

func (r *reader) replay() (faults []error) {
	replayer := agent.NewReplayer([]agent.Adapter{r.source.files[0].Adapter}, func(_ agent.Adapter, event agent.Event) { r.take(event) })
	for _, file := range r.source.files {
		if err := replayFile(replayer, file.path); err != nil {
			faults = append(faults, fmt.Errorf("%s was searched only in part: %w", text.Path(file.path), err))
		}
	}
	replayer.Finish()
	for _, call := range replayer.Unfinished() {
		r.origin, r.asked = r.originOf[call.PromptID], 0
		r.takeCall(call)
	}
	return faults
}

func replayFile(replayer *agent.Replayer, path string) error {
	file, err := userfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	streamed, err := replayer.Read(file)
	switch {
	case err != nil:
		return err
	case streamed.Damaged > 0:
		return fmt.Errorf("it has %s of broken JSON", text.Count(streamed.Damaged, "line"))
	case streamed.Skipped > 0:
		return fmt.Errorf("it has %s over 64 MiB", text.Count(streamed.Skipped, "line"))
	case streamed.Cut:
		return errors.New("it is cut off, or still being written")
	}
	return nil
}

func (r *reader) take(event agent.Event) {
	switch event.Kind {
	case agent.Prompt:
		r.beginTurn(event)
	case agent.Withdrawn:
		// All that followed it goes too, as an answer repeats what was asked.
		r.withdrawn[event.PromptID], r.said = true, ""
		r.found.drop(event.PromptID)
	case agent.Said, agent.TurnEnd:
		if event.Cutoff == "" { // otherwise the words are the client's
			r.takeAnswer(event.Answer, event.Time, event.Kind == agent.TurnEnd)
		}
	case agent.AfterTool:
		for _, call := range event.Calls {
			r.sawResults = r.sawResults || call.Output != ""
			r.takeCall(call)
		}
	default:
	}
}

func (r *reader) beginTurn(event agent.Event) {
	if !event.Machine {
		r.promptID = event.PromptID
		if typed := prompt.Read(event.Prompt); !typed.Machine {
			r.turn++
			r.takePrompt(typed, event.Time)
		}
	}
	r.originOf[event.PromptID] = r.origin
}

func (r *reader) takePrompt(typed prompt.Prompt, when time.Time) {
	const shortReply, closing = 200, 400 // bytes
	if typed.OwnCommand() {
		r.asked = 0
		return
	}
	words := message{who: User, time: when, text: secret.InReply(r.said, typed.Words)}
	if plan := typed.Plan(); plan != "" {
		words.who, words.text = Agent, plan
	}
	if len(words.text) <= shortReply && prompt.Asks(r.said) { // "7412" means something only after "Which port?"
		words.context, words.isReply = r.found.terms.in(r.said[max(len(r.said)-closing, 0):]), true
	}
	r.asked, r.said = r.offer(words), ""
}

func (r *reader) takeAnswer(answer string, when time.Time, endsTurn bool) {
	r.offer(message{who: Agent, time: when, text: answer, context: r.asked, isReply: endsTurn})
	r.said = answer
}

func (r *reader) takeCall(call agent.Call) {
	for _, answer := range call.Answers {
		r.takeChoice(answer.Question, answer.Answer, call.Time)
	}
	r.offer(message{who: User, time: call.Time, text: call.Reason, lead: "On refusing a call of " + call.Tool + ":"})
	r.offer(message{who: Agent, time: call.Time, text: call.Plan.Text, context: r.asked})
	if call.Outcome == agent.Refused || call.Outcome == agent.Cancelled || isSearch(call.Command) {
		return
	}
	label := cmp.Or(secret.UnrecordedCommand(call.Command), strings.TrimSpace(call.Tool+" "+strings.Join(call.Paths, " ")))
	var described termSet
	if call.Command != "" {
		described = r.found.terms.in(gjson.Get(call.Input, "description").Str)
	}
	switch {
	case r.hasFailed(call):
		r.takeCommand(label, call.Output, described, call.Time)
	case call.Command != "", call.Kind == agent.Edit && call.Outcome == agent.Succeeded:
		r.takeCommand(label, "", described, call.Time)
	case call.Kind == agent.Delegate && !call.Background:
		r.offer(message{who: Agent, time: call.Time, text: call.Output, lead: "A sub-agent's report:"})
	}
}

// takeCommand takes a call, and what it printed if it failed.
func (r *reader) takeCommand(call, failure string, described termSet, when time.Time) {
	named := r.offer(message{who: Command, time: when, text: call, labels: described})
	r.offer(message{who: Error, time: when, text: failure, lead: call, labels: named | described})
}

func (r *reader) takeChoice(question, answer string, when time.Time) {
	r.offer(message{who: User, time: when, text: secret.InReply(question, answer), lead: "Asked: " + question, labels: r.found.terms.in(question)})
}

// isSearch recognises an earlier search, which holds the very words and no answer.
func isSearch(command string) bool { return strings.Contains(command, "coco recall") }

// hasFailed also knows a red test run whose exit status a pipe has hidden. That
// takes a close reading, so it is done only for output that could be a match.
func (r *reader) hasFailed(call agent.Call) bool {
	if call.Outcome == agent.Failed {
		return true
	}
	if call.Command == "" || r.found.terms.in(call.Output) == 0 {
		return false
	}
	return call.Parsed().Result(false, call.Output, "").Failed
}

// takeTalk reads the extracts that coco's own record has of a conversation.
func (r *reader) takeTalk(talk session.Talk) {
	for _, turn := range talk.Own() {
		if turn.Ending == session.Unended && turn.Did == (session.Tally{}) && turn.Said == "" {
			continue // nothing shows that it reached the model
		}
		r.turn = turn.Number
		r.takePrompt(prompt.Read(turn.Words), turn.Time)
		r.takeAnswer(turn.Said, turn.Time, true)
	}
	for _, answer := range talk.Answers {
		if r.turn = answer.Turn; answer.Turn > 0 {
			r.takeChoice(cmp.Or(answer.Question, "to allow a call of "+answer.Refused), answer.Words, time.Time{})
		}
	}
}

// takeLatestCalls is for a session whose transcript holds no results.
func (r *reader) takeLatestCalls(record *session.Record) {
	for _, call := range record.RecentCalls() {
		if isSearch(call.Label) {
			continue
		}
		r.turn = call.Turn
		r.takeCommand(call.Label, call.Line, 0, time.UnixMilli(call.Ended))
	}
}

// offer returns the terms that the message holds.
func (r *reader) offer(m message) termSet {
	if m.text == "" || r.withdrawn[r.promptID] {
		return 0
	}
	m.source, m.origin = r.source, r.origin
	m.text = text.Clean(m.text) // a colour's code would run into the word after it
	return r.found.offer(m)
}
