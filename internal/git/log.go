package git

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Commit is what coco needs to know of one commit.
type Commit struct {
	ID      string
	Subject string
	Time    time.Time // when it was committed
}

// Recent returns up to limit commits, newest first, from tip along first parents.
func (r Repo) Recent(tip string, limit int) ([]Commit, error) {
	if tip == "" {
		return nil, nil
	}
	if commits, err := r.readRecent(tip, limit); err == nil {
		return commits, nil
	}
	return r.log("--first-parent", "--max-count="+strconv.Itoa(limit), tip)
}

// Between returns the commits that lead from one commit to another, newest first.
func (r Repo) Between(from, to string, limit int) ([]Commit, error) {
	return r.log("--max-count="+strconv.Itoa(limit), to, "^"+from)
}

func (r Repo) log(args ...string) ([]Commit, error) {
	output, err := r.Run(append(append([]string{"log", "-z", "--no-show-signature", "--format=%H %ct %s"}, args...), "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for _, record := range records(output) {
		if fields := strings.SplitN(record, " ", 3); len(fields) == 3 {
			commits = append(commits, Commit{ID: fields[0], Time: unixTime(fields[1]), Subject: fields[2]})
		}
	}
	return commits, nil
}

func (r Repo) readRecent(id string, limit int) ([]Commit, error) {
	store := objectStore{dir: r.ws.CommonDir}
	defer store.close()
	var commits []Commit
	for id != "" && len(commits) < limit {
		if !plumbing.IsHash(id) {
			return nil, errNeedsGit
		}
		raw, err := store.commit(plumbing.NewHash(id))
		if err != nil {
			return nil, err
		}
		commit, parent := parseCommit(id, raw)
		commits, id = append(commits, commit), parent
	}
	return commits, nil
}

func parseCommit(id, raw string) (commit Commit, firstParent string) {
	headers, message, _ := strings.Cut(raw, "\n\n")
	paragraph, _, _ := strings.Cut(strings.TrimLeft(message, "\n"), "\n\n")
	commit = Commit{ID: id, Subject: strings.ReplaceAll(strings.TrimSpace(paragraph), "\n", " ")}
	for header := range strings.SplitSeq(headers, "\n") {
		switch name, value, _ := strings.Cut(header, " "); {
		case name == "parent" && firstParent == "":
			firstParent = value
		case name == "committer":
			if fields := strings.Fields(value); len(fields) >= 2 {
				commit.Time = unixTime(fields[len(fields)-2])
			}
		}
	}
	return commit, firstParent
}

func unixTime(seconds string) time.Time {
	count, _ := strconv.ParseInt(seconds, 10, 64)
	return time.Unix(count, 0).UTC()
}
