package notes

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"coco/internal/git"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

const agentIgnoreFile = AgentFolder + "/.gitignore"

// Save applies an update to SESSION.md and HANDOFF.json, both or neither, and
// returns the names of those that it created. Git is told to ignore them.
func (u Update) Save(ws *workspace.Workspace, now time.Time) (created []string, err error) {
	unlock, err := lockSessionFiles(ws)
	if err != nil {
		return nil, err
	}
	defer unlock()
	state := ReadSessionState(ws.Root)
	if state.Session.Fault != nil && u.Only != HandoffFile {
		return nil, state.Session.Fault
	}
	session, handoff := &draft{name: SessionFile}, &draft{name: HandoffFile}
	drafts := slices.DeleteFunc([]*draft{session, handoff}, func(file *draft) bool { return u.Only != "" && u.Only != file.name })
	for _, file := range drafts {
		if err := file.open(ws); err != nil {
			return nil, err
		}
	}
	session.content, handoff.content, err = u.apply(state, session.content, handoff.content, now)
	if err != nil {
		return nil, err
	}
	for _, file := range drafts {
		if !file.existed {
			created = append(created, file.name)
		}
	}
	ignore, err := ignoreDraft(ws, created)
	if err != nil {
		return nil, err
	}
	if ignore != nil {
		drafts = append([]*draft{ignore}, drafts...)
	}
	return created, writeAll(ws, drafts)
}

// Unwritable says which of the two files Save would refuse, as another tool's or as damaged.
func Unwritable(root string) (session, handoff bool) {
	content, err := userfile.Read(filepath.Join(root, SessionFile))
	doc := parseSessionDoc(content)
	session = userfile.Fault(SessionFile, err) != nil || doc.check(content) != nil || doc.isForeign()
	content, err = userfile.Read(filepath.Join(root, HandoffFile))
	_, parseErr := parseHandoffDoc(content)
	return session, userfile.Fault(HandoffFile, err) != nil || parseErr != nil
}

// lockSessionFiles keeps two writers from losing each other's entry. Where coco
// is not installed it leaves no .cocoplus folder behind.
func lockSessionFiles(ws *workspace.Workspace) (unlock func(), err error) {
	if ws.Installed() {
		folder, err := ws.Create()
		if err != nil {
			return nil, err
		}
		defer folder.Close()
		return folder.Lock(workspace.RunDir + "/session-md.lock")
	}
	lock := flock.New(filepath.Join(ws.GitStateDir(), "session-md.lock"))
	if os.MkdirAll(ws.GitStateDir(), 0o755) == nil {
		_ = lock.Lock() // a sandbox may keep .git read-only, and the note is still worth writing
	}
	return func() { _ = lock.Unlock() }, nil
}

// draft is a file's next content, and the way back.
type draft struct {
	name, content string
	form          userfile.Form
	original      []byte
	existed       bool
}

func (d *draft) open(ws *workspace.Workspace) error {
	data, err := userfile.ReadBytes(ws.Abs(d.name))
	d.original, d.existed = data, !errors.Is(err, fs.ErrNotExist)
	d.content, d.form = userfile.Edit(data)
	return userfile.Fault(d.name, err)
}

// ignoreDraft adds the names that git does not yet ignore to .agent/.gitignore.
// It returns nil if there are none.
func ignoreDraft(ws *workspace.Workspace, names []string) (*draft, error) {
	var patterns string
	for _, name := range names {
		if _, err := git.Open(ws).Run("check-ignore", "--quiet", "--no-index", "--", name); err != nil {
			patterns += "/" + path.Base(name) + "\n"
		}
	}
	if patterns == "" {
		return nil, nil
	}
	file := &draft{name: agentIgnoreFile}
	if err := file.open(ws); err != nil {
		return nil, err
	}
	if !file.existed {
		file.content = "/.gitignore\n/" + workspace.DraftPrefix + "*\n"
	} else if file.content != "" && !strings.HasSuffix(file.content, "\n") {
		file.content += "\n"
	}
	file.content += patterns
	return file, userfile.CheckIgnoreFile(file.name, file.original)
}

// writeAll puts back the files already written if one cannot be.
func writeAll(ws *workspace.Workspace, drafts []*draft) error {
	for i, file := range drafts {
		err := workspace.ReplaceFile(ws.Abs(file.name), file.form.Encode(file.content), 0o644)
		if err == nil {
			continue
		}
		for _, written := range drafts[:i] {
			if written.existed {
				err = errors.Join(err, workspace.ReplaceFile(ws.Abs(written.name), written.original, 0o644))
			} else {
				err = errors.Join(err, os.Remove(ws.Abs(written.name)))
			}
		}
		return err
	}
	return nil
}
