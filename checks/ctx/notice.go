package ctx

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	// introducedFile exists once the rules have been mentioned in a repository that does not use them.
	introducedFile = "ctx-introduced"
	// lastIntroduction is a session's last prompt at which that may happen.
	lastIntroduction = 2
)

// InUse reports whether a repository has taken up the rules. The main checkout
// counts too, as an ignored .agent/ never reaches a new worktree.
func InUse(ws *workspace.Workspace) bool {
	return notes.InUse(ws.Root) || (ws.Linked() && notes.InUse(ws.MainRoot))
}

// MayIntroduce reports whether the rules are yet to be mentioned here, and a session, if there is one, has only begun.
func MayIntroduce(ws *workspace.Workspace, record *session.Record) bool {
	if record != nil && record.Turns > lastIntroduction {
		return false
	}
	_, err := os.Lstat(filepath.Join(ws.Main().PrivateDir(), introducedFile))
	return err != nil
}

// Introduce returns, once for a repository, what the rules would do for it. It is "" unless one has a finding.
func Introduce(ws *workspace.Workspace, report Report) (string, error) {
	if len(report.Findings()) == 0 {
		return "", nil
	}
	folder, err := ws.Main().Private()
	if err != nil {
		return "", err
	}
	defer folder.Close()
	first, err := folder.Claim(introducedFile)
	if !first {
		return "", err
	}
	return "coco: For larger work like this, `coco ctx save` starts notes of decisions and dead ends, " +
		"and coco then says when they are out of date. They are optional, and this is said only once.", nil
}

// Lines returns the findings as a hook gives them, a paragraph each, and then the files that could not be used.
func (r Report) Lines() []string {
	var lines []string
	for _, finding := range r.Findings() {
		lines = append(lines, text.Line("coco: "+finding.Label()+": "+finding.Message()+" "+finding.Advice+" Next: `"+finding.Next+"`"))
	}
	for _, problem := range r.Problems {
		if len(lines) > 0 && !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, problem.Error()) }) {
			lines = append(lines, text.Line("coco: "+problem.Error()))
		}
	}
	return lines
}
