package git

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// Change is a path that differs between HEAD, the index and the work tree.
type Change struct {
	Path   string
	InHead Entry // zero for a new or conflicted path
	// InIndex holds the staged entry at 0, or the sides of a conflict at 1 to 3.
	InIndex [4]Entry
	OnDisk  Mode // of a tracked path without a conflict
	// Staged and Unstaged are git's status letters, '.' for no change.
	Staged, Unstaged byte
	Untracked        bool
	Conflicted       bool
	// Repository is set for a submodule or an untracked repository inside this one.
	Repository bool
	// InnerWork is set when that repository holds work that this one cannot record.
	InnerWork bool
	// Moved is set when a submodule is at another commit than the index records.
	Moved bool
}

// IsNew reports whether HEAD has no such path.
func (c Change) IsNew() bool {
	return c.Untracked || (!c.Conflicted && (c.Staged == 'A' || c.Unstaged == 'A'))
}

// Status is what `git status` found.
type Status struct {
	Changes []Change
	Closed  []string // folders that git could not look into, which it only warns of
}

// Status lists every change, untracked files one by one, without touching the
// index. A rename is a deletion and an addition.
func (r Repo) Status() ([]Change, error) {
	status, err := r.ReadStatus()
	return status.Changes, err
}

// ReadStatus is Status with all that goes with it, of some paths or of all.
func (r Repo) ReadStatus(paths ...string) (Status, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"}
	if r.ws.IsHome() {
		args = append(args, "--untracked-files=no") // or all that the user owns would be new work
	}
	args = slices.Concat([]string{"--literal-pathspecs"}, args, []string{"--"}, paths)
	r.warnings = new(bytes.Buffer)
	r = r.withEnv("LANGUAGE=en")
	output, err := r.Run(args...)
	for retries := 3; retries > 0 && DiedReading(err); retries-- {
		r.warnings.Reset()
		output, err = r.Run(args...)
	}
	if err != nil {
		return Status{}, err
	}
	var status Status
	for _, record := range records(output) {
		if change, ok := parseStatus(record); ok {
			status.Changes = append(status.Changes, change)
		}
	}
	for _, warning := range strings.Split(r.warnings.String(), "could not open directory '")[1:] {
		if folder, _, found := strings.Cut(warning, "/': "); found {
			status.Closed = append(status.Closed, folder)
		}
	}
	return status, nil
}

func parseStatus(record string) (Change, bool) {
	kind, rest, _ := strings.Cut(record, " ")
	if kind == "?" {
		path, nested := strings.CutSuffix(rest, "/")
		return Change{Path: path, Staged: '.', Unstaged: '?', Untracked: true, Repository: nested, InnerWork: nested}, true
	}
	count := map[string]int{"1": 8, "u": 10}[kind]
	fields := strings.SplitN(rest, " ", count)
	if count == 0 || len(fields) != count || len(fields[0]) != 2 {
		return Change{}, false
	}
	change := Change{
		Path: fields[count-1], Staged: fields[0][0], Unstaged: fields[0][1], Conflicted: kind == "u",
		Repository: strings.HasPrefix(fields[1], "S"), InnerWork: strings.ContainsAny(fields[1], "MU"), Moved: strings.Contains(fields[1], "C"),
	}
	if change.Conflicted {
		// "<XY> <submodule> <mode 1> <mode 2> <mode 3> <mode on disk> <id 1> <id 2> <id 3> <path>"
		for stage := 1; stage <= 3; stage++ {
			change.InIndex[stage] = entryOf(fields[1+stage], fields[5+stage])
		}
		return change, true
	}
	// "<XY> <submodule> <mode in HEAD> <mode in index> <mode on disk> <id in HEAD> <id in index> <path>"
	change.InHead = entryOf(fields[2], fields[5])
	change.InIndex[0] = entryOf(fields[3], fields[6])
	change.OnDisk = Mode(fields[4])
	return change, true
}

func entryOf(mode, id string) Entry {
	if mode == "000000" {
		return Entry{}
	}
	return Entry{Mode(mode), id}
}

// LineCount is the size of one file's change.
type LineCount struct {
	Path   string
	From   string // the old name of a renamed file
	Lines  int    // added plus deleted
	Binary bool
}

// maxPathspecBytes keeps a command line within every system's limit.
const maxPathspecBytes = 16 << 10

// CountLines measures how the work tree, or with staged the index, differs from
// a commit; "" is the empty tree. It may also report paths that were not asked
// for. Unlike `git diff`, it leaves the index alone.
func (r Repo) CountLines(commit string, paths []string, staged bool) ([]LineCount, error) {
	commit, err := r.orEmptyTree(commit)
	if err != nil {
		return nil, err
	}
	args := []string{"--literal-pathspecs", "diff-index", "--numstat", "-z", "--find-renames", "-l100", "--no-ext-diff", "--no-textconv"}
	if staged {
		args = append(args, "--cached")
	}
	if len(paths) > 200 || len(nulList(paths)) > maxPathspecBytes {
		paths = nil
	}
	output, err := r.Run(slices.Concat(args, []string{commit, "--"}, paths)...)
	if err != nil {
		return nil, err
	}
	return parseNumstat(records(output)), nil
}

func (r Repo) orEmptyTree(commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.Run("hash-object", "-t", "tree", "--stdin")
}

func parseNumstat(rest []string) []LineCount {
	var counts []LineCount
	for len(rest) > 0 {
		fields := strings.SplitN(rest[0], "\t", 3)
		rest = rest[1:]
		if len(fields) != 3 {
			continue
		}
		added, _ := strconv.Atoi(fields[0])
		deleted, _ := strconv.Atoi(fields[1])
		count := LineCount{Path: fields[2], Lines: added + deleted, Binary: fields[0] == "-"}
		if count.Path == "" && len(rest) >= 2 {
			count.From, count.Path, rest = rest[0], rest[1], rest[2:]
		}
		counts = append(counts, count)
	}
	return counts
}

// Tracked returns those of some paths that the index holds.
func (r Repo) Tracked(paths ...string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil // git would list every file
	}
	output, err := r.Run(append([]string{"--literal-pathspecs", "ls-files", "-z", "--"}, paths...)...)
	return records(output), err
}
