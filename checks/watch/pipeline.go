package watch

import (
	"slices"
	"strings"
	"time"

	"coco/internal/session"
)

// pipeline follows the points at which CocoPlus stops for the person.
type pipeline struct {
	TurnEnded time.Time `json:"turn_ended,omitzero"` // zero once the person has answered
	Heard     bool      `json:"heard,omitempty"`     // the client passed on the agent's answer
	Asked     question  `json:"asked,omitzero"`
	Stages    int       `json:"stages,omitempty"` // those of flow.json that were complete at the last prompt

	Report surfacedReport `json:"report,omitzero"`
	// WholeAck is the logged line of a `$secondeye acknowledge`. It is withdrawn
	// if the agent goes on to ask about the findings one by one.
	WholeAck string `json:"whole_ack,omitempty"`
}

const pipelineSection session.Section[pipeline] = "watch-pipeline"

func (o *observer) turnEnded(answer string) {
	p := pipelineSection.Of(o.Session)
	p.TurnEnded, p.Heard, p.Asked = o.Now, answer != "", questionIn(answer)
	if p.Asked.Type == TypeAck && p.WholeAck != "" {
		o.revised = append(o.revised, revision{from: p.WholeAck})
	}
	p.WholeAck = ""
	o.noteReport(p)
}

func (o *observer) prompted(typed string) {
	p := pipelineSection.Of(o.Session)
	asked, since := p.Asked, p.TurnEnded
	if !p.Heard {
		asked = o.checkpointInFlow(p)
	}
	p.TurnEnded, p.Heard, p.Asked = time.Time{}, false, question{}
	timed := func(seen Observation) Observation {
		if since.IsZero() {
			return seen
		}
		return seen.Took(o.Now.Sub(since))
	}

	words := strings.Fields(typed)
	isCommand := func(name ...string) bool { return len(words) >= len(name) && slices.Equal(words[:len(name)], name) }
	overrides, reasoned := overridesIn(typed)
	declared := declaredWords(typed)
	switch {
	case isCommand("$pod", "init"):
		o.startAfresh()
	case isCommand("$ship"):
		o.SummaryDue = true
	case isCommand("$secondeye", "acknowledge"):
		o.acknowledged(p, words[2:])
	case overrides > 0:
		for range min(overrides, maxPending) {
			o.add(timed(Observation{Type: typeOverride, Modified: true, Reasoning: reasoned}))
		}
	case declared > 0:
		o.add(timed(Observation{Type: typeDeclaration, Reasoning: true, Words: declared}))
	case asked.Type != "" && len(words) > 0 && !isOtherCommand(words[0]):
		o.add(timed(o.answered(p, asked, ReadReply(typed))))
		o.SummaryDue = asked.Type == typeFull
	}
}

func isOtherCommand(first string) bool {
	return first[0] == '$' || (first[0] == '/' && strings.Count(first, "/") == 1)
}

func (o *observer) answered(p *pipeline, asked question, reply Reply) Observation {
	seen := Observation{Type: asked.Type, Modified: !reply.assents || reply.Reasoned, Reasoning: reply.Reasoned}
	switch asked.Type {
	case TypeAck:
		seen.Finding, seen.Blocking, seen.Report = asked.Finding, asked.Blocking, p.Report.Name
		seen.Modified = !reply.assents || p.Report.hasChanged(o.reportNow(), asked.Finding)
	case typeDeclaration:
		seen.Modified, seen.Words = false, reply.Words
	case typeFull, typeMandatory:
		seen.Words = reply.Words
	}
	return seen
}
