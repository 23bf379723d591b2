//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

// Each of these failures fires no hook, or one that looks like a success.
func TestHiddenFailuresAreNoticedOnce(t *testing.T) {
	const failedPatchScript = `await tools.apply_patch("*** Begin Patch\n*** Update File: README.md\n@@\n-absent\n+x\n*** End Patch\n")`
	command := rig.Shell("echo broken; exit 3")
	for _, test := range []struct {
		name   string
		client *rig.Client
		call   rig.Call
		args   []string
	}{
		{"codex command", rig.Codex, command, nil},
		{"codex patch", rig.Codex, rig.EditFile("README.md", "absent", "x"), nil},
		{"codex patch in a script", rig.Codex, rig.Tool("exec", failedPatchScript), []string{"--model", "gpt-6.3-astra"}},
		{"gemini command", rig.Gemini, command, nil},
		{"gemini tool", rig.Gemini, rig.ReadFile("missing.txt"), nil},
		{"gemini arguments", rig.Gemini, rig.Tool("read_file", `{"file":"README.md"}`), nil},
		{"copilot command", rig.Copilot, command, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			const words = "have not changed the result"
			fail, pause := rig.Step{Call: test.call}, rig.Step{Call: rig.Shell("true")}
			switch {
			case test.args != nil:
				pause.Call = rig.Tool("exec", `await tools.exec_command({cmd:"true"})`)
			case test.name == "gemini tool": // its own event does not reach the model
				pause.Call = rig.WriteFile("notes.txt", "thinking\n")
			}
			p := projectFor(t, test.client)
			turns := p.Run(test.client, rig.Session{Args: test.args, Steps: []rig.Step{fail, fail, pause, fail, pause, fail, pause}}).Requests.Of(rig.Turn)
			if strings.Contains(test.name, "patch") { // one that does not apply is counted, and is no news
				wantTold(t, turns.Last(), words, 0)
				if report := p.Coco("hatch", "--json"); !strings.Contains(report, "failed 4 times with one cause") {
					t.Errorf("the failures were not counted once each:\n%s", report)
				}
				return
			}
			wantTold(t, turns[3], words, 0) // two failures, unless one was counted twice
			wantTold(t, turns[5], words, 1)
			wantTold(t, turns.Last(), words, 1)
		})
	}
}
