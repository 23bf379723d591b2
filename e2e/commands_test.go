//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

// These are in the description and in the text of /coco-undo, and nowhere else.
const (
	undoDescription = "latest change to your files"
	undoPrompt      = "Whether to undo is their decision."
)

func TestOnlyTheUserStartsCocoUndo(t *testing.T) {
	for client, typed := range map[*rig.Client]string{
		rig.Claude: "/coco-undo", rig.Codex: "$coco-undo", rig.Gemini: "/coco-undo",
		rig.OpenCode: "/coco-undo", rig.Qwen: "/coco-undo", rig.Pi: "/coco-undo", rig.Copilot: "/coco-undo",
	} {
		t.Run(client.String(), func(t *testing.T) {
			p := projectFor(t, client)
			p.Write("notes.txt", "the only copy\n")
			term := startApproving(p, client,
				rig.Step{Call: rig.Shell("rm notes.txt")}, rig.Step{Text: "First answer."},
				rig.Step{Call: rig.Shell("coco undo")}, rig.Step{Text: "Second answer."})
			term.Say("Tidy the folder")
			term.WaitFor("First answer")
			p.Sh("test ! -e notes.txt")
			wantTold(t, term.Requests().Of(rig.Turn).Last(), undoDescription, 0)

			term.Say(typed + " --verbatim-argument")
			term.WaitFor("Second answer")
			asked := term.Requests().Of(rig.Turn).Last()
			wantTold(t, asked, undoPrompt, 1)
			if !asked.Contains("--verbatim-argument") {
				t.Error("the model was not given the command's argument")
			}
			if got := p.Read("notes.txt"); got != "the only copy\n" {
				t.Errorf("after the undo the file holds %q", got)
			}
			if task := p.Coco("resume"); !strings.Contains(task, "Tidy the folder") || strings.Contains(task, undoPrompt) {
				t.Errorf("the command's text is handed on as the user's words:\n%s", task)
			}
		})
	}
}

// startApproving opens a client that asks before no tool. Claude Code may only remove
// files, so that the command's own leave to run `coco undo` is tested too.
func startApproving(p *rig.Project, client *rig.Client, steps ...rig.Step) *rig.Terminal {
	flags := client.Permissive()
	if client == rig.Claude {
		flags = []string{"--permission-mode", "default", "--allowedTools", "Bash(rm:*)"}
	}
	term := p.Start(client, rig.Session{Steps: steps, Args: flags})
	term.WaitFor(`Ask Codex|Type your message|Ask anything|❯|/200k`)
	return term
}

func TestCompactShowsOneShortCommand(t *testing.T) {
	p := projectFor(t, rig.Claude)
	term := startTrusted(p, rig.Claude, rig.Step{Text: "First answer."})
	term.Say(agentsTask)
	term.WaitFor("First answer")
	term.Say("/compact")
	term.WaitFor(`PreCompact \[\S+/coco hook claude --direct\] completed`)
}
