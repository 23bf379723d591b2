package ctx

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/checks"
	"coco/internal/notes"
	"coco/internal/text"
	"coco/internal/workspace"
)

// introducedFile exists once the rules have been mentioned in a repository that does not use them.
const introducedFile = "ctx-introduced"

// Announcement is what a hook has to say of the rules.
type Announcement struct {
	findings []checks.Finding
	problems []error
	// introduces is set where the repository keeps no session files.
	introduces bool
}

// Announce picks the findings for which isNew holds. A repository without
// .agent/ has not taken up the rules, and hears of them once in all.
func Announce(ws *workspace.Workspace, report Report, isNew func(Outcome) bool) (Announcement, error) {
	var announcement Announcement
	for _, outcome := range report.Outcomes {
		if outcome.Status == Warned && isNew(outcome) {
			announcement.findings = append(announcement.findings, outcome.Finding)
		}
	}
	announcement.problems = report.Problems
	if len(announcement.findings) == 0 || isAdopted(ws) {
		return announcement, nil
	}
	folder, err := ws.Main().Private()
	if err != nil {
		return Announcement{}, err
	}
	defer folder.Close()
	if first, err := folder.Claim(introducedFile); !first {
		return Announcement{}, err
	}
	announcement.introduces = true
	return announcement, nil
}

// IsDormant reports whether hooks have nothing more to say of the rules here.
func IsDormant(ws *workspace.Workspace) bool {
	if isAdopted(ws) {
		return false
	}
	_, err := os.Lstat(filepath.Join(ws.Main().PrivateDir(), introducedFile))
	return err == nil
}

// isAdopted also looks in the main checkout, as an ignored .agent/ never reaches a new worktree.
func isAdopted(ws *workspace.Workspace) bool {
	info, err := os.Stat(ws.Abs(notes.AgentFolder))
	return (err == nil && info.IsDir()) || (ws.Linked() && isAdopted(ws.Main()))
}

// Lines returns the announcement as paragraphs for a person; none if there is nothing to say.
func (a Announcement) Lines() []string {
	if len(a.findings) == 0 {
		return nil
	}
	var lines []string
	for _, finding := range a.findings {
		lines = append(lines, "coco: "+finding.Label()+": "+finding.Message()+" "+finding.Advice+" Next: `"+finding.Next+"`")
	}
	for _, problem := range a.problems {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, problem.Error()) }) {
			lines = append(lines, "coco: "+problem.Error())
		}
	}
	if a.introduces {
		lines = append(lines, "This repository has no .agent/ folder, so this is said only once. `coco ctx save` adopts the rules; "+
			"`enabled = false` under [ctx] in .cocoplus/config.toml switches them off.")
	}
	for i := range lines {
		lines[i] = text.Line(lines[i])
	}
	return lines
}

// Notice returns the announcement for an agent's session.
func (a Announcement) Notice() checks.Notice {
	facts := strings.Join(a.Lines(), "\n")
	switch {
	case facts == "":
		return checks.Notice{}
	case a.introduces: // an agent in an automatic mode would adopt the rules unasked
		return checks.Notice{User: facts, Model: facts + "\nAdopting them is the user's decision. The work can go on."}
	}
	return checks.Notice{User: facts, Model: facts + "\nThis is information only; the work can go on."}
}
