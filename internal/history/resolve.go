package history

import (
	"maps"
	"math"
	"slices"
	"sync"

	"coco/internal/git"
	"coco/internal/history/survey"
	"coco/internal/snapshot"
)

// resolved are versions whose exact bytes are at hand.
type resolved struct {
	files map[string]snapshot.File
	// missing says why each of the others cannot be had.
	missing map[string]snapshot.LeftOut
}

// onlyInGit is the reason for a committed file that the repository no longer has.
const onlyInGit snapshot.LeftOut = "was committed, and the repository no longer has it"

// resolve finds and proves the bytes of versions. It fails if the history has lost any of its own.
func (h *History) resolve(wanted versions) (resolved, error) {
	r := resolved{map[string]snapshot.File{}, map[string]snapshot.LeftOut{}}
	conversions, dropped := h.conversions(wanted), sync.OnceValue(h.dropped)
	var inGit, ids []string
	for _, path := range slices.Sorted(maps.Keys(wanted)) {
		version := wanted[path]
		if version.LeftOut != "" {
			r.missing[path] = "was never held, as it " + version.LeftOut
			continue
		}
		r.files[path] = version.File
		if !version.Exists() {
			continue
		}
		isHeld := h.blobs.Proves(version.ID)
		switch {
		case isHeld && h.blobs.Size(version.ID) == version.Size && conversions[path] < git.Filtered:
		case version.InCommit != "" || version.ID == version.Base:
			inGit, ids = append(inGit, path), append(ids, version.ID)
			if !isHeld {
				h.blobs.Remove(version.ID) // a damaged copy must not stand before git's
			}
		case !isHeld && dropped()[version.ID]:
			delete(r.files, path)
			r.missing[path] = wasDropped
		case !isHeld:
			return r, DamageError{h.blobs.Path(version.ID)}
		}
	}
	sizes, err := h.sizesInGit(ids)
	if err != nil {
		return r, err
	}
	converted := map[string][]string{}
	for i, path := range inGit {
		version := wanted[path]
		switch {
		case sizes[i] < 0:
			delete(r.files, path)
			r.missing[path] = onlyInGit
		case version.InCommit != "" && (sizes[i] != version.Size || conversions[path] >= git.Filtered):
			converted[version.InCommit] = append(converted[version.InCommit], path)
		}
	}
	for commit, paths := range converted {
		if err := h.checkOut(commit, paths, wanted, r); err != nil {
			return r, err
		}
	}
	return r, nil
}

// conversions finds the unread files that go through a filter, which may keep their size.
func (h *History) conversions(wanted versions) map[string]git.Conversion {
	if h.conversionsAhead != nil {
		return h.conversionsAhead
	}
	unread := slices.DeleteFunc(slices.Collect(maps.Keys(wanted)), func(path string) bool { return wanted[path].InCommit == "" })
	if len(unread) == 0 || len(h.state.Marks.Conventions.Filters) == 0 || !h.ws.InGit() {
		return nil
	}
	found, _ := h.repo.Conversions(h.state.Marks.Conventions, unread) // the next call of git reports a fault
	return found
}

func (h *History) sizesInGit(ids []string) ([]int64, error) {
	if objects, exist := h.objects(); exist {
		return objects.Sizes(ids)
	}
	return slices.Repeat([]int64{-1}, len(ids)), nil
}

// checkOut makes again the bytes of committed files that git converts on their way to the disk.
func (h *History) checkOut(commit string, paths []string, wanted versions, r resolved) error {
	scratch, remove, err := h.scratch()
	if err != nil {
		return err
	}
	defer remove()
	var files map[string]snapshot.File
	// If the work tree or the commit is gone, the blobs may remain.
	if objects, _ := h.objects(); h.ws.InGit() {
		if reading, err := snapshot.Look(objects, snapshot.Options{}); err == nil {
			files, _ = reading.CheckOut(commit, paths, scratch, h.blobs.Put)
		}
	}
	for _, path := range paths {
		version := wanted[path]
		file, found := files[path]
		if !found || h.blobs.Size(file.ID) != version.Size {
			// git takes a file with CRLF for unchanged, although it would write LF.
			if id, fits := h.withCRLF(version); fits {
				file.ID, found = id, true
			}
		}
		version.ID = file.ID
		r.files[path] = version.File
		if !found {
			delete(r.files, path)
			r.missing[path] = onlyInGit
		}
	}
	return nil
}

func (h *History) withCRLF(version survey.Version) (id string, fits bool) {
	content, err := h.content(version.ID)
	content = snapshot.WithCRLF(content)
	if err != nil || int64(len(content)) != version.Size {
		return "", false
	}
	id, err = h.blobs.PutBytes(h.state.Marks.Conventions, content)
	return id, err == nil
}

// content returns a blob from the history or from the repository.
func (h *History) content(id string) ([]byte, error) {
	if err := h.borrow([]string{id}, math.MaxInt64); err != nil {
		return nil, err
	}
	content, isSound := h.blobs.Read(id)
	if !isSound {
		return nil, DamageError{h.blobs.Path(id)}
	}
	return content, nil
}

// source serves the bytes of resolved files.
func (h *History) source() snapshot.Source {
	if objects, exist := h.objects(); exist {
		return snapshot.Sources(h.blobs.Serve, objects.EachBlob)
	}
	return h.blobs.Serve
}
