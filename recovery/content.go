package recovery

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// privateContent holds the files that have a clean filter or a new secret, for all the
// repository's snapshots. It holds nothing without a state folder.
func (s Site) privateContent() snapshot.Store {
	share := s.Workspace.RepositoryDir()
	if share == "" {
		return snapshot.Store{}
	}
	return snapshot.Store{Dir: filepath.Join(share, "content"), Durable: true}
}

const noStateFolder snapshot.LeftOut = "must stay out of git, and coco's state folder cannot take it"

func (s Site) keepPrivately(content snapshot.Content) error {
	share, err := s.Workspace.Private()
	if err != nil {
		return noStateFolder
	}
	share.Close()
	store := s.privateContent()
	if store.Proves(content.File.ID) {
		err = os.Chtimes(store.Path(content.File.ID), time.Time{}, time.Now()) // so that pruning spares it until its snapshot exists
	} else {
		err = store.Put(content)
	}
	if _, isOdd := errors.AsType[snapshot.LeftOut](err); err != nil && !isOdd {
		return noStateFolder
	}
	return err
}

// prunePrivateContent removes what none of the snapshots needs.
func (s Site) prunePrivateContent(snapshots []*Snapshot) {
	dir := s.privateContent().Dir
	if _, err := os.Stat(dir); err != nil {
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
		removeAbandoned(dir, needed)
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
	smudgedContent := snapshot.Store{Dir: filepath.Join(scratch, "smudged")}
	smudged, err := reading.Smudge(saved.Commit, inexact, scratch, smudgedContent.Put)
	for path, file := range smudged {
		if !file.Exists() {
			file = behindPointer(files[path].Entry)
		}
		file.Perm = files[path].Perm
		files[path] = file
	}
	return snapshot.Sources(smudgedContent.Serve, s.privateContent().Serve, s.gitContent(st)), err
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
			if git.IsID(id) {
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
			return visit(places[i], bytes.NewReader(snapshot.WithCRLF(text)))
		})
	}
}
