package history

import (
	"io"
	"maps"
	"math"
	"slices"

	"coco/internal/git"
	"coco/internal/snapshot"
)

// prepareStaging drops what can be staged neither from the repository nor from the history.
func (p *plan) prepareStaging() error {
	maps.DeleteFunc(p.staging, func(name string, staging snapshot.Staging) bool {
		return !p.ws.InGit() || staging == p.indexed.Staging(name)
	})
	if len(p.staging) == 0 {
		return nil
	}
	if err := p.repo.CheckIndexFree(); err != nil {
		return err
	}
	absent, err := p.absentFromGit(p.staging)
	if err == nil {
		err = p.borrow(slices.Collect(maps.Keys(absent)), math.MaxInt64)
	}
	for _, path := range slices.Sorted(maps.Keys(p.staging)) {
		for _, entry := range p.staging[path].Entries(path) {
			if !absent[entry.ID] {
				continue
			}
			if !p.blobs.Has(entry.ID) {
				delete(p.staging, path)
				p.done.fail(path, "had staged content that neither git nor the history holds")
				break
			}
			if !p.blobs.Proves(entry.ID) {
				return DamageError{p.blobs.Path(entry.ID)}
			}
			p.toGiveBack = append(p.toGiveBack, entry.ID)
		}
	}
	p.done.Restaged = slices.Sorted(maps.Keys(p.staging))
	return err
}

// adviseOnLaterStaging names the files that were staged after the change which is taken out, as the next commit would still have that.
func (p *plan) adviseOnLaterStaging() {
	var names []string
	add := "add"
	for _, edit := range p.edits {
		before, isReversed := p.stagedBefore[edit.Path]
		_, isRestaged := p.staging[edit.Path]
		if !isReversed || isRestaged || !p.isWatched(edit.Path) {
			continue
		}
		staged := p.indexed.Staging(edit.Path).Stages[0].ID
		if staged == before || staged == edit.To.ID || staged == p.indexed.InHead(edit.Path) {
			continue
		}
		names = append(names, edit.Path)
		if staged != edit.From.ID {
			add = "add -p" // or it would stage more than the undo
		}
	}
	if len(names) == 0 {
		return
	}
	advice := Advice{
		Fact:    "What has been staged of " + DescribeNames(names, 5) + p.inPlace() + " stays staged, so a commit may still have the change.",
		Command: GitCommand(p.ws, add, names),
	}
	if advice.Command != "" {
		advice.Fact += " To stage the undo too:"
	}
	p.done.Advice = append(p.done.Advice, advice)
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

func (p *plan) restage() error {
	if len(p.staging) == 0 {
		return nil
	}
	if err := p.giveBack(p.toGiveBack, p.scratch); err != nil {
		return err
	}
	read := map[string]snapshot.Staging{}
	for path := range p.staging {
		read[path] = p.indexed.Staging(path)
	}
	defer p.repo.Unwatched().RefreshIndex()
	late, err := snapshot.Restage(p.repo, p.staging, read, p.scratch)
	for _, failure := range late {
		p.done.Failed, p.done.Restaged = append(p.done.Failed, failure), without(p.done.Restaged, []string{failure.Path})
	}
	return err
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
