//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

func oneCall() []rig.Step {
	return []rig.Step{{Call: rig.Shell("true"), Tokens: 50_000}, {Call: rig.Shell("sleep 0.3")}, {Text: "All finished."}}
}

func TestInstallFindsEachClientAndDoctorSeesItsEvents(t *testing.T) {
	for _, client := range []*rig.Client{rig.Claude, rig.Codex, rig.Gemini, rig.Copilot} {
		for _, flags := range []string{"", "--shared"} {
			t.Run(client.String()+flags, func(t *testing.T) {
				p := rig.NewProject(t)
				p.ProvideClient(client)
				p.Sh("coco install " + flags)
				got := p.Run(client, rig.Session{Steps: oneCall()})

				if !got.Requests.Of(rig.Turn).Last().Contains("coco-resume") {
					t.Error("the model was not offered coco's skills")
				}
				report := p.Try("coco doctor").Stdout
				if !strings.Contains(report, "last event just now") || strings.Contains(report, "failed") {
					t.Errorf("doctor says:\n%s", report)
				}
			})
		}
	}
}

func trustCodexHooks(p *rig.Project) {
	term := p.Start(rig.Codex, rig.Session{Steps: []rig.Step{{Text: "All finished."}}})
	term.WaitFor("Trust all and continue")
	term.Key("Down", "Enter")
	p.Sh(`for try in $(seq 200); do grep -q trusted_hash "$HOME/.codex/config.toml" && exit; sleep 0.1; done; exit 1`)
}

func TestDoctorAgreesWithCodexOnTrust(t *testing.T) {
	p := rig.NewProject(t)
	p.ProvideClient(rig.Codex)
	p.Coco("install")
	p.Run(rig.Codex, rig.Session{Steps: []rig.Step{{Text: "Hello."}}, Guarded: true})
	if out := p.Try("coco doctor"); out.ExitCode != 1 || !strings.Contains(out.Stdout, "no event yet") {
		t.Fatalf("before the hooks are trusted: %s", out)
	}

	trustCodexHooks(p)

	p.Run(rig.Codex, rig.Session{Steps: []rig.Step{{Text: "Hello."}}, Guarded: true})
	if report := p.Coco("doctor"); !strings.Contains(report, "last event just now") {
		t.Errorf("once the hooks are trusted:\n%s", report)
	}
}

func TestDoctorAgreesWithClaudeOnSyntax(t *testing.T) {
	for name, edit := range map[string]string{"comment": "1a // mine", "trailing comma": "s/^  }$/  },/", "byte order mark": `1s/^/\xef\xbb\xbf/`} {
		t.Run(name, func(t *testing.T) {
			p := rig.NewProject(t)
			p.Sh("coco install --agent claude; sed -i '" + edit + "' .claude/settings.local.json")
			p.Run(rig.Claude, rig.Session{Steps: []rig.Step{{Text: "Hello."}}})

			ran := p.Try("ls ~/.local/state/coco/sessions/*.state").ExitCode == 0
			if out := p.Try("coco doctor"); ran != (out.ExitCode == 0) {
				t.Errorf("hooks ran: %v, but doctor says: %s", ran, out)
			}
		})
	}
}

func TestLinkedWorktreeNeedsNoInstallForClaude(t *testing.T) {
	p := rig.NewProject(t)
	p.Coco("install", "--agent", "claude")
	linked := p.Home + "/linked"
	p.Git("worktree", "add", "--quiet", linked)
	p.Run(rig.Claude, rig.Session{Steps: oneCall(), Dir: linked})

	if report := p.Sh(fmt.Sprintf("cd %q; coco doctor; git status --short", linked)); !strings.Contains(report, "a reading of 50,000") || strings.Contains(report, "??") {
		t.Errorf("in the worktree:\n%s", report)
	}
}

func TestSharedEntriesInAWorktreeRunOnceBesideLocalOnes(t *testing.T) {
	p := rig.NewProject(t)
	linked := p.Home + "/linked"
	p.Git("worktree", "add", "--quiet", linked)
	p.Sh(fmt.Sprintf("(cd %q; coco install --shared --agent claude); coco install --agent claude", linked))
	p.Write(p.Bin+"/spy", "#!/bin/sh\ncat >>\"$HOME/events\"\n")
	p.Sh(fmt.Sprintf("cd %q; chmod +x spy; mv spy coco", p.Bin))
	p.Run(rig.Claude, rig.Session{Steps: []rig.Step{{Text: "Hello."}}, Dir: linked})

	if got := strings.Count(p.Read(p.Home+"/events"), `"UserPromptSubmit"`); got != 1 {
		t.Errorf("the prompt came %d times", got)
	}
}

func TestDeletedBinaryDisturbsNoClient(t *testing.T) {
	for _, client := range []*rig.Client{rig.Claude, rig.Gemini} {
		t.Run(client.String(), func(t *testing.T) {
			p := rig.NewProject(t)
			p.Sh("coco install --agent " + client.String() + `; rm "$(command -v coco)"`)
			got := p.Run(client, rig.Session{Steps: []rig.Step{{Call: rig.Shell("cat README.md")}, {Text: "All finished."}}})

			if last := got.Requests.Of(rig.Turn).Last(); !last.Contains("# Scratch") || last.Contains("coco: ") || strings.Contains(got.Stderr, "not found") {
				t.Errorf("the missing binary showed: %s", got.Output)
			}
		})
	}
}
