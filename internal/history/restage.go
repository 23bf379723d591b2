package history

import (
	"io"
	"maps"
	"slices"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// prepareStaging drops what can be staged neither from the repository nor from the history.
func (h *History) prepareStaging(p *plan) error {
	absent, err := h.absentFromGit(p.staging)
	for _, path := range slices.Sorted(maps.Keys(p.staging)) {
		for _, entry := range p.staging[path].Entries(path) {
			if !absent[entry.ID] {
				continue
			}
			if _, damage := h.read(entry.ID); damage != nil && h.blobs.holds(entry.ID) {
				return damage
			} else if damage != nil {
				delete(p.staging, path)
				p.fail(path, "had staged content that neither git nor the history holds")
				break
			}
		}
	}
	p.done.Restaged = slices.Sorted(maps.Keys(p.staging))
	return err
}

func (h *History) absentFromGit(staging map[string]snapshot.Staging) (map[string]bool, error) {
	var ids []string
	for path, staged := range staging {
		for _, entry := range staged.Entries(path) {
			if entry.Mode != git.Submodule {
				ids = append(ids, entry.ID)
			}
		}
	}
	sizes, err := h.repo.Sizes(ids)
	absent := map[string]bool{}
	for i, size := range sizes {
		if err == nil && size < 0 {
			absent[ids[i]] = true
		}
	}
	return absent, err
}

func (h *History) restage(staging map[string]snapshot.Staging, scratch string) error {
	if len(staging) == 0 {
		return nil
	}
	absent, err := h.absentFromGit(staging)
	if err != nil {
		return err
	}
	if err := h.giveBack(slices.Sorted(maps.Keys(absent)), scratch); err != nil {
		return err
	}
	if err := snapshot.Restage(h.repo, staging, scratch); err != nil {
		return err
	}
	h.repo.Unwatched().RefreshIndex()
	return nil
}

// giveBack puts blobs into the repository again.
func (h *History) giveBack(ids []string, scratch string) error {
	if len(ids) == 0 {
		return nil
	}
	pack, err := h.repo.NewPack(h.state.Marks.Conventions, scratch)
	if err != nil {
		return err
	}
	defer pack.Close()
	err = h.blobs.source(ids, func(i int, content io.Reader) error {
		return pack.AddBlob(ids[i], sizeOf(h.blobs.path(ids[i])), content)
	})
	if err != nil {
		return err
	}
	return pack.Store()
}
