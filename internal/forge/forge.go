// Package forge comments on an issue, and puts it back to Ready, through the
// programs of GitHub, GitLab and Azure DevOps. A Post is planned first, so that
// it can be shown; only Send starts anything.
package forge

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// The platforms, as the settings name them.
const (
	GitHub = "github"
	GitLab = "gitlab"
	Azure  = "azure-devops"
)

// Issue is an issue or work item, and where it is.
type Issue struct {
	Platform string
	Number   int
	Owner    string
	// Repository is owner/name, or "" where the program has to work it out from the git remote.
	Repository string
	Project    Project
}

// Project is a GitHub project. Its Number is "" if there is none.
type Project struct{ Owner, Number, ReadyOption string }

// Post is a progress comment and the commands that deliver it.
type Post struct {
	Platform, Comment string
	Issue             int
	// Warnings name what the commands leave undone.
	Warnings []error
	// Refusal, if set, is why it must not be sent.
	Refusal error

	dir   string
	steps []step
}

// Post plans a comment, to be sent from dir. With ready the issue also goes back to Ready.
func (i Issue) Post(dir, comment string, ready bool) (*Post, error) {
	passed := []string{i.Owner, i.Repository, i.Project.Owner, i.Project.Number, i.Project.ReadyOption}
	if i.Platform == Azure {
		passed = passed[:1] // a project's name may hold spaces, and az needs none
	}
	plain := regexp.MustCompile(`^(\w[\w./-]*)?$`)
	for _, value := range passed {
		if !plain.MatchString(value) {
			return nil, fmt.Errorf("%q is no name of an owner, repository or project", value)
		}
	}
	post := &Post{Platform: i.Platform, Comment: comment, Issue: i.Number, dir: dir}
	switch i.Platform {
	case GitLab:
		post.steps = i.gitlabSteps(comment, ready)
	case Azure:
		post.steps, post.Warnings = i.azureSteps(comment, ready)
	default:
		post.steps, post.Warnings = i.githubSteps(comment, ready)
	}
	return post, nil
}

// RepositoryAt returns the repository that a git remote's address names: its
// whole path, or on Azure organisation/project. It is "" for a local one.
func RepositoryAt(address string) string {
	if !strings.Contains(address, "://") && strings.Contains(address, ":") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1) // user@host:path
	}
	remote, err := url.Parse(address)
	if err != nil || len(remote.Host) < 2 { // a drive letter is no host
		return ""
	}
	name := azureProject(remote.Hostname(), strings.TrimSuffix(strings.Trim(remote.Path, "/"), ".git"))
	if !strings.Contains(name, "/") || strings.Contains(name, "@") { // never a credential
		return ""
	}
	return name
}
