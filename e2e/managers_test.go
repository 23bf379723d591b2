//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"coco/e2e/internal/rig"
)

// hookManager is another tool that owns a repository's git hooks. Its own
// pre-commit step writes "theirs" to $HOME/ran, and fails if $HOME/refuse exists.
type hookManager struct {
	name    string
	prepare func(p *rig.Project)
	install string
	// displaces is set if its first install takes over the hooks that coco has written.
	displaces bool
}

const (
	theirStep       = `echo theirs >>"$HOME/ran"; test ! -e "$HOME/refuse"`
	preCommitConfig = "repos:\n- repo: local\n  hooks:\n  - {id: theirs, name: theirs, language: system, always_run: true, entry: sh step.sh}\n"
	pythonHook      = "#!/usr/bin/env python3\nimport os, sys, helper\nassert os.path.basename(sys.argv[0]) == 'pre-commit'\nsys.exit(helper.step())\n"
)

func hookManagers() []hookManager {
	return []hookManager{
		{name: "husky", install: "husky", displaces: true, prepare: func(p *rig.Project) {
			p.Provide("husky", "husky", "9.1.7")
			p.Write(".husky/pre-commit", "sh step.sh\n")
		}},
		{name: "lefthook", install: "lefthook install", prepare: func(p *rig.Project) {
			p.Provide("lefthook", "lefthook", "2.3.3")
			p.Write("lefthook.yml", "pre-commit:\n  jobs:\n    - run: sh step.sh\npost-checkout:\n  commands:\n    idle:\n      run: \"true\"\n")
		}},
		{name: "pre-commit", install: "pre-commit install -t pre-commit -t post-checkout", prepare: func(p *rig.Project) {
			p.Borrow("pre-commit")
			p.Write(".pre-commit-config.yaml", preCommitConfig+"default_stages: [commit]\n")
		}},
		{name: "prek", install: "prek install -t pre-commit -t post-checkout", prepare: func(p *rig.Project) {
			p.Provide("prek", "@j178/prek", "0.5.3")
			p.Write(".pre-commit-config.yaml", preCommitConfig+"default_stages: [pre-commit]\n")
		}},
		{name: "python", install: "chmod +x .git/hooks/pre-commit", prepare: func(p *rig.Project) {
			p.Write(".git/hooks/pre-commit", pythonHook)
			p.Write(".git/hooks/helper.py", "import subprocess\ndef step(): return subprocess.call(['sh', 'step.sh'])\n")
			p.Sh("chmod +x .git/hooks/pre-commit")
			p.Env = append(p.Env, "PYTHONDONTWRITEBYTECODE=1")
		}},
	}
}

// installWatched installs a coco that lies off PATH, and then has it note each git hook in $HOME/ran.
func installWatched(p *rig.Project) {
	p.Sh(`mkdir -p "$HOME/my tools"; rm -f "$HOME/my tools/coco"; cp "$(command -v coco)" "$HOME/my tools/coco"
"$HOME/my tools/coco" install --agent claude; rm "$HOME/my tools/coco"`)
	p.Write(p.Home+"/my tools/coco", "#!/bin/sh\n[ \"$2\" = git ] && echo \"coco $3 $6\" >>\"$HOME/ran\"\nexec coco \"$@\"\n")
	p.Sh(`chmod +x "$HOME/my tools/coco"`)
}

// ranDuring lists, sorted, the hooks that a script set off.
func ranDuring(p *rig.Project, script string) string {
	return strings.Join(strings.Fields(p.Sh(`: >"$HOME/ran"; { `+script+`; } >&2; sort "$HOME/ran"`)), " ")
}

const commitSomething = "echo more >>README.md; git commit -qam More"

func TestCocoSurvivesOtherHookManagers(t *testing.T) {
	for _, manager := range hookManagers() {
		for _, order := range []string{"before", "after"} {
			t.Run(manager.name+" "+order+" coco", func(t *testing.T) {
				p := rig.NewProject(t)
				manager.prepare(p)
				p.Write("step.sh", theirStep)
				p.Sh("git add -A; git commit -q --no-verify -m Hooks")
				if order == "before" {
					p.Sh(manager.install)
				}
				installWatched(p)
				p.Sh(manager.install)
				if order == "after" && manager.displaces {
					if out := p.Try("coco doctor"); out.ExitCode != 1 {
						t.Fatalf("doctor missed that the hooks were displaced: %s", out)
					}
					installWatched(p)
					p.Sh(manager.install)
				}

				p.Coco("doctor")
				if got := ranDuring(p, "git checkout -qb other"); got != "coco post-checkout 1" {
					t.Errorf("a checkout ran %q", got)
				}
				if got := ranDuring(p, "echo more >>README.md; git commit -qm More README.md"); got != "coco pre-commit theirs" {
					t.Errorf("a commit ran %q", got)
				}
				if out := p.Try(`touch "$HOME/refuse"; ` + commitSomething); out.ExitCode == 0 {
					t.Errorf("the other tool's refusal was lost: %s", out)
				}

				p.Coco("uninstall", "--purge")
				if got := ranDuring(p, `rm "$HOME/refuse"; git checkout -q README.md; git checkout -qb third; `+commitSomething); got != "theirs" {
					t.Errorf("after uninstall a commit ran %q", got)
				}
				if status := p.Git("status", "--short"); status != "" {
					t.Errorf("uninstall left\n%s", status)
				}
			})
		}
	}
}

func wantCocoAndLFSToRun(t *testing.T, p *rig.Project) {
	t.Helper()
	p.Coco("doctor")
	if got := ranDuring(p, `GIT_TRACE="$HOME/trace" git checkout -qb other`); got != "coco post-checkout 1" {
		t.Errorf("a checkout ran %q", got)
	}
	if trace := p.Read(p.Home + "/trace"); !strings.Contains(trace, "git-lfs post-checkout") {
		t.Errorf("Git LFS did not run:\n%s", trace)
	}
}

func TestCocoSurvivesGitLFS(t *testing.T) {
	p := rig.NewProject(t)
	p.Borrow("git-lfs")
	p.Sh("git lfs install")
	original := p.Read(".git/hooks/post-checkout")
	installWatched(p)
	p.Sh("git lfs install; git lfs update; git lfs track '*.bin'; echo data >a.bin; git add .gitattributes a.bin; git commit -qm Data")

	wantCocoAndLFSToRun(t, p)
	p.Coco("uninstall")
	if got := p.Read(".git/hooks/post-checkout"); got != original {
		t.Errorf("uninstall left\n%s", got)
	}
}

func TestGitLFSSetUpAfterCoco(t *testing.T) {
	for _, first := range []string{"git lfs install", "git lfs install --force"} {
		t.Run(first, func(t *testing.T) {
			p := rig.NewProject(t)
			p.Borrow("git-lfs")
			installWatched(p)
			p.Try(first)
			if out := p.Try("coco doctor"); out.ExitCode != 1 || !strings.Contains(out.Stdout, "run `coco install`") {
				t.Fatalf("doctor missed that one tool lost its hook: %s", out)
			}
			installWatched(p)
			p.Sh("git lfs install; git lfs install")

			wantCocoAndLFSToRun(t, p)
			p.Coco("uninstall")
			left := p.Read(".git/hooks/post-checkout")
			p.Sh("git lfs update --force")
			if want := p.Read(".git/hooks/post-checkout"); left != want {
				t.Errorf("uninstall left\n%s", left)
			}
		})
	}
}

func TestPreCommitRunsTheShippedHooks(t *testing.T) {
	p := rig.NewProject(t)
	p.Borrow("pre-commit")
	p.Write(p.Home+"/source/.pre-commit-hooks.yaml", p.Read(checkoutPath(t, ".pre-commit-hooks.yaml")))
	rev := p.Sh(`cd "$HOME/source"; git init -q; git add .; git commit -qm Hooks; git rev-parse HEAD`)
	p.Write(".pre-commit-config.yaml", "repos:\n- repo: "+p.Home+"/source\n  rev: "+rev+"  hooks:\n  - id: coco-pre-commit\n  - id: coco-post-checkout\n")
	p.Sh("git add -A; git commit -qm Hooks; pre-commit install -t pre-commit -t post-checkout")
	installWatched(p)
	p.Coco("doctor")

	p.Write(p.Home+"/spy/coco", "#!/bin/sh\necho \"coco $3 $6\" >>\"$HOME/ran\"\nexit 2\n")
	got := ranDuring(p, `chmod +x "$HOME/spy/coco"; PATH="$HOME/spy:$PATH"; git checkout -qb other; `+commitSomething)
	if got != "coco post-checkout 1 coco pre-commit" {
		t.Errorf("a checkout and a commit ran %q", got)
	}
}
