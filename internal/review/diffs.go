package review

import (
	"strings"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/text"
)

// A lock file or a wipe must not make a page that no browser opens.
const (
	maxPageBytes = 12 << 20
	maxStepBytes = 256 << 10
	maxHunkLines = 600
	maxLineChars = 600
	maxStepFiles = 300
	maxFileHunks = 200
)

const holdsSecret = "may hold a secret, and is withheld"

// Diffs turns the patches of a page's steps into files and hunks, while there is room.
type Diffs struct {
	pageBytes int
}

// Add gives a step the files of its patch, which is what `coco diff ID` prints.
func (d *Diffs) Add(step *Step, patch string) {
	hunks, stepBytes := 0, 0
	for patched := range git.ReadPatch(patch) {
		file := fileOf(patched)
		for _, hunk := range patched.Hunks {
			hunks++
			stepBytes += d.addHunk(&file, hunk, hunks, stepBytes)
		}
		step.add(file)
	}
}

// Omit names a file of the step whose lines are not shown, and the reason.
func (s *Step) Omit(file File) { s.add(file) }

// Withhold is Omit for a file whose lines must not show through the step's command either.
func (s *Step) Withhold(file File) {
	s.hideArguments(file)
	s.add(file)
}

// hideArguments cuts the step's command short if it wrote a withheld file, whose lines it may spell out.
func (s *Step) hideArguments(withheld File) {
	if withheld.Status != Deleted && withheld.Status != Renamed {
		s.Summary = secret.Command(s.Summary, nil, []string{withheld.Path})
	}
}

func (s *Step) add(file File) {
	s.Added, s.Removed = s.Added+file.Added, s.Removed+file.Removed
	if file.Note == holdsSecret || secret.InName(file.Path) {
		file.Hunks = nil
		s.hideArguments(file)
	}
	if len(s.Files) == maxStepFiles {
		s.MoreFiles++
		return
	}
	// The copies let go of the patch.
	file.Path, file.From = strings.Clone(text.Path(file.Path)), strings.Clone(text.Path(file.From))
	s.Files = append(s.Files, file)
}

func fileOf(patch git.FilePatch) File {
	file := File{Path: patch.Path, From: patch.From, Status: Edited}
	switch {
	case patch.IsNew:
		file.Status = Added
	case patch.IsDeleted:
		file.Status = Deleted
	case patch.From != "":
		file.Status = Renamed
	}
	if patch.IsBinary {
		file.Note = "is binary"
	} else if patch.NewMode != "" {
		file.Note = "now has mode " + string(patch.NewMode)
	}
	return file
}

// addHunk returns the bytes that it kept.
func (d *Diffs) addHunk(file *File, whole git.Hunk, number, stepBytes int) int {
	hunk := Hunk{Number: number, Old: whole.Old + 1, New: whole.New + 1, Heading: secret.Shown(whole.Heading)}
	room := min(maxPageBytes-d.pageBytes, maxStepBytes-stepBytes)
	var signs []byte
	var lines []string
	for line := range strings.Lines(whole.Body) {
		switch line[0] {
		case '+':
			file.Added++
		case '-':
			file.Removed++
		case '\\': // "No newline at end of file"
			continue
		}
		if room <= 0 || len(lines) == maxHunkLines {
			hunk.MoreLines++
			continue
		}
		signs, lines = append(signs, line[0]), append(lines, text.ClipWords(strings.TrimSuffix(line[1:], "\n"), maxLineChars))
		room -= len(lines[len(lines)-1]) + 2
	}
	shown, isSafe := maskLines(lines)
	if !isSafe || setsPassword(file.Path, lines) || secret.InName(file.Path) || secret.InName(file.From) {
		file.Note = holdsSecret
		return 0
	}
	if len(file.Hunks) == maxFileHunks {
		file.Note = "has more hunks than are shown"
		return 0
	}
	for at, sign := range signs {
		shown[at] = string(sign) + shown[at]
	}
	hunk.Text = strings.Join(shown[:len(signs)], "\n")
	file.Hunks = append(file.Hunks, hunk)
	d.pageBytes += len(hunk.Text)
	return len(hunk.Text)
}

// maskLines masks the lines as one text, since a private key spans several. It is not
// safe to show them if there is one, or only the end of one.
func maskLines(lines []string) (shown []string, isSafe bool) {
	joined := secret.Shown(strings.Join(lines, "\n"))
	shown = strings.Split(joined, "\n")
	endsKey := strings.Contains(joined, "-----END") && strings.Contains(joined, "PRIVATE KEY")
	return shown, len(shown) >= len(lines) && !endsKey
}

// setsPassword is for a transcript's edits, which no diff has screened.
func setsPassword(name string, lines []string) bool {
	return secret.IsSettings(name) && new(secret.Known).In(name, []byte(strings.Join(lines, "\n"))) != ""
}
