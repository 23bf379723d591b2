package portable

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestEverySpellingOfADriveReachesTheFile(t *testing.T) {
	needWindows(t)
	p := newProject(t, "a.txt")
	p.write("a.txt", mine)
	slashed := filepath.ToSlash(p.dir)
	inGitBash := "/" + strings.ToLower(slashed[:1]) + slashed[2:]
	for _, command := range []string{"echo x >" + slashed + "/a.txt", "cd " + inGitBash + " && echo x >a.txt"} {
		p.wantSaid(p.runs("Bash", command, func() { p.write("a.txt", "x\n") }), "coco undo")
		p.coco("undo")
		p.want("a.txt", mine)
	}
}

func TestQwenCodesEntryRunsInCmd(t *testing.T) {
	needWindows(t)
	for _, flag := range []string{"--shared=false", "--shared"} {
		t.Run(flag, func(t *testing.T) {
			p := newProject(t, "a.txt")
			p.coco("install", flag, "qwen")
			settings, err := os.ReadFile(p.path(".qwen/settings.json"))
			p.check(err)
			entry := gjson.GetBytes(settings, "hooks.SessionStart.0.hooks.0.command").Str
			start := strings.Replace(p.payload(event{Name: "SessionStart", Source: "startup"}), `"s1"`, `"from-cmd"`, 1)
			p.run(start, "cmd", "/d", "/s", "/c", entry)
			p.wantSaid(p.coco("health", "--json", "--session", "from-cmd"), `"qwen"`)
		})
	}
}

// The clients pass over the HOME that Git Bash sets.
func TestInstallForTheUserFollowsUserProfile(t *testing.T) {
	needWindows(t)
	p := newProject(t, "a.txt")
	p.env = append(p.env, "HOME="+p.path("../elsewhere"))
	p.coco("install", "--user", "claude")
	p.wantGone("../elsewhere/.claude")
	_, err := os.Stat(filepath.Join(p.home, ".claude", "settings.json"))
	p.check(err)
}

// In Git Bash, 2>nul makes a real file, which few programs can then open.
func TestAReservedNameCostsNoOtherFile(t *testing.T) {
	needWindows(t)
	p := newProject(t, "a.txt")
	p.write("notes/plan.txt", mine)
	reserved := `\\?\` + p.path("notes") + `\nul`
	p.runs("Bash", "cd notes; ls x 2>nul", func() { p.check(os.WriteFile(reserved, []byte("no such file\n"), 0o644)) })
	p.runs("Bash", "rm -rf notes", func() {
		p.check(os.Remove(reserved))
		p.check(os.RemoveAll(p.path("notes")))
	})
	p.wantSaid(p.coco("history"), "rm -rf notes")
	said, _ := p.try("", binary, "undo") // it may have to name nul as left out
	p.t.Log(said)
	p.want("notes/plan.txt", mine)
}
