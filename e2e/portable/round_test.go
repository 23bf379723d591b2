package portable

import (
	"os"
	"testing"
	"time"
)

func TestInstallWipeUndoCheckpointUninstall(t *testing.T) {
	p := newProject(t, "a.txt")
	p.write("a.txt", mine)
	p.write("notes/plan.txt", mine)
	said := p.runs("Bash", "git reset --hard && git clean -fd notes", func() {
		p.git("reset", "--hard")
		p.git("clean", "-fd", "notes")
	})
	p.wantSaid(said, "coco undo")
	p.wantGone("notes")

	p.coco("undo")
	p.want("a.txt", mine)
	p.want("notes/plan.txt", mine)

	p.coco("checkpoint")
	p.git("checkout", "a.txt")
	p.coco("recover", "restore")
	p.want("a.txt", mine)

	p.coco("uninstall")
	p.wantGone(".claude")
	p.wantGone(".git/hooks/pre-commit")
}

// A copy keeps its source's time on Windows, and a move does so everywhere.
func TestAFileWithAnOldTimeIsStillTheAgentsChange(t *testing.T) {
	p := newProject(t, "a.txt", "src/lib.js")
	age := func(name string) { p.check(os.Chtimes(p.path(name), time.Time{}, time.Unix(1e9, 0))) }
	age("src/lib.js")
	p.write("a.txt", mine)
	said := p.runs("PowerShell", "Copy-Item src/lib.js a.txt", func() {
		p.write("a.txt", committed)
		age("a.txt")
	})
	p.wantSaid(said, "coco undo")
	p.coco("undo")
	p.want("a.txt", mine)

	p.runs("PowerShell", "Move-Item src lib", func() { p.check(os.Rename(p.path("src"), p.path("lib"))) })
	p.coco("undo")
	p.want("src/lib.js", committed)
	p.wantGone("lib/lib.js")
}
