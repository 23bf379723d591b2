package git

import (
	"strings"
	"time"
)

// Ref is a ref and the commit that it points at.
type Ref struct {
	Name    string
	Commit  string
	Time    time.Time
	Message string
}

// Refs lists the refs under a prefix, by name.
func (r Repo) Refs(prefix string) ([]Ref, error) {
	output, err := r.Run("for-each-ref", "--sort=refname", "--format=%(refname) %(objectname) %(committerdate:unix) %(contents)%00", prefix)
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for _, record := range records(output) {
		if fields := strings.SplitN(strings.TrimPrefix(record, "\n"), " ", 4); len(fields) == 4 {
			refs = append(refs, Ref{Name: fields[0], Commit: fields[1], Time: unixTime(fields[2]), Message: fields[3]})
		}
	}
	return refs, nil
}

// SetRef points a ref at a commit.
func (r Repo) SetRef(name, commit string) error {
	_, err := r.Run("update-ref", name, commit)
	return err
}

// RemoveRefs deletes refs, all or none.
func (r Repo) RemoveRefs(names []string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := r.Feed("delete "+strings.Join(names, "\ndelete ")+"\n", "update-ref", "--stdin")
	return err
}

// PutHead moves HEAD, and makes or moves the branch that it is to be on. It changes no file, and fails if
// HEAD's own branch is no longer at from. With no commit, the branch is unborn again.
func (r Repo) PutHead(from, to Head, reason string) (err error) {
	switch {
	case to.Branch == from.Branch && to.Commit == "":
		_, err = r.Run("update-ref", "-m", reason, "-d", "HEAD", from.Commit)
	case to.Branch == from.Branch:
		_, err = r.Run("update-ref", "-m", reason, "HEAD", to.Commit, from.Commit)
	case to.Branch == "":
		_, err = r.Run("update-ref", "-m", reason, "--no-deref", "HEAD", to.Commit)
	default:
		if to.Commit != "" {
			_, err = r.Run("update-ref", "-m", reason, BranchPrefix+to.Branch, to.Commit)
		}
		if err == nil {
			_, err = r.Run("symbolic-ref", "-m", reason, "HEAD", BranchPrefix+to.Branch)
		}
	}
	return err
}

// PushedTo names a remote branch that holds a commit, or returns "".
func (r Repo) PushedTo(commit string) (string, error) {
	return r.Run("for-each-ref", "--count=1", "--format=%(refname:short)", "--contains", commit, "refs/remotes/")
}
