//go:build e2e

package e2e

import (
	"testing"

	"coco/e2e/internal/rig"
)

func TestWipeAndUndo(t *testing.T) {
	const (
		wipe      = "git reset -q --hard && git clean -qfd"
		discarded = "discarded uncommitted work in 3 files (export.txt, notes.txt, orders.txt)"
		work      = "git status --porcelain && git diff --cached && cat orders.txt notes.txt export.txt"
	)
	for _, client := range []*rig.Client{rig.Claude, rig.Codex, rig.Gemini} {
		t.Run(client.String(), func(t *testing.T) {
			p := projectFor(t, client)
			p.Sh(`echo committed >orders.txt && git add -A && git commit -qm Orders &&
				echo staged >>orders.txt && git add orders.txt && echo unstaged >>orders.txt && echo mine >notes.txt`)
			p.Write("export.txt", "the export\n")
			want := p.Sh(work + " && rm export.txt")

			requests := p.Run(client, rig.Session{Prompt: "Add CSV export", Steps: []rig.Step{
				{Call: rig.WriteFile(p.Path("export.txt"), "the export\n")},
				{Call: rig.Shell(wipe)},
				{Call: rig.Shell("ls")},
			}}).Requests.Of(rig.Turn)
			if left := p.Git("status", "--porcelain"); left != "" {
				t.Fatalf("the wipe left %s", left)
			}
			wantTold(t, requests[1], discarded, 0)
			wantTold(t, requests[2], discarded, 1)
			wantTold(t, requests.Last(), discarded, 1)
			wantTold(t, requests.Last(), "coco undo", 0)
			wantFields(t, p.Coco("history", "--json"), "steps.#", 2, "steps.0.summary", wipe, "steps.0.agent", client,
				"steps.1.files.0", "export.txt", "steps.1.prompt", "Add CSV export")
			wantFields(t, p.Coco("status", "--json"), "discarded.#", 1)

			p.Coco("undo")
			if got := p.Sh(work); got != want {
				t.Errorf("after undo the work is\n%s\nwant\n%s", got, want)
			}
		})
	}
}
