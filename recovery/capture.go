package recovery

import (
	"bytes"
	"io"
	"maps"
	"slices"

	"coco/internal/disk"
	"coco/internal/git"
	"coco/internal/snapshot"
	"coco/internal/workspace"
)

// capture is a work tree whose uncommitted files have been read. Saving it makes a snapshot.
type capture struct {
	*workTree
	// pack takes the bytes. Without one they are only hashed, and nothing is written anywhere.
	pack    *git.Pack
	scratch string
	// held is every file whose bytes were read. For the others, the index speaks.
	held map[string]heldFile
	// verdict is all that the guard stopped.
	verdict []Skipped
	// private is the part of it that is saved, but not in git.
	private map[string]bool
	dirty   map[string]bool
}

// inspect hashes the files that a snapshot would hold, and writes nothing.
func (w *workTree) inspect(include Include) (*capture, error) {
	c := &capture{workTree: w}
	return c, c.read(include)
}

// capture reads them to be saved. The caller closes it.
func (w *workTree) capture(include Include) (*capture, error) {
	scratch, err := w.site.newScratch()
	if err != nil {
		return nil, err
	}
	c := &capture{workTree: w, scratch: scratch}
	if c.pack, err = w.site.git().NewPack(w.Conventions, scratch); err == nil {
		err = c.read(include)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *capture) close() {
	if c.pack != nil {
		c.pack.Close()
	}
	removeScratch(c.scratch)
}

func (c *capture) read(include Include) error {
	c.held, c.dirty = map[string]heldFile{}, map[string]bool{}
	var err error
	if c.verdict, err = c.guard(include); err != nil {
		return err
	}
	stopped := skippedSet(c.verdict)
	c.private = privateSet(c.verdict)
	paths := c.Dirty()
	for _, path := range paths {
		c.dirty[path] = true
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return stopped[path] || workspace.IsPrivate(path) })
	converted, err := c.findConverted()
	if err != nil {
		return err
	}
	return c.hold(append(paths, converted...))
}

// findConverted lists the files that git calls unchanged although their bytes
// may not be their blob's: a filter can drop anything, and other conversions
// change the size. Committed content of LFS is left to LFS.
func (c *capture) findConverted() ([]string, error) {
	var differing, paths, ids []string
	onDisk := map[string]int64{}
	for path, conversion := range c.conversions {
		info := c.Lstat(path)
		switch {
		case c.dirty[path] || workspace.IsPrivate(path) || info == nil || !info.Mode().IsRegular():
		case conversion == git.Converted:
			paths, ids = append(paths, path), append(ids, c.Indexed(path).ID)
			onDisk[path] = info.Size()
		case conversion == git.InLFS && info.Size() > git.MaxLFSPointerBytes:
			c.held[path] = heldFile{File: behindPointer(c.Indexed(path).Entry), place: inLFS}
		default:
			differing = append(differing, path)
		}
	}
	sizes, err := c.site.git().Sizes(ids)
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		if sizes[i] != onDisk[path] {
			differing = append(differing, path)
		}
	}
	return differing, nil
}

// hold reads files from the disk into the capture, whatever git says of them.
func (c *capture) hold(paths []string) error {
	untracked := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return c.Indexed(path).Mode != "" })
	conversions, err := c.site.git().Conversions(c.Conventions, untracked)
	if err != nil {
		return err
	}
	maps.Copy(c.conversions, conversions)
	places := map[string]place{}
	keep := func(content snapshot.Content) (err error) {
		places[content.Path], err = c.keep(content)
		return err
	}
	if err := c.Read(paths, keep); err != nil {
		return err
	}
	c.dropOldSpellings(untracked)
	for _, path := range paths {
		if file, isRead := c.Files[path]; isRead {
			c.held[path] = heldFile{File: file, place: places[path], changed: c.dirty[path]}
		} else {
			delete(c.held, path)
		}
	}
	return nil
}

// dropOldSpellings takes for absent a name that only leads to a tracked file, as
// Button.js does after `git mv Button.js button.js` on a disk that folds names.
func (c *capture) dropOldSpellings(untracked []string) {
	var speller disk.Speller
	for _, path := range untracked {
		if other := speller.Respelled(c.site.Workspace.Root, path); other != path && c.Indexed(other).Mode != "" {
			c.Files[path] = snapshot.File{}
		}
	}
}

// keep stores one file's bytes, and says where.
func (c *capture) keep(content snapshot.Content) (place, error) {
	path, indexed := content.Path, c.Indexed(content.Path)
	conversion := c.conversions[path]
	switch {
	case git.RefusesName(path, content.File.Mode == git.Symlink):
		return inGit, refusedName
	case c.pack == nil:
		return inGit, nil
	case content.File.Mode == git.Symlink || (content.File.ID == indexed.ID && !c.private[path]):
	case conversion >= git.Filtered || c.private[path]:
		// A filter may be there to keep this very content out of git, as large or as secret.
		return inStateFolder, c.site.keepPrivately(content)
	case conversion == git.Converted && !c.dirty[path] && content.Size <= maxFileBytes:
		data, err := io.ReadAll(content)
		if err != nil {
			return inGit, err
		}
		// A second copy of every text file would double the repository.
		plain := snapshot.WithLF(data)
		if c.BlobID(plain) == indexed.ID && bytes.Equal(snapshot.WithCRLF(plain), data) {
			return asCRLF, nil
		}
		content.Reader = bytes.NewReader(data)
	}
	return inGit, c.pack.AddBlob(content.File.ID, content.Size, content)
}

const refusedName snapshot.LeftOut = "has a name that git refuses"
