package recovery

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// Version 1 has no flags, and names a filtered file by what the filter made of it.
const operationVersion = 2

// operation is the last commit or restore. It is written before anything
// changes, so that one which was interrupted can be finished or undone.
type operation struct {
	Version int    `json:"version"`
	Before  string `json:"before"` // the snapshot taken first
	Head    string `json:"head"`   // the commit that HEAD was at then
	Done    bool   `json:"done"`
	Undoing bool   `json:"undoing,omitempty"`

	Restored string `json:"restored,omitempty"` // a restore's snapshot
	Subject  string `json:"subject,omitempty"`  // a commit's
	Commit   string `json:"commit,omitempty"`   // once it exists
	// Held are staged paths that the commit left out; they stay staged.
	Held []quotedPath `json:"held,omitempty"`

	// Work and Index hold what the operation leaves at each path that it changes.
	Work  map[quotedPath]git.Entry        `json:"work,omitempty"`
	Index map[quotedPath]snapshot.Staging `json:"index,omitempty"`
	// Displaced are files that no snapshot could hold and that were moved aside.
	Displaced []quotedPath `json:"displaced,omitempty"`
}

// quotedPath survives JSON even when it is not UTF-8. Unlike a snapshot.Path, it does so as a key.
type quotedPath struct{ path string }

func (q quotedPath) MarshalText() ([]byte, error) { return snapshot.Path(q.path).MarshalText() }

func (q *quotedPath) UnmarshalText(text []byte) error {
	return (*snapshot.Path)(&q.path).UnmarshalText(text)
}

func pathsIn[V any](changes map[quotedPath]V) []string {
	paths := make([]string, 0, len(changes))
	for name := range changes {
		paths = append(paths, name.path)
	}
	return distinct(paths)
}

func quoteKeys[V any](into map[quotedPath]V, changes map[string]V) map[quotedPath]V {
	if into == nil {
		into = map[quotedPath]V{}
	}
	for path, value := range changes {
		into[quotedPath{path}] = value
	}
	return into
}

func quoteAll(paths []string) []quotedPath {
	quoted := make([]quotedPath, len(paths))
	for i, path := range paths {
		quoted[i] = quotedPath{path}
	}
	return quoted
}

func (s Site) operationPath() string {
	return filepath.Join(s.Workspace.GitStateDir(), "operation.json")
}

// lastOperation returns nil if there is none.
func (s Site) lastOperation() (*operation, error) {
	data, err := os.ReadFile(s.operationPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	op := new(operation)
	if err == nil {
		err = json.Unmarshal(data, op)
	}
	if err == nil && (op.Version < 1 || op.Version > operationVersion) {
		err = fmt.Errorf("it has version %d", op.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w); `coco recover list` shows the snapshot taken before each change", s.operationPath(), err)
	}
	return op, nil
}

// record makes op the last operation; nil means none.
func (s Site) record(op *operation) error {
	if op == nil {
		return os.RemoveAll(s.operationPath())
	}
	op.Version = operationVersion
	data, err := json.Marshal(op)
	if err != nil {
		return err
	}
	return workspace.ReplaceFile(s.operationPath(), data, 0o644)
}

// undoPoint is the id of the snapshot that undo would go back to, or "".
func (s Site) undoPoint() string {
	op, _ := s.lastOperation()
	if op == nil {
		return ""
	}
	return op.Before
}

// unfinished returns the last operation if it was interrupted, unless the user
// has since moved on to other commits.
func (s Site) unfinished() *operation {
	op, _ := s.lastOperation()
	if op == nil || op.Done {
		return nil
	}
	head, err := s.git().Head()
	if err != nil || head.Commit == op.Head || (op.Restored == "" && s.commitOf(op, head) != "") {
		return op
	}
	return nil
}

// Interrupted says how to go on after a commit or restore that did not finish,
// or returns "".
func (s Site) Interrupted() string {
	op := s.unfinished()
	switch {
	case op == nil:
		return ""
	case op.Undoing:
		return fmt.Sprintf("An undo was interrupted. `coco recover undo` finishes it, and brings back the state in snapshot %s.", op.Before)
	case op.Restored != "":
		return fmt.Sprintf("A restore was interrupted. `coco recover restore %s` finishes it, and `coco recover undo` reverses it. "+
			"Snapshot %s holds the state before it.", op.Restored, op.Before)
	default:
		return fmt.Sprintf("A recovery commit was interrupted. `coco recover --apply` finishes it, and `coco recover undo` reverses it. "+
			"Snapshot %s holds the state before it.", op.Before)
	}
}

// exclusively runs one commit, restore or undo at a time in a work tree.
func (s Site) exclusively(change func(*workspace.Folder) error) error {
	folder, err := s.Workspace.Create()
	if err != nil {
		return err
	}
	defer folder.Close()
	unlock, err := folder.Lock(workspace.RunDir + "/recovery.lock")
	if err != nil {
		return err
	}
	defer unlock()
	err = change(folder)
	if errors.Is(err, errGitReadOnly) {
		return fmt.Errorf("%w, so nothing was changed; run this in your own terminal", err)
	}
	return err
}
