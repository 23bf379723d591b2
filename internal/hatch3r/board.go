// Package hatch3r reads hatch3r's board settings and writes its handoffs.
package hatch3r

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"coco/internal/forge"
	"coco/internal/userfile"
)

// Board is what hatch3r's hatch.json says of where the issues are.
type Board struct {
	// Folder is the one that holds hatch.json, and so the handoffs.
	Folder string

	owner, project, repo string
	cards                forge.Project
}

// ReadBoard reads the first of the named files that exists. With none, or with
// an error, only the board's Folder is set.
func ReadBoard(root string, names []string) (Board, error) {
	for _, name := range names {
		content, err := userfile.ReadJSON(filepath.Join(root, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		get := func(keys ...string) string {
			value := gjson.Parse(content)
			for _, key := range keys {
				value = userfile.Member(value, key)
			}
			return strings.TrimSpace(value.String())
		}
		return Board{
			Folder:  path.Dir(name),
			owner:   cmp.Or(get("namespace"), get("owner"), get("board", "owner")),
			project: get("project"),
			repo:    cmp.Or(get("repo"), get("board", "repo")),
			cards: forge.Project{
				Owner:       cmp.Or(get("board", "owner"), get("namespace"), get("owner")),
				Number:      get("board", "projectNumber"),
				ReadyOption: get("board", "statusOptions", "ready"),
			},
		}, err
	}
	return Board{Folder: path.Dir(names[0])}, nil
}

// Issue places an issue on the board. The platform is GitHub unless one is named.
func (b Board) Issue(platform string, number int) forge.Issue {
	issue := forge.Issue{Platform: cmp.Or(platform, forge.GitHub), Number: number, Owner: b.owner, Project: b.cards}
	name := cmp.Or(b.project, b.repo)
	if issue.Platform == forge.GitHub {
		name = cmp.Or(b.repo, b.project)
	}
	if b.owner != "" && name != "" {
		issue.Repository = b.owner + "/" + name
	}
	return issue
}

// WorkItem is an issue in a handoff's notation, or "" if its number or repository is unknown.
func WorkItem(issue forge.Issue) string {
	switch {
	case issue.Number == 0 || issue.Repository == "":
		return ""
	case issue.Platform == forge.Azure:
		return fmt.Sprintf("ado:%s:work-item/%d", issue.Repository, issue.Number)
	case issue.Platform == forge.GitLab:
		return fmt.Sprintf("gl:%s!%d", issue.Repository, issue.Number)
	default:
		return fmt.Sprintf("gh:%s#%d", issue.Repository, issue.Number)
	}
}

// Model returns the model that one of hatch3r's aliases stands for, and any other name as it is.
func Model(name string) string {
	switch strings.ToLower(name) {
	case "opus", "sonnet":
		return name + "-5"
	case "haiku":
		return "haiku-4-5"
	case "codex", "codex-prev", "codex-mini":
		return "gpt-5"
	}
	return name
}
