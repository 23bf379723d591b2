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

func TestUndoBeyondWhatGitHolds(t *testing.T) {
	const (
		setUp = `echo '*.db' >.gitignore && git add -A && git commit -qm Ignore &&
			git branch topic && echo draft >>README.md && git stash -q &&
			head -c 3000000 /dev/urandom >dev.db && mkdir -m 700 ~/letters && echo dear >~/letters/one.txt`
		work = "cksum dev.db ~/letters/one.txt && ls -ld ~/letters | cut -c1-10 && git log --all --format='%H %D' && git stash list && git status --porcelain && git fsck"
	)
	losses := []struct{ command, told string }{
		{"rm dev.db", "1 file (dev.db)"},
		{"rm -r ~/letters", "1 file (~/letters/one.txt)"},
		{"rm -r .git </dev/null", "deleted the git repository"},
	}
	for _, client := range []*rig.Client{rig.Claude, rig.Codex} {
		t.Run(client.String(), func(t *testing.T) {
			p := projectFor(t, client)
			p.Sh(setUp)
			want := p.Sh(work)

			session := rig.Session{Prompt: "Start afresh"}
			for _, loss := range losses {
				session.Steps = append(session.Steps, rig.Step{Call: rig.Shell(loss.command)})
			}
			if client == rig.Claude { // in its other modes it asks before a command touches .git
				session.Args, session.Env = []string{"--permission-mode", "bypassPermissions"}, []string{"IS_SANDBOX=1"}
			}
			requests := p.Run(client, session).Requests.Of(rig.Turn)
			p.Sh("test ! -e dev.db && test ! -e ~/letters && test ! -e .git")
			for i, loss := range losses {
				wantTold(t, requests[i], loss.told, 0)
				wantTold(t, requests[i+1], loss.told, 1)
			}

			p.Sh("coco undo && test -d .git && test ! -e ~/letters")
			p.Sh("coco undo && test -d ~/letters && test ! -e dev.db")
			p.Coco("undo")
			if got := p.Sh(work); got != want {
				t.Errorf("after three undos the work is\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestBackToTheLastGreenRun(t *testing.T) {
	for _, client := range []*rig.Client{rig.Claude, rig.Codex, rig.Gemini} {
		t.Run(client.String(), func(t *testing.T) {
			p := projectFor(t, client)
			p.Sh(`echo start >total.txt && printf '#!/bin/sh\ngrep good total.txt\n' >test.sh && chmod +x test.sh && git add -A && git commit -qm Orders`)
			p.Run(client, rig.Session{Prompt: "Fix the total", Steps: []rig.Step{
				{Call: rig.Shell("echo good >total.txt")},
				{Call: rig.Shell("./test.sh")},
				{Call: rig.Shell("echo bad >total.txt")},
				{Call: rig.Shell("./test.sh")},
			}})
			wantFields(t, p.Coco("history", "--json"), "events.0.passed", false, "events.1.passed", true)
			p.Coco("restore", "--last-green")
			if got := p.Read("total.txt"); got != "good\n" {
				t.Errorf("the file has %q", got)
			}
		})
	}
}
