package forge

import (
	"strconv"
	"strings"
)

func (i Issue) gitlabSteps(comment string, ready bool) []step {
	issue, repo := strconv.Itoa(i.Number), option("--repo", i.Repository)
	steps := []step{run("glab issue note "+issue, repo, option("--message", comment))}
	if ready {
		// Only paid plans swap scoped labels by themselves.
		steps = append(steps, run("glab issue update "+issue, repo, strings.Fields("--label status::ready --unlabel status::in-progress")))
	}
	return steps
}
