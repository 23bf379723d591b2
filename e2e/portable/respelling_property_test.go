package portable

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// speller is an agent and a person who never spell a name the same way twice.
type speller struct {
	*project
	random *rand.Rand
	lines  int
}

var spelledFiles = []string{"Button.js", "caf\u00e9.md", "Src/a.js", "Src/b.js", "data.local"}

func (s *speller) respelled(name string) string {
	spellings := []func(string) string{strings.ToLower, strings.ToUpper, norm.NFD.String, strings.Clone}
	return spellings[s.random.IntN(len(spellings))](name)
}

func (s *speller) newText() string {
	s.lines++
	return fmt.Sprintf("line %d\n", s.lines)
}

// files are the project's, by the names that the disk lists.
func (s *speller) files() map[string]string {
	files := map[string]string{}
	s.check(filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := filepath.ToSlash(strings.TrimPrefix(path, s.dir))
		if entry.IsDir() && strings.HasPrefix(name, "/.") {
			return fs.SkipDir
		}
		content, _ := os.ReadFile(path) // a folder counts by its name alone
		files[name] = string(content)
		return nil
	}))
	return files
}

// command draws a command line for the agent, and its effect.
func (s *speller) command() (line string, effect func()) {
	file := spelledFiles[s.random.IntN(len(spelledFiles))]
	one, other, text := s.respelled(file), s.respelled(file), s.newText()
	folder, otherFolder := s.respelled("Src"), s.respelled("Src")
	echo := "echo " + strings.TrimSpace(text) + " >"
	switch s.random.IntN(7) {
	case 0:
		return echo + one, func() { s.write(one, text) }
	case 1:
		return "rm " + one + " && " + echo + other, func() { s.check(os.Remove(s.path(one))); s.write(other, text) }
	case 2:
		return "mv " + one + " moving && mv moving " + other, func() { s.respell(one, other) }
	case 3:
		return "mv " + folder + " moving && mv moving " + otherFolder, func() { s.respell(folder, otherFolder) }
	case 4:
		return "rm -r " + folder + " && mkdir " + otherFolder + " && " + echo + otherFolder + "/A.js", func() {
			s.check(os.RemoveAll(s.path(folder)))
			s.write(otherFolder+"/A.js", text)
		}
	case 5:
		return "git reset --hard", func() { s.git("reset", "--hard") }
	default:
		return "./rename-files", func() { s.respell(one, other); s.write(other, text) }
	}
}

func TestNothingIsLostToASpelling(t *testing.T) {
	needFolding(t, "caf\u00e9", "CAFE\u0301")
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &speller{project: newProject(t, spelledFiles[:4]...), random: rand.New(rand.NewPCG(seed, 24))}
			s.write(".git/info/exclude", "*.local\n.claude\n")
			s.write("data.local", mine)
			for range 12 {
				typedIn := s.respelled(spelledFiles[s.random.IntN(len(spelledFiles))])
				s.respell(typedIn, typedIn) // as an editor does that saves by a rename
				s.write(typedIn, s.newText())
				before := s.files()
				line, effect := s.command()
				t.Logf("the person saves %+q, and the agent runs %+q", typedIn, line)
				s.runs("Bash", line, effect)
				if maps.Equal(s.files(), before) {
					continue
				}
				said, err := s.try("", binary, "undo")
				if got := s.files(); err != nil || !maps.Equal(got, before) {
					t.Fatalf("undo (%v) left\n%+q, want\n%+q, and said\n%s%s", err, got, before, said, s.coco("history", "--limit", "3", "--json"))
				}
			}
		})
	}
}
