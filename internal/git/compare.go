package git

import (
	"slices"
	"strings"
)

// Difference is a path that was added ('A'), deleted ('D') or otherwise changed.
type Difference struct {
	Path   string
	Status byte
	// From and To are zero where there is nothing.
	From, To Entry
}

// Staged lists what the index would commit on top of a commit; "" is an unborn
// branch. It reads no file of the work tree.
func (r Repo) Staged(commit string) ([]Difference, error) {
	if commit == "" {
		return r.differences("diff", "--cached", "--no-relative", "--ignore-submodules=none")
	}
	return r.differences("diff-index", "--cached", "--ita-invisible-in-index", "--ignore-submodules=none", commit)
}

// Differing lists the paths that differ between two commits, given by their ids.
// The first may be "", the unborn commit.
func (r Repo) Differing(from, to string) ([]Difference, error) {
	from, err := r.orEmptyTree(from)
	if err != nil {
		return nil, err
	}
	return r.differences("diff-tree", "-r", from, to)
}

func (r Repo) differences(command string, args ...string) ([]Difference, error) {
	output, err := r.Run(slices.Concat([]string{command, "--raw", "--no-abbrev", "-z", "--no-renames"}, args, []string{"--"})...)
	var found []Difference
	for rest := records(output); len(rest) >= 2; rest = rest[1:] {
		// ":<old mode> <new mode> <old id> <new id> <status>", and then the path
		if fields := strings.Fields(rest[0]); len(fields) == 5 {
			rest = rest[1:]
			found = append(found, Difference{rest[0], fields[4][0], entryOf(fields[0][1:], fields[2]), entryOf(fields[1], fields[3])})
		}
	}
	return found, err
}

// Lacking returns the files or folders that a commit does not have.
func (r Repo) Lacking(commit string, paths []string) ([]string, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return strings.ContainsAny(path, "\r\n") })
	if len(paths) == 0 {
		return nil, nil
	}
	output, err := r.Feed(commit+":"+strings.Join(paths, "\n"+commit+":")+"\n", "cat-file", "--batch-check")
	var lacking []string
	for i, line := range strings.Split(output, "\n") {
		if i < len(paths) && strings.HasSuffix(line, " missing") {
			lacking = append(lacking, paths[i])
		}
	}
	return lacking, err
}

// Patch returns how the work tree, or with staged the index, differs from a
// commit, with one line of context. Given too many paths it covers them all.
func (r Repo) Patch(commit string, paths []string, staged bool) (string, error) {
	args := []string{"--literal-pathspecs", "diff-index", "--unified=1", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color"}
	if staged {
		args = append(args, "--cached")
	}
	if len(paths) > 200 || len(nulList(paths)) > maxPathspecBytes {
		paths = nil
	}
	return r.Run(slices.Concat(args, []string{commit, "--"}, paths)...)
}
