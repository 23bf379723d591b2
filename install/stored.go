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

	"coco/internal/cocoplus"
	"coco/internal/git"
	"coco/internal/session"
	"coco/internal/text"
	"coco/internal/userfile"
	"coco/internal/workspace"
)

const keptNote = "Sessions, checkpoints and snapshots are kept. `coco uninstall --purge` deletes them."

// planStoredData deals with what coco made while it ran, and returns the cleanups
// that do so. Without purge nothing is deleted: the logs, which git would no
// longer ignore, move into run/, which ignores itself.
func (p *planner) planStoredData(trees []*workspace.Workspace, purge bool) []func() error {
	var cleanups []func() error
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
			p.notef(keptNote)
		}
	}
	if purge {
		cleanups = append(cleanups, p.planSnapshotPurge(), p.planStatePurge())
	} else if workspace.Exists(p.ws.RepositoryDir()) {
		p.notef(keptNote)
	}
	return cleanups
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
	p.fail(filepath.WalkDir(tree.Path(workspace.OldDisplacedDir), func(file string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.IsDir() {
			return nil
		}
		return fmt.Errorf("%s is your own file, which a forced restore moved aside, and may be the only copy; move or delete it, then purge again", shown(p.ws, file))
	}))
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
