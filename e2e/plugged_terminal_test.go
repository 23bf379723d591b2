//go:build e2e

package e2e

import (
	"testing"

	"coco/e2e/internal/rig"
)

// The client is opened by `coco resume --in`, shows the notice, and hands the task on to a new session.
func TestChatClientsResumeWarnAndStartAnew(t *testing.T) {
	for _, agent := range chatClients {
		t.Run(agent.client.String(), func(t *testing.T) {
			p := projectFor(t, agent.client)
			p.Coco("checkpoint", "--task", agentsTask)
			awaitReading := func() {
				if agent.client == rig.Qwen { // on a busy machine its transcript lags by seconds
					p.Sh("until grep -qs promptTokenCount ~/.qwen/projects/*/chats/*.jsonl; do sleep 0.1; done")
				}
			}
			term := p.Start(agent.client, rig.Session{Through: []string{"coco", "resume", "--in", agent.client.String()}, Steps: []rig.Step{
				{Call: rig.ReadFile(p.Path("README.md")), Tokens: 122_000},
				{Call: rig.ReadFile(p.Path("README.md")), Before: awaitReading},
				{Text: "First answer."},
				{Text: "Second answer.", Tokens: 10_000},
			}})
			term.WaitFor(agentsTask)
			term.WaitFor(advisoryWords) // in OpenCode a toast, which does not last
			term.WaitFor("First answer")
			if !term.Requests().Of(rig.Turn)[0].Contains(agentsTask) {
				t.Error("the first prompt lacks the task")
			}
			term.Say("/new")
			term.WaitUntilGone("First answer")
			term.Say("What was I doing")
			term.WaitFor("Second answer")
			last := term.Requests().Of(rig.Turn).Last()
			wantTold(t, last, "First answer", 0)
			wantTold(t, last, briefWords, 1)
		})
	}
}
