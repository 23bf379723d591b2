//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

func TestTheAnswerToAQuestionIsHandedOn(t *testing.T) {
	const question, answer = "Which form of date?", "ISO 8601"
	const list = `{"questions":[{"question":"` + question + `","header":"Dates","multiSelect":false,
		"options":[{"label":"` + answer + `","description":"Sorts well"},{"label":"Unix","description":"Short"}]}]}`
	const form = `{"message":"` + question + `","requestedSchema":{"properties":{"form":{"type":"string","enum":["` + answer + `","Unix"]}}}}`
	for client, call := range map[*rig.Client]rig.Call{
		rig.Copilot: rig.Tool("ask_user", form), rig.OpenCode: rig.Tool("question", list), rig.Qwen: rig.Tool("ask_user_question", list),
	} {
		t.Run(client.String(), func(t *testing.T) {
			p := projectFor(t, client)
			term := startTrusted(p, client, rig.Step{Call: call}, rig.Step{Text: "First answer."})
			term.Say(agentsTask)
			term.WaitFor(answer)
			term.Key("Enter")
			term.WaitFor("First answer")
			if brief := p.Coco("resume"); !strings.Contains(brief, question) || !strings.Contains(brief, answer) {
				t.Errorf("the brief lacks the question or its answer:\n%s", brief)
			}
		})
	}
}
