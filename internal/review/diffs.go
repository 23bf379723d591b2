package review

import (
	"cmp"
	"strconv"
	"strings"

	"coco/internal/secret"
	"coco/internal/shell"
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
	for section := range splitBefore(patch, "diff --git ") {
		header, _, _ := strings.Cut(section, "\n@@ ")
		body := strings.TrimPrefix(section[len(header):], "\n")
		file := readHeader(header)
		for hunk := range splitBefore(body, "@@ ") {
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
	tool, rest, _ := strings.Cut(s.Summary, " ")
	isWritten := withheld.Status != Deleted && withheld.Status != Renamed
	if isWritten && strings.ContainsAny(rest, " =") {
		s.Summary = cmp.Or(shell.Parse(s.Summary).Name, tool) + " …"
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

// splitBefore cuts a text before each line that has a prefix. No line of a hunk has one of a header's.
func splitBefore(whole, prefix string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for rest := whole; rest != ""; {
			end := strings.Index(rest, "\n"+prefix) + 1
			if end == 0 {
				end = len(rest)
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func readHeader(header string) File {
	file := File{Status: Edited}
	for line := range strings.SplitSeq(header, "\n") {
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case word == "diff":
			// "--git a/NAME b/NAME" has one name twice, unless the lines below say otherwise.
			names := strings.TrimPrefix(rest, "--git ")
			file.Path = strings.TrimPrefix(unquote(names[:len(names)/2]), "a/")
		case strings.HasPrefix(line, "new file"):
			file.Status = Added
		case strings.HasPrefix(line, "deleted file"):
			file.Status = Deleted
		case strings.HasPrefix(line, "rename from "):
			file.Status, file.From = Renamed, unquote(strings.TrimPrefix(rest, "from "))
		case strings.HasPrefix(line, "rename to "):
			file.Path = unquote(strings.TrimPrefix(rest, "to "))
		case strings.HasPrefix(line, "new mode "):
			file.Note = "now has " + rest
		case word == "Binary":
			file.Note = "is binary"
		}
	}
	return file
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// addHunk returns the bytes that it kept.
func (d *Diffs) addHunk(file *File, whole string, number, stepBytes int) int {
	header, body, _ := strings.Cut(whole, "\n")
	hunk := Hunk{Number: number}
	if parts := strings.SplitN(header, " ", 5); len(parts) >= 3 { // @@ -OLD,N +NEW,N @@ HEADING
		hunk.Old, hunk.New = firstLine(parts[1]), firstLine(parts[2])
		hunk.Heading = secret.Shown(strings.Join(parts[min(4, len(parts)):], ""))
	}
	room := min(maxPageBytes-d.pageBytes, maxStepBytes-stepBytes)
	var signs []byte
	var lines []string
	for line := range strings.Lines(body) {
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
	if !isSafe || secret.InName(file.Path) || secret.InName(file.From) {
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

func firstLine(span string) int {
	start, _, _ := strings.Cut(strings.TrimLeft(span, "+-"), ",")
	number, _ := strconv.Atoi(start)
	return number
}

// maskLines masks the lines as one text, since a private key spans several. It is not
// safe to show them if there is one, or only the end of one.
func maskLines(lines []string) (shown []string, isSafe bool) {
	joined := secret.Shown(strings.Join(lines, "\n"))
	shown = strings.Split(joined, "\n")
	endsKey := strings.Contains(joined, "-----END") && strings.Contains(joined, "PRIVATE KEY")
	return shown, len(shown) >= len(lines) && !endsKey
}
