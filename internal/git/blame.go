package git

import (
	"strings"
)

// Authored is a commit with its author and its first parent.
type Authored struct {
	Commit
	Author, Parent string
}

// Blame gives the commit of each line of some content, or nil for a line that none has. It compares
// with the first of the file's names that HEAD knows, and returns nothing if there is none.
func (r Repo) Blame(names []string, content []byte) []*Authored {
	for _, name := range names {
		// A list of commits to ignore is the project's choice, but one that is missing would stop git.
		output, err := r.Feed(string(content), "blame", "--porcelain", "--no-textconv", "--ignore-revs-file=", "--contents=-", "--", name)
		if err == nil {
			return readBlame(output)
		}
	}
	return nil
}

func readBlame(output string) (lines []*Authored) {
	known := map[string]*Authored{}
	var current *Authored
	for line := range strings.SplitSeq(output, "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch {
		case strings.HasPrefix(line, "\t") && current != nil && strings.Trim(current.ID, "0") != "":
			lines = append(lines, current)
		case strings.HasPrefix(line, "\t"):
			lines = append(lines, nil)
		case IsID(key):
			if known[key] == nil {
				known[key] = &Authored{Commit: Commit{ID: key}}
			}
			current = known[key]
		case current == nil:
		case key == "author":
			current.Author = value
		case key == "summary":
			current.Subject = value
		case key == "committer-time":
			current.Time = unixTime(value)
		}
	}
	return lines
}

// Described looks up some commits by their ids, and leaves out those that are gone.
func (r Repo) Described(ids []string) (map[string]Authored, error) {
	found := map[string]Authored{}
	if len(ids) == 0 {
		return found, nil
	}
	output, err := r.Feed(strings.Join(ids, "\n")+"\n", "log", "-z", "--no-walk=unsorted", "--ignore-missing", "--no-show-signature", "--format=%H%n%ct%n%P%n%an%n%s", "--stdin", "--")
	for _, record := range records(output) {
		if fields := strings.SplitN(record, "\n", 5); len(fields) == 5 {
			parent, _, _ := strings.Cut(fields[2], " ")
			found[fields[0]] = Authored{Commit{ID: fields[0], Subject: fields[4], Time: unixTime(fields[1])}, fields[3], parent}
		}
	}
	return found, err
}
