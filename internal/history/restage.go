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
			if !h.blobs.Has(entry.ID) {
				delete(p.staging, path)
				p.done.fail(path, "had staged content that neither git nor the history holds")
				break
			}
			if !h.blobs.Proves(entry.ID) {
				return DamageError{h.blobs.Path(entry.ID)}
			}
			p.toGiveBack = append(p.toGiveBack, entry.ID)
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

func (h *History) restage(p *plan) (late []snapshot.Failure, err error) {
	if len(p.staging) == 0 {
		return nil, nil
	}
	if err := h.giveBack(p.toGiveBack, p.scratch); err != nil {
		return nil, err
	}
	read := map[string]snapshot.Staging{}
	for path := range p.staging {
		read[path] = p.stageAt(path)
	}
	defer h.repo.Unwatched().RefreshIndex()
	return snapshot.Restage(h.repo, p.staging, read, p.scratch)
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
	err = h.blobs.Serve(ids, func(i int, content io.Reader) error {
		return pack.AddBlob(ids[i], h.blobs.Size(ids[i]), content)
	})
	if err != nil {
		return err
	}
	return pack.Store()
}
