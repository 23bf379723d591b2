package hatch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	github = "github"
	gitlab = "gitlab"
	azure  = "azure-devops"
)

// Post is a progress comment and the commands that deliver it.
type Post struct {
	Platform, Comment string
	Issue             int
	// Warnings name what the commands leave undone.
	Warnings []error
	dir      string
	steps    []step
	refusal  error // why it must not be sent
}

func (p *Progress) platform() string { return cmp.Or(p.subject.Settings.Platform, github) }

// repository is owner/name, or "" where the program has to work it out from the git remote.
func (p *Progress) repository() string {
	name := cmp.Or(p.board.Project, p.board.Repo)
	if p.platform() == github {
		name = cmp.Or(p.board.Repo, p.board.Project)
	}
	if p.board.Owner == "" || name == "" {
		return ""
	}
	return p.board.Owner + "/" + name
}

// Post plans the comment. With partial the issue also goes back to Ready.
func (p *Progress) Post(partial bool) (*Post, error) {
	post := &Post{Platform: p.platform(), Comment: p.comment(partial), Issue: p.issue, dir: p.subject.Workspace.Root}
	passed := []string{p.board.Owner, p.repository(), p.board.ProjectNumber, p.board.ReadyOption}
	if post.Platform == azure {
		passed = passed[:1] // a project's name may hold spaces, and az needs none
	}
	plain := regexp.MustCompile(`^(\w[\w./-]*)?$`)
	for _, value := range passed {
		if !plain.MatchString(value) {
			return nil, fmt.Errorf("%q in %s/hatch.json is no name of an owner, repository or project; correct it there", value, p.board.Folder)
		}
	}
	switch issue := strconv.Itoa(p.issue); post.Platform {
	case gitlab:
		post.steps = p.gitlabSteps(issue, post.Comment, partial)
	case azure:
		post.steps = p.azureSteps(issue, post.Comment, partial)
	default:
		post.steps, post.Warnings = p.githubSteps(issue, post.Comment, partial)
	}
	if p.boardFault != nil {
		post.refusal = fmt.Errorf("nothing was sent, as %s/hatch.json cannot be read and may name another platform or repository", p.board.Folder)
	}
	return post, nil
}

func option(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{name, value}
}

func (p *Progress) githubSteps(issue, comment string, partial bool) ([]step, []error) {
	repo := option("--repo", p.repository())
	steps := []step{run("gh issue comment "+issue, repo, option("--body", comment))}
	if !partial {
		return steps, nil
	}
	steps = append(steps, run("gh issue edit "+issue, repo, strings.Fields("--remove-label status:in-progress --add-label status:ready")))
	number := p.board.ProjectNumber
	switch {
	case number == "":
		return steps, nil
	case p.board.ReadyOption == "" || p.board.Owner == "":
		return steps, []error{errors.New("hatch.json names a project but not its owner or board.statusOptions.ready; move the card to Ready by hand")}
	}
	owner := option("--owner", p.board.Owner)
	query := func(filter string) []string { return []string{"--format", "json", "--jq", filter} }
	return append(steps,
		run("gh issue view "+issue, repo, strings.Fields("--json url --jq .url")).into("url"),
		run("gh project view "+number, owner, query(".id")).into("project"),
		run("gh project field-list "+number, owner, query(`.fields[] | select(.name == "Status") | .id`)).into("field"),
		// For an issue that is on the board already, this gives its item.
		run("gh project item-add "+number, owner, option("--url", variable("url")), query(".id")).into("item"),
		run("gh project item-edit", option("--id", variable("item")), option("--project-id", variable("project")),
			option("--field-id", variable("field")), option("--single-select-option-id", p.board.ReadyOption)),
	), nil
}

func (p *Progress) gitlabSteps(issue, comment string, partial bool) []step {
	repo := option("--repo", p.repository())
	steps := []step{run("glab issue note "+issue, repo, option("--message", comment))}
	if partial {
		// Only paid plans swap scoped labels by themselves.
		steps = append(steps, run("glab issue update "+issue, repo, strings.Fields("--label status::ready --unlabel status::in-progress")))
	}
	return steps
}

func (p *Progress) azureSteps(issue, comment string, partial bool) []step {
	item := []string{"--id", issue}
	if p.board.Owner != "" {
		item = append(item, "--org", "https://dev.azure.com/"+p.board.Owner)
	}
	steps := []step{run("az boards work-item update", item, option("--discussion", asHTML(comment)))}
	if !partial {
		return steps
	}
	// Ready and In Progress share a state, so a tag tells them apart. The item's other tags are written back with it.
	return append(steps,
		run("az boards work-item show", item, option("--query", `fields."System.Tags"`), option("--output", "tsv")).into("tags"),
		run("az boards work-item update", item, option("--state", "Active"), option("--fields", "System.Tags=status:ready; "+variable("tags"))),
	)
}
