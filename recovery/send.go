package recovery

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"coco/internal/git"
	"coco/internal/secret"
	"coco/internal/text"
	"coco/internal/workspace"
)

// A task file carries a checkpoint to another machine. It is a git bundle with one ref, whose name ends in
// the version of the format. That is a commit of one file, the task in JSON, and its parent is the snapshot.
const (
	taskRefPrefix   = "refs/coco-task/"
	taskFileVersion = 1
	taskBlobName    = "task.json"

	maxTaskFileBytes = 1 << 30
)

// Sent is what a task file holds besides its checkpoint.
type Sent struct {
	Bytes   int64
	Commits int // those that no remote branch has
	HasTask bool
	// Skipped are the files that the checkpoint holds on this machine only.
	Skipped []Skipped
}

// CheckDestination refuses, before anything is saved, a path at which a task file would destroy something else.
func CheckDestination(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("--to %s: there is no folder %s; make it, or name another place", path, filepath.Dir(path))
		}
		return nil
	}
	if info.Mode().IsRegular() && (info.Size() == 0 || IsTaskFile(path)) { // mktemp makes an empty one
		return nil
	}
	return fmt.Errorf("--to %s exists and is no task file of coco's, so it is not replaced; name a new file", path)
}

// Send writes a checkpoint, the task and the unpushed commits to a task file.
func (s Site) Send(saved *Snapshot, path string, include Include) (*Sent, error) {
	sent := new(Sent)
	if saved.Head != "" {
		if err := s.checkUnpushed(saved.Head, include); err != nil {
			return nil, err
		}
		count, _ := s.git().Run("rev-list", "--count", saved.Head, "--not", "--remotes")
		sent.Commits, _ = strconv.Atoi(count)
	}
	st, err := s.load(saved)
	if err != nil {
		return nil, err
	}
	sent.Skipped = st.onlyOnItsMachine()
	commit, err := s.storeTask(saved, sent)
	if err != nil {
		return nil, err
	}
	sent.Bytes, err = s.writeBundle(path, commit)
	return sent, err
}

// onlyOnItsMachine lists the changed files of which git has no version, since their filter would not give one.
func (st *state) onlyOnItsMachine() (skipped []Skipped) {
	isNamed := map[string]bool{}
	for _, skip := range st.skipped {
		isNamed[skip.Path] = true
	}
	work, staged := entriesOf(st.work), entriesOf(st.staged)
	for _, path := range sortedKeys(st.held) {
		if file := st.held[path]; file.place == inStateFolder && file.changed && !isNamed[path] && work[path] == staged[path] {
			skipped = append(skipped, Skipped{Path: path, Reason: "goes through a filter, such as Git LFS, so only what is staged of it travels"})
		}
	}
	return skipped
}

func entriesOf(list []git.IndexEntry) map[string]git.Entry {
	entries := make(map[string]git.Entry, len(list))
	for _, entry := range list {
		entries[entry.Path] = entry.Entry
	}
	return entries
}

// WasCommitted reports whether an unpushed commit has a path, so that --include can name a file that has since been deleted.
func (s Site) WasCommitted(name string) bool {
	changes, _ := s.git().UnpushedChanges("HEAD")
	return slices.ContainsFunc(changes, func(change git.Difference) bool { return Include{name}.has(change.Path) })
}

// checkUnpushed keeps a secret that was committed by mistake on this machine. A commit cannot travel without one of its files.
func (s Site) checkUnpushed(head string, include Include) error {
	changes, err := s.git().UnpushedChanges(head)
	if err != nil {
		return err
	}
	var suspects []string
	var files []git.Difference
	var ids []string
	for _, change := range changes {
		switch {
		case include.has(change.Path), change.To.Mode != git.Regular && change.To.Mode != git.Executable:
		case change.Status == 'A' && secret.InName(change.Path):
			suspects = append(suspects, change.Path)
		default:
			files, ids = append(files, change), append(ids, change.To.ID)
		}
	}
	known := s.ignoredSecrets()
	err = s.git().EachBlob(ids, func(i int, blob io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(blob, maxNewBytes))
		if err != nil {
			return err
		}
		kind, err := s.addedSecret(known, git.Change{Path: files[i].Path, InHead: files[i].From}, content)
		if kind != "" {
			suspects = append(suspects, files[i].Path)
		}
		return err
	})
	if err == nil && len(suspects) > 0 {
		return fmt.Errorf("the unpushed commits seem to add a secret (%s), so no file was written; take it out of them, or name each such path with --include",
			text.Paths(distinct(suspects), 10))
	}
	return err
}

func (s Site) storeTask(saved *Snapshot, sent *Sent) (commit string, err error) {
	var task []byte
	if task, sent.HasTask, err = s.Tasks().Pack(s.lastRestored()); err != nil {
		return "", err
	}
	scratch, err := s.newScratch()
	if err != nil {
		return "", err
	}
	defer removeScratch(scratch)
	pack, err := s.git().NewPack(git.ConventionsOf(saved.Commit), scratch)
	if err != nil {
		return "", err
	}
	defer pack.Close()
	tree := pack.AddTree([]git.IndexEntry{{Entry: git.Entry{Mode: git.Regular, ID: pack.AddText(string(task))}, Path: taskBlobName}})
	commit = pack.AddCommit(tree, "coco: the task\n", s.Now, saved.Commit)
	return commit, pack.Store()
}

// writeBundle leaves a whole file or none. Only its owner can read it, as it has their words.
func (s Site) writeBundle(path, commit string) (bytes int64, err error) {
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), workspace.DraftName()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	err = s.git().WriteBundle(draft, taskRefPrefix+strconv.Itoa(taskFileVersion), commit)
	bytes, _ = draft.Seek(0, io.SeekEnd)
	switch err = errors.Join(err, draft.Sync(), draft.Close()); {
	case err != nil:
		return 0, fmt.Errorf("cannot write %s: %w", path, err)
	case bytes > maxTaskFileBytes:
		return 0, fmt.Errorf("the file would take %s, and the limit is %s; push the commits first", text.Bytes(bytes), text.Bytes(maxTaskFileBytes))
	default:
		return bytes, os.Rename(draft.Name(), path)
	}
}

// taskBundle is a task file of which only the header has been read.
type taskBundle struct {
	*git.Bundle
	commit string
}

var (
	errNoTaskFile = errors.New("it is no task file; `coco checkpoint --to FILE` writes one")
	errCutOff     = errors.New("it is cut off or damaged; copy it again")
)

func openTaskFile(path string) (*os.File, taskBundle, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, taskBundle{}, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, taskBundle{}, errNoTaskFile
	case info.Size() > maxTaskFileBytes:
		return nil, taskBundle{}, fmt.Errorf("it takes %s, and no task file is over %s", text.Bytes(info.Size()), text.Bytes(maxTaskFileBytes))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, taskBundle{}, errors.Unwrap(err)
	}
	bundle, err := readTaskHeader(file)
	if err != nil {
		return nil, bundle, errors.Join(err, file.Close())
	}
	return file, bundle, nil
}

// IsTaskFile reports whether a path leads to a task file.
func IsTaskFile(path string) bool {
	file, _, err := openTaskFile(path)
	return err == nil && file.Close() == nil
}

func readTaskHeader(file io.Reader) (taskBundle, error) {
	bundle, err := git.ReadBundle(file)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return taskBundle{}, errCutOff
	} else if err != nil {
		return taskBundle{}, errNoTaskFile
	}
	for ref, commit := range bundle.Refs {
		switch version, isTask := strings.CutPrefix(ref, taskRefPrefix); {
		case isTask && version == strconv.Itoa(taskFileVersion):
			return taskBundle{bundle, commit}, nil
		case isTask:
			return taskBundle{}, fmt.Errorf("it has format %q, which this coco cannot read; upgrade coco", text.Clip(version, 10))
		}
	}
	return taskBundle{}, errNoTaskFile
}
