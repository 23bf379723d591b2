package recovery

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// contentDir is a folder of files, each named by the id of its bytes.
type contentDir string

// privateContent holds the files that have a clean filter, for all the
// repository's snapshots. It is "" without a state folder.
func (s Site) privateContent() contentDir {
	share := s.Workspace.RepositoryDir()
	if share == "" {
		return ""
	}
	return contentDir(filepath.Join(share, "content"))
}

const noStateFolder snapshot.LeftOut = "has a filter, and coco's state folder cannot take it"

func (s Site) keepPrivately(content snapshot.Content) error {
	share, err := s.Workspace.Private()
	if err == nil {
		share.Close()
		err = s.privateContent().keep(content)
	}
	if _, isOdd := errors.AsType[snapshot.LeftOut](err); err != nil && !isOdd {
		return noStateFolder
	}
	return err
}

func (dir contentDir) keep(content snapshot.Content) error {
	file := filepath.Join(string(dir), content.File.ID)
	if dir.holds(file, content) {
		return os.Chtimes(file, time.Time{}, time.Now()) // so that pruning spares it until its snapshot exists
	}
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(string(dir), "draft")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = io.Copy(draft, content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

// holds does not take a file's name for proof of its bytes.
func (dir contentDir) holds(file string, content snapshot.Content) bool {
	id := content.File.ID
	stored := snapshot.InFolder(string(dir), git.Conventions{SHA256: len(id) == 64})
	return stored.Read([]string{filepath.Base(file)}, nil) == nil && stored.Files[id].ID == id
}

// pathOf is "" for what is no id.
func (dir contentDir) pathOf(id string) string {
	if dir == "" || strings.Trim(id, "0123456789abcdef") != "" {
		return ""
	}
	return filepath.Join(string(dir), id)
}

// prunePrivateContent removes what none of the snapshots needs.
func (s Site) prunePrivateContent(snapshots []*Snapshot) {
	dir := s.privateContent()
	if _, err := os.Stat(string(dir)); err != nil {
		return
	}
	var ids []string
	for _, saved := range snapshots {
		if saved.format > manifestFormat {
			return // there is no telling what that one needs
		}
		if saved.details != "" {
			ids = append(ids, saved.details)
		}
	}
	needed := map[string]bool{}
	err := s.git().EachBlob(distinct(ids), func(_ int, content io.Reader) error {
		details, err := io.ReadAll(content)
		for _, file := range readDetails(string(details)).held {
			needed[file.ID] = true
		}
		return err
	})
	if err == nil {
		removeAbandoned(string(dir), needed)
	}
}

// contentOf makes some files of a snapshot exact: where it has only what a
// filter made of one, files gets the result of reversing that. It returns the
// source of the bytes, which lacks those that cannot be had.
func (s Site) contentOf(saved *Snapshot, st *state, files map[string]snapshot.File, paths []string, reading *snapshot.Reading, scratch string) (snapshot.Source, error) {
	inexact := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		mode := files[path].Mode
		return (mode != git.Regular && mode != git.Executable) || (saved.format > 1 && st.held[path].place != inLFS)
	})
	smudgedContent := contentDir(filepath.Join(scratch, "smudged"))
	smudged, err := reading.Smudge(saved.Commit, inexact, scratch, smudgedContent.keep)
	for path, file := range smudged {
		if !file.Exists() {
			file = behindPointer(files[path].Entry)
		}
		file.Perm = files[path].Perm
		files[path] = file
	}
	return snapshot.Sources(snapshot.FromFiles(smudgedContent.pathOf), snapshot.FromFiles(s.privateContent().pathOf), s.gitContent(st)), err
}

// gitContent is the source of the bytes that are in git.
func (s Site) gitContent(st *state) snapshot.Source {
	plain := map[string]string{} // the blob with LF for each file with CRLF
	for _, entry := range st.work {
		if held := st.held[entry.Path]; held.place == asCRLF {
			plain[held.ID] = entry.ID
		}
	}
	return func(ids []string, visit func(int, io.Reader) error) error {
		var blobs []string
		var places []int
		for i, id := range ids {
			if blob, converted := plain[id]; converted {
				id = blob
			}
			if strings.Trim(id, "0123456789abcdef") == "" {
				blobs, places = append(blobs, id), append(places, i)
			}
		}
		return s.git().EachBlob(blobs, func(i int, content io.Reader) error {
			if blobs[i] == ids[places[i]] {
				return visit(places[i], content)
			}
			text, err := io.ReadAll(content)
			if err != nil {
				return err
			}
			return visit(places[i], bytes.NewReader(withCRLF(text)))
		})
	}
}
