package cocoplus

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"coco/internal/clock"
	"coco/internal/markdown"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// SecondEye is a report of CocoPlus's critics.
type SecondEye struct {
	Name      string    // of its file
	Generated time.Time // zero if it does not say
	Findings  []Finding
}

// Finding is one point of a SecondEye report.
type Finding struct {
	ID, Title, Text string
	Blocking, HITL  bool
}

// NewestSecondEye returns the path of the work tree's latest report, or "".
func NewestSecondEye(ws *workspace.Workspace) string {
	dir := ws.Path("lifecycle")
	entries, _ := os.ReadDir(dir)
	for _, entry := range slices.Backward(entries) { // the names hold the time
		name := entry.Name()
		if strings.HasPrefix(name, "secondeye-") && strings.HasSuffix(name, ".md") {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// ReadSecondEye reads a report. Its error names the file.
func ReadSecondEye(path string) (SecondEye, error) {
	if path == "" {
		return SecondEye{}, errors.New("no secondeye-*.md in .cocoplus/lifecycle; run `$secondeye` in CocoPlus, or name a report")
	}
	content, err := userfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = &userfile.Error{Path: path, Cause: "does not exist; name a SecondEye report"}
	}
	if err != nil {
		return SecondEye{}, err
	}
	content = text.Clean(content)
	header := markdown.ParseHeader(content)
	report := SecondEye{Name: filepath.Base(path), Findings: findingsIn(content)}
	report.Generated, _ = clock.Parse(header.Get("generated_at"))
	if len(report.Findings) == 0 && (header.Get("secondeye_id") == "" || FindingID(content) != "") {
		return report, &userfile.Error{Path: path, Cause: "has no finding that coco can read; start each with its id, as in `### Finding SE-001: title`"}
	}
	return report, nil
}

// Only narrows the report to its BLOCKING findings, its HITL ones, or those that are both.
func (r SecondEye) Only(blocking, hitl bool) SecondEye {
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return (blocking && !f.Blocking) || (hitl && !f.HITL) })
	return r
}

// FindingID returns the first id such as SE-001 in a text, or "".
func FindingID(s string) string {
	_, id, _ := cutFindingID(s)
	return id
}

var findingID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^A-Z])(SE-\d{1,6})(?:\D|$)`) })

func cutFindingID(s string) (before, id, after string) {
	at := findingID().FindStringSubmatchIndex(s)
	if at == nil {
		return s, "", ""
	}
	return s[:at[2]], s[at[2]:at[3]], s[at[3]:]
}
