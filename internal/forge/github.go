package forge

import (
	"errors"
	"strconv"
	"strings"
)

func (i Issue) githubSteps(comment string, ready bool) ([]step, []error) {
	issue, repo := strconv.Itoa(i.Number), option("--repo", i.Repository)
	steps := []step{run("gh issue comment "+issue, repo, option("--body", comment))}
	if !ready {
		return steps, nil
	}
	// gh refuses the whole edit where the repository has no such label to remove.
	relabel := run("gh issue edit "+issue, repo, option("--remove-label", inProgress), option("--add-label", isReady))
	relabel.instead = run("gh issue edit "+issue, repo, option("--add-label", isReady)).words
	relabel.refused = inProgress
	steps = append(steps, relabel)
	number := i.Project.Number
	switch {
	case number == "":
		return steps, nil
	case i.Project.ReadyOption == "" || i.Project.Owner == "":
		return steps, []error{errors.New("hatch.json names a project but not its owner or board.statusOptions.ready; move the card to Ready by hand")}
	}
	owner := option("--owner", i.Project.Owner)
	query := func(filter string) []string { return []string{"--format", "json", "--jq", filter} }
	return append(steps,
		run("gh issue view "+issue, repo, strings.Fields("--json url --jq .url")).into("url"),
		run("gh project view "+number, owner, query(".id")).into("project"),
		run("gh project field-list "+number, owner, query(`.fields[] | select(.name == "Status") | .id`)).into("field"),
		// For an issue that is on the board already, this gives its item.
		run("gh project item-add "+number, owner, option("--url", variable("url")), query(".id")).into("item"),
		run("gh project item-edit", option("--id", variable("item")), option("--project-id", variable("project")),
			option("--field-id", variable("field")), option("--single-select-option-id", i.Project.ReadyOption)),
	), nil
}
