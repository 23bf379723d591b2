package portable

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// respellings are names that macOS takes for one. Windows does so only for the first.
var respellings = map[string][2]string{"case": {"Button.js", "button.js"}, "normal form": {"caf\u00e9.md", "cafe\u0301.md"}}

func forEachRespelling(t *testing.T, test func(p *project, spelling, other string)) {
	t.Parallel()
	for kind, names := range respellings {
		t.Run(kind, func(t *testing.T) {
			needFolding(t, names[0], names[1])
			test(newProject(t, names[0]), names[0], names[1])
		})
	}
}

// respell goes by way of a third name, as Wine may take the rename for nothing to do.
func (p *project) respell(from, to string) {
	p.check(os.Rename(p.path(from), p.path("moving")))
	p.check(os.Rename(p.path("moving"), p.path(to)))
}

func TestUndoOfARespellingKeepsTheFile(t *testing.T) {
	forEachRespelling(t, func(p *project, spelling, other string) {
		p.write(spelling, mine)
		p.runs("Bash", "mv "+spelling+" "+other+" && echo more >"+other, func() {
			p.respell(spelling, other)
			p.write(other, "more\n")
		})
		p.coco("undo")
		p.want(spelling, mine)
	})
}

func TestWorkComesBackThatGitSpellsOtherwise(t *testing.T) {
	forEachRespelling(t, func(p *project, inGit, onDisk string) {
		p.respell(inGit, onDisk)
		p.write(onDisk, mine)
		said := p.runs("Bash", "git checkout -- .", func() {
			p.check(os.Remove(p.path(onDisk)))
			p.git("checkout", "--", ".")
		})
		p.wantSaid(said, "coco undo")
		p.coco("undo")
		p.want(onDisk, mine)
	})
}

func TestAWriteByAnotherSpellingIsTheAgents(t *testing.T) {
	forEachRespelling(t, func(p *project, spelling, other string) {
		p.write(spelling, mine)
		overwrite := func() { p.write(other, "x\n") }
		p.wantSaid(p.runs("Bash", "echo x >"+other, overwrite), "coco undo")
		p.coco("undo")
		p.want(spelling, mine)

		for _, path := range []string{p.path(other), strings.Replace(p.path(spelling), "Shop", "shop", 1)} {
			p.call("Write", map[string]string{"file_path": path, "content": "x\n"}, overwrite)
			p.coco("undo")
			p.want(spelling, mine)
		}
	})
}

func TestUndoOfARespelledFolder(t *testing.T) {
	needFolding(t, "Src", "src")
	p := newProject(t, "Src/a.js", "Src/b.js")
	p.write("Src/a.js", mine)
	p.runs("Bash", "mv Src src", func() { p.respell("Src", "src") })
	p.coco("undo")
	p.want("Src/a.js", mine)
	p.want("Src/b.js", committed)
}

func TestACheckpointWithARespellingRestores(t *testing.T) {
	needFolding(t, "Button.js", "button.js")
	p := newProject(t, "Button.js")
	p.write("Button.js", mine)
	p.git("mv", "Button.js", "button.js")
	p.coco("checkpoint")
	p.git("reset", "--hard")
	p.coco("recover", "restore")
	p.want("button.js", mine)
}

func TestTwoFilesWithOneNameOnThisDiskAreNamedAndKept(t *testing.T) {
	needFolding(t, "Notes.txt", "notes.txt")
	exact := os.Getenv("EXACT_TMPDIR")
	if exact == "" {
		t.Skip("EXACT_TMPDIR names no disk that tells case apart; `make folding` sets it")
	}
	p := newProjectIn(t, exact, "a.txt")
	p.runs("Bash", "./generate", func() {
		p.write("Notes.txt", "upper\n")
		p.write("notes.txt", "lower\n")
	})
	step, folding := gjson.Get(p.coco("history", "--json"), "steps.0.id").Str, filepath.Join(t.TempDir(), "restored")
	said, err := p.try("", binary, "restore", step, "--to", folding)
	if err == nil {
		t.Errorf("the restore claimed success:\n%s", said)
	}
	p.wantSaid(said, "notes.txt is one name with")
	p.wantSaid(said, "Notes.txt")

	p.coco("restore", step, "notes.txt", "--to", filepath.Join(folding, "other"))
	p.dir = folding
	p.want("Notes.txt", "upper\n")
	p.want("other/notes.txt", "lower\n")
}

// needFolding skips unless the disk takes two spellings for one file.
func needFolding(t *testing.T, spelling, other string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, spelling), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, other)); err != nil {
		t.Skipf("this disk tells %+q from %+q; `make folding` runs it", spelling, other)
	}
}
