package hatch

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"coco/internal/notes"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/workspace"
)

const (
	scopeSection session.Section[[]string] = "hatch.scope"

	scopeFromEdits = 3
	maxScopeBytes  = 16 << 10
)

// Scope returns the globs that were given for a session.
func Scope(state *session.Record) []string { return *scopeSection.Of(state) }

// SetScope replaces them with ones from ParseScope.
func SetScope(state *session.Record, globs []string) { *scopeSection.Of(state) = globs }

// ParseScope turns globs, files and folders, as typed in dir, into globs from
// the top of the work tree.
func ParseScope(ws *workspace.Workspace, dir string, typed []string) ([]string, error) {
	var globs []string
	for _, given := range typed {
		whole := given
		if !filepath.IsAbs(given) {
			whole = filepath.Join(dir, given)
		}
		glob, inside := ws.Rel(whole)
		switch {
		case strings.TrimSpace(given) == "":
			return nil, fmt.Errorf("a glob is empty; give one such as %q", "src/auth/**")
		case !inside:
			return nil, fmt.Errorf("%q lies outside the work tree; give a glob within %s", given, ws.Root)
		case !doublestar.ValidatePattern(glob):
			return nil, fmt.Errorf("%q is not a valid glob; close each [ and {, or put \\ before it", given)
		case glob == ".":
			glob = "**"
		}
		if !slices.Contains(globs, glob) {
			globs = append(globs, glob)
		}
	}
	if len(strings.Join(globs, " ")) > maxScopeBytes {
		return nil, fmt.Errorf("%d globs are too many to keep; quote a glob so that the shell leaves it alone", len(globs))
	}
	return globs, nil
}

// inGlob reports whether a glob matches a file or a folder above it. One such
// as *.go matches at any depth, as in .gitignore.
func inGlob(glob, name string) bool {
	if strings.HasPrefix(glob, "*") && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	for ; name != path.Dir(name); name = path.Dir(name) {
		if name == glob || doublestar.MatchUnvalidated(glob, name) { // [id].tsx is a name as well as a glob
			return true
		}
	}
	return false
}

// inBrief takes in a briefed file's neighbours, such as its test.
func inBrief(briefed, name string) bool {
	isFile := path.Ext(briefed) != ""
	return inGlob(briefed, name) || (isFile && strings.Contains(briefed, "/") && path.Dir(briefed) == path.Dir(name))
}

// edited lists the files that the agent and its sub-agents wrote, latest last.
func (s Subject) edited() []string {
	return slices.DeleteFunc(s.Session.Ledger().Edited(), workspace.IsBookkeeping)
}

func (s Subject) scope(recorded notes.SessionState) Check {
	globs, matches := Scope(s.Session), inGlob
	label := text.Paths(globs, 3)
	if len(globs) == 0 && s.Workspace != nil {
		globs, matches, label = notes.BriefPaths(s.Workspace.Root, recorded), inBrief, "the codebase map"
	}
	if len(globs) == 0 {
		return verdict(Unassessed, "no scope given; `coco hatch scope GLOB...` sets one")
	}
	edited := s.edited()
	outside := slices.DeleteFunc(slices.Clone(edited), func(name string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, name) })
	})
	evidence := fmt.Sprintf("%d of %s outside %s", len(outside), text.Count(len(edited), "edited file"), label)
	if len(outside) > 0 {
		evidence += ": " + text.Paths(outside, namesShown)
	}
	switch {
	case len(edited) == 0:
		return verdict(Unassessed, "no file edited yet")
	case len(edited) >= scopeFromEdits && 2*len(outside) > len(edited):
		return symptom(func() string { return evidence })
	default:
		return verdict(Healthy, evidence)
	}
}
