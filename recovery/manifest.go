package recovery

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// A snapshot's manifest is the facts that its trees cannot hold, one a line, as
// a key and Go-quoted values.
//
//	Coco-Format: "2"
//	Coco-Conflict: "src/a.go" "2" "100644" "5e1c309d…"
//
// The facts about the whole are its commit message. Those about single files
// are the details: a blob that the message names, or in format 1 the rest of it.
const manifestFormat = 2

type factWriter struct{ strings.Builder }

// add leaves out a fact whose first value is empty.
func (w *factWriter) add(key string, values ...string) {
	if values[0] == "" {
		return
	}
	w.WriteString("Coco-" + key + ":")
	for _, value := range values {
		w.WriteString(" " + strconv.Quote(value))
	}
	w.WriteString("\n")
}

// eachFact visits a manifest's lines. Missing values are "".
func eachFact(manifest string, visit func(key string, values [5]string)) {
	for line := range strings.Lines(manifest) {
		key, rest, _ := strings.Cut(line, ": ")
		key, isFact := strings.CutPrefix(key, "Coco-")
		if !isFact {
			continue
		}
		var values [5]string
		for i := range values {
			quoted, _ := strconv.QuotedPrefix(rest)
			values[i], _ = strconv.Unquote(quoted)
			rest = strings.TrimPrefix(rest[len(quoted):], " ")
		}
		visit(key, values)
	}
}

func writeMessage(saved *Snapshot) string {
	var w factWriter
	w.WriteString(strings.TrimSuffix("coco "+string(saved.Kind)+": "+saved.Note, ": ") + "\n\n")
	w.add("Format", strconv.Itoa(saved.format))
	w.add("Sequence", strconv.Itoa(saved.sequence))
	w.add("Kind", string(saved.Kind))
	w.add("Branch", saved.Branch)
	w.add("Head", saved.Head)
	w.add("Worktree", saved.Worktree, saved.worktreeKey)
	w.add("Session", saved.Session)
	w.add("Note", saved.Note)
	w.add("Files", strconv.Itoa(saved.Files), strconv.Itoa(saved.leftOut))
	w.add("During", saved.during)
	w.add("Trees", saved.trees[0], saved.trees[1])
	w.add("Details", saved.details)
	return w.String()
}

func readMessage(ref git.Ref) *Snapshot {
	saved := &Snapshot{ID: ref.Commit[:idLength], Ref: ref.Name, Commit: ref.Commit, Time: ref.Time, message: ref.Message}
	// Format 1's long list comes last, and listing snapshots does not need it.
	header, _, _ := strings.Cut(ref.Message, "\nCoco-Skipped:")
	eachFact(header, func(key string, values [5]string) {
		number, _ := strconv.Atoi(values[0])
		switch key {
		case "Format":
			saved.format = number
		case "Sequence":
			saved.sequence = number
		case "Kind":
			saved.Kind = Kind(values[0])
		case "Branch":
			saved.Branch = values[0]
		case "Head":
			saved.Head = values[0]
		case "Worktree":
			saved.Worktree, saved.worktreeKey = values[0], values[1]
		case "Session":
			saved.Session = values[0]
		case "Note":
			saved.Note = values[0]
		case "Files":
			saved.Files = number
			saved.leftOut, _ = strconv.Atoi(values[1])
		case "During":
			saved.during = values[0]
		case "Trees":
			saved.trees = [2]string{values[0], values[1]}
		case "Details":
			saved.details = values[0]
		}
	})
	return saved
}

func writeDetails(st *state) string {
	var w factWriter
	for _, path := range sortedKeys(st.held) {
		file, key := st.held[path], "Unchanged"
		if file.changed {
			key = "Changed"
		}
		if file.Exists() {
			w.add(key, path, string(file.Mode), file.ID, fmt.Sprintf("%04o", uint32(file.Perm)), string(file.place))
		}
	}
	for _, path := range sortedKeys(st.unusual) {
		staging := st.unusual[path]
		if staging.Intent != "" {
			w.add("Intent", path, string(staging.Intent))
		}
		for _, side := range staging.Entries(path) {
			key := "Conflict"
			if side.Stage == 0 {
				key = "Staged"
			}
			w.add(key, path, strconv.Itoa(side.Stage), string(side.Mode), side.ID)
		}
		if staging.AssumeUnchanged {
			w.add("Assume-Unchanged", path)
		}
		if staging.SkipWorktree {
			w.add("Skip-Worktree", path)
		}
	}
	for _, path := range sortedKeys(st.withheld) {
		w.add("Withheld", path)
	}
	for _, skip := range st.skipped {
		key := "Skipped"
		if skip.stagingOnly {
			key = "Skipped-Staging"
		} else if skip.private {
			key = "Private"
		}
		w.add(key, skip.Path, skip.Reason)
	}
	return w.String()
}

func readDetails(details string) *state {
	st := &state{held: map[string]heldFile{}, unusual: map[string]snapshot.Staging{}, withheld: map[string]bool{}}
	eachFact(details, func(key string, values [5]string) {
		path := values[0]
		staging := st.unusual[path]
		switch key {
		case "Changed", "Unchanged":
			file := snapshot.File{Entry: git.Entry{Mode: git.Mode(values[1]), ID: values[2]}, Perm: parsePerm(values[3])}
			st.held[path] = heldFile{File: file, place: place(values[4]), changed: key == "Changed"}
		case "Permissions":
			st.held[path] = heldFile{File: snapshot.File{Perm: parsePerm(values[1])}}
		case "Withheld":
			st.withheld[path] = true
		case "Skipped", "Skipped-Staging", "Private":
			st.skipped = append(st.skipped, Skipped{Path: path, Reason: values[1], stagingOnly: key == "Skipped-Staging", private: key == "Private"})
		case "Intent":
			staging.Intent = git.Mode(values[1])
		case "Conflict", "Staged":
			stage, _ := strconv.Atoi(values[1])
			staging.Stages[stage&3] = git.Entry{Mode: git.Mode(values[2]), ID: values[3]}
		case "Assume-Unchanged":
			staging.AssumeUnchanged = true
		case "Skip-Worktree":
			staging.SkipWorktree = true
		}
		if staging != (snapshot.Staging{}) {
			st.unusual[path] = staging
		}
	})
	return st
}

func parsePerm(octal string) fs.FileMode {
	bits, _ := strconv.ParseUint(octal, 8, 9)
	return fs.FileMode(bits)
}

// loadDetails reads all of a snapshot's state but its trees.
func (s Site) loadDetails(saved *Snapshot) (*state, error) {
	if saved.format < 1 || saved.format > manifestFormat {
		return nil, fmt.Errorf("snapshot %s has format \"%d\", which this coco cannot read; upgrade coco", saved.ID, saved.format)
	}
	details := []byte(saved.message)
	if saved.details != "" {
		details = nil
		err := s.git().EachBlob([]string{saved.details}, func(_ int, content io.Reader) (err error) {
			details, err = io.ReadAll(content)
			return err
		})
		if err == nil && details == nil {
			err = errors.New("git has lost its list of files")
		}
		if err != nil {
			return nil, damaged(saved, err)
		}
	}
	st := readDetails(string(details))
	st.head, st.inProgress = git.Head{Branch: saved.Branch, Commit: saved.Head}, saved.during
	return st, nil
}
