package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"coco/internal/clock"
	"coco/internal/cocoplus"
	"coco/internal/git"
	"coco/internal/history"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

// planStoredData deals with what coco made while it ran, and returns the cleanups
// that do so. Without purge nothing is deleted: the logs, which git would no
// longer ignore, move into run/, which ignores itself.
func (p *planner) planStoredData(trees []*workspace.Workspace, purge bool) []func() error {
	var cleanups []func() error
	hasKept := workspace.Exists(p.ws.RepositoryDir())
	for _, tree := range trees {
		folder, err := tree.Open()
		if err != nil {
			continue
		}
		logs := ownLogs(tree, folder)
		folder.Close()
		if purge {
			cleanups = append(cleanups, p.planPurge(tree, logs))
			continue
		}
		for _, name := range logs {
			p.Changes = append(p.Changes, Change{"moved", shown(p.ws, tree.Path(name)), "into run/, unseen by git"})
		}
		if workspace.Exists(tree.Path(workspace.RunDir)) || len(logs) > 0 {
			cleanups = append(cleanups, func() error { return moveLogsIntoRun(tree, logs) })
			hasKept = true
		}
	}
	histories := history.NewArchive(clock.Now()).Belonging(p.ws)
	if !purge {
		p.noteKept(hasKept, histories)
		return cleanups
	}
	if p.ws.InGit() {
		p.checkNoneDisplaced(p.ws.DisplacedDir())
		cleanups = append(cleanups, p.planSnapshotPurge())
	}
	return append(cleanups, p.planHistoryPurge(histories), p.planStatePurge())
}

// noteKept says what an uninstall leaves stored, and where.
func (p *planner) noteKept(hasSessions bool, histories []*history.History) {
	state, _ := workspace.StateDir()
	var kept []string
	if len(histories) > 0 {
		kept = append(kept, "The history of your files is kept in "+shown(nil, state)+", and may hold secrets, such as a .env file.")
	}
	if hasSessions {
		kept = append(kept, "Sessions and saved tasks are kept, with your prompts.")
	}
	if snapshots, _ := git.Open(p.ws).Run("for-each-ref", "--count=1", "refs/coco/"); snapshots != "" {
		kept = append(kept, "Checkpoints are kept in git, under refs/coco/.")
	}
	if len(kept) > 0 {
		p.notef("%s `coco uninstall --purge` deletes all that.", strings.Join(kept, " "))
	}
}

// planHistoryPurge takes in the histories that lie in other shares of the state folder, such as those of earlier clones at this path.
func (p *planner) planHistoryPurge(histories []*history.History) func() error {
	for _, one := range histories {
		if !within(p.ws.RepositoryDir(), one.Dir()) {
			p.Changes = append(p.Changes, Change{"removed", shown(p.ws, one.Dir()), "the history of " + shown(nil, one.Root())})
		}
	}
	return func() (err error) {
		for _, one := range histories {
			err = errors.Join(err, one.Purge())
		}
		return err
	}
}

func (p *planner) checkNoneDisplaced(dir string) {
	p.fail(filepath.WalkDir(dir, func(file string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.IsDir() {
			return nil
		}
		return fmt.Errorf("%s is your own file, which a forced restore moved aside, and may be the only copy; move or delete it, then purge again", shown(p.ws, file))
	}))
}

// ownLogs leaves out the logs that CocoPlus also writes to.
func ownLogs(tree *workspace.Workspace, folder *workspace.Folder) []string {
	return slices.DeleteFunc([]string{workspace.HookLog, workspace.HookLog + ".1", workspace.WatchLog}, func(name string) bool {
		content, err := folder.ReadFile(name)
		if name == workspace.WatchLog {
			return err != nil || cocoplus.InUse(tree.Root)
		}
		return err != nil || bytes.Contains(content, []byte(`"hook":`))
	})
}

// moveLogsIntoRun also leaves the marker without which run/ would keep a global hook going.
func moveLogsIntoRun(tree *workspace.Workspace, logs []string) error {
	folder, err := tree.Open()
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.WriteFile(workspace.RunDir+"/"+workspace.IgnoreFile, []byte("*\n")); err != nil {
		return err
	}
	for _, name := range logs {
		err = errors.Join(err, folder.Rename(name, workspace.RunDir+"/"+path.Base(name)))
	}
	return errors.Join(err, folder.WriteFile(workspace.UninstalledMarker, nil))
}

func (p *planner) planPurge(tree *workspace.Workspace, logs []string) func() error {
	p.checkNoneDisplaced(tree.Path(workspace.OldDisplacedDir))
	names := slices.Clone(logs)
	if workspace.Exists(tree.Path(workspace.RunDir)) {
		names = append(names, workspace.RunDir)
	}
	if isOwnCheckpoint(tree.Path(workspace.CheckpointNote)) {
		names = append(names, workspace.CheckpointNote)
	}
	if p.text(tree.Path(workspace.NoteIgnoreFile)) == workspace.NoteIgnoreBlock {
		names = append(names, workspace.NoteIgnoreFile)
	}
	for _, name := range names {
		p.Changes = append(p.Changes, Change{"removed", shown(p.ws, tree.Path(name)), "purged"})
	}
	return func() error {
		if len(names) == 0 {
			return nil
		}
		folder, err := tree.Open()
		if err != nil {
			return err
		}
		defer folder.Close()
		for _, name := range names {
			err = errors.Join(err, folder.Remove(name))
		}
		return err
	}
}

// isOwnCheckpoint looks for the keys that coco adds to CocoPlus's frontmatter.
func isOwnCheckpoint(path string) bool {
	content, _ := userfile.Read(path)
	header, _, _ := strings.Cut(content, "\n---")
	return strings.Contains(header, "\ncoco_")
}

func (p *planner) planSnapshotPurge() func() error {
	repo := git.Open(p.ws)
	commands, err := repo.Run("for-each-ref", "--format=delete %(refname)", "refs/coco/")
	p.fail(err)
	if commands == "" {
		return func() error { return nil }
	}
	p.Changes = append(p.Changes, Change{"removed", "refs/coco/", text.Count(strings.Count(commands, "\n")+1, "ref") + " purged"})
	return func() error {
		_, err := repo.Feed(commands+"\n", "update-ref", "--no-deref", "--stdin")
		return err
	}
}

func (p *planner) planStatePurge() func() error {
	share := p.ws.RepositoryDir()
	if !workspace.Exists(share) {
		return func() error { return nil }
	}
	p.Changes = append(p.Changes, Change{"removed", shown(p.ws, share), "purged, with its sessions"})
	return func() error { return session.NewStore(p.ws).Purge() }
}
