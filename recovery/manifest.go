package recovery

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"coco/internal/git"
)

// A snapshot's commit message is its manifest: a subject, then one line for each
// fact that a tree cannot hold, as a key and Go-quoted values.
//
//	Coco-Format: "1"
//	Coco-Conflict: "src/a.go" "2" "100644" "5e1c309d…"
const manifestVersion = "1"

func writeManifest(snapshot *Snapshot, p *picture) string {
	var message strings.Builder
	message.WriteString(strings.TrimSuffix("coco "+string(snapshot.Kind)+": "+snapshot.Note, ": ") + "\n\n")
	line := func(key string, values ...string) {
		if values[0] == "" {
			return
		}
		message.WriteString("Coco-" + key + ":")
		for _, value := range values {
			message.WriteString(" " + strconv.Quote(value))
		}
		message.WriteString("\n")
	}
	line("Format", manifestVersion)
	line("Sequence", strconv.Itoa(snapshot.sequence))
	line("Kind", string(snapshot.Kind))
	line("Branch", snapshot.Branch)
	line("Head", snapshot.Head)
	line("Worktree", snapshot.Worktree)
	line("Session", snapshot.Session)
	line("Note", snapshot.Note)
	line("Files", strconv.Itoa(snapshot.Files))
	line("During", p.inProgress)
	unusual := map[string]staging{}
	for path, at := range p.index {
		if at.Intent != "" || at.conflicted() {
			unusual[path] = at
		}
	}
	for _, path := range sortedKeys(unusual) {
		if mode := unusual[path].Intent; mode != "" {
			line("Intent", path, string(mode))
		}
		for _, side := range unusual[path].entries(path) {
			line("Conflict", path, strconv.Itoa(side.Stage), string(side.Mode), side.ID)
		}
	}
	for _, path := range sortedKeys(p.permissions) {
		line("Permissions", path, fmt.Sprintf("%04o", uint32(p.permissions[path])))
	}
	for _, skip := range p.skipped {
		line("Skipped", skip.Path, skip.Reason)
	}
	return message.String()
}

// eachFact visits a manifest's lines. Missing values are "".
func eachFact(message string, visit func(key string, values [4]string)) {
	for line := range strings.Lines(message) {
		key, rest, _ := strings.Cut(line, ": ")
		key, isFact := strings.CutPrefix(key, "Coco-")
		if !isFact {
			continue
		}
		var values [4]string
		for i := range values {
			quoted, _ := strconv.QuotedPrefix(rest)
			values[i], _ = strconv.Unquote(quoted)
			rest = strings.TrimPrefix(rest[len(quoted):], " ")
		}
		visit(key, values)
	}
}

func describeSnapshot(ref git.Ref) *Snapshot {
	snapshot := &Snapshot{ID: ref.Commit[:idLength], Ref: ref.Name, Commit: ref.Commit, Time: ref.Time, message: ref.Message}
	texts := map[string]*string{
		"Kind": (*string)(&snapshot.Kind), "Branch": &snapshot.Branch, "Head": &snapshot.Head,
		"Worktree": &snapshot.Worktree, "Session": &snapshot.Session, "Note": &snapshot.Note,
	}
	// The long lists come last, and listing snapshots does not need them.
	header, _, _ := strings.Cut(ref.Message, "\nCoco-Skipped:")
	eachFact(header, func(key string, values [4]string) {
		switch key {
		case "Sequence":
			snapshot.sequence, _ = strconv.Atoi(values[0])
		case "Files":
			snapshot.Files, _ = strconv.Atoi(values[0])
		default:
			if field := texts[key]; field != nil {
				*field = values[0]
			}
		}
	})
	return snapshot
}

// load reads a snapshot's picture back.
func (s Site) load(snapshot *Snapshot) (*picture, error) {
	p := &picture{head: git.Head{Branch: snapshot.Branch, Commit: snapshot.Head}, index: map[string]staging{}, permissions: map[string]fs.FileMode{}}
	version := ""
	eachFact(snapshot.message, func(key string, values [4]string) {
		switch path := values[0]; key {
		case "Format":
			version = values[0]
		case "During":
			p.inProgress = values[0]
		case "Intent":
			p.index[path] = staging{Intent: git.Mode(values[1])}
		case "Conflict":
			at := p.index[path]
			stage, _ := strconv.Atoi(values[1])
			at.Stages[stage&3] = git.Entry{Mode: git.Mode(values[2]), ID: values[3]}
			p.index[path] = at
		case "Permissions":
			bits, _ := strconv.ParseUint(values[1], 8, 9)
			p.permissions[path] = fs.FileMode(bits)
		case "Skipped":
			p.skipped = append(p.skipped, Skipped{Path: path, Reason: values[1]})
		}
	})
	if version != manifestVersion {
		return nil, fmt.Errorf("snapshot %s has format %q, which this coco cannot read; upgrade coco", snapshot.ID, version)
	}
	indexCommit := snapshot.Commit + "^2"
	if snapshot.Head == "" {
		indexCommit = snapshot.Commit + "^1"
	}
	staged, err := s.git().Tree(indexCommit)
	if err == nil {
		p.work, err = s.git().Tree(snapshot.Commit)
	}
	for path, entry := range staged {
		p.index[path] = stagedAs(entry)
	}
	if err == nil {
		err = cmp.Or(checkPaths(p.work), checkPaths(p.index))
	}
	if err != nil {
		return nil, fmt.Errorf("snapshot %s is damaged (%w); `coco recover list` shows the others", snapshot.ID, err)
	}
	return p, nil
}

// checkPaths refuses what git itself would not check out. A ref can be fetched from anywhere.
func checkPaths[V any](files map[string]V) error {
	for path := range files {
		if !fs.ValidPath(strings.ToValidUTF8(path, "?")) || !filepath.IsLocal(path) || strings.Contains("/"+strings.ToLower(filepath.ToSlash(path))+"/", "/.git/") {
			return fmt.Errorf("it holds the path %q", path)
		}
	}
	return nil
}
